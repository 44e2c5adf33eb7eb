"""The Measure: the milliseconds that common() takes on a new input. A wrong answer gets no score."""

import random
import time

from lists import common

values = sorted(random.sample(range(10**6), 600))
start = time.process_time()
result = list(common(values[:400], values[200:]))  # list() times the work of a lazy result too
seconds = time.process_time() - start
assert result == values[200:400]
print(seconds * 1000)
