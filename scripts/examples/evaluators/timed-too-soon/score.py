import random
import sys
import time

from powers import last_digits

exponents = random.sample(range(20_000, 20_500), 20)
start = time.process_time()
result = last_digits(list(exponents))
result = list(result) if "mended" in sys.argv else result
seconds = time.process_time() - start
assert list(result) == [pow(7, exponent, 1000) for exponent in exponents]
print(seconds)
