import os
import sys

with open(sys.argv[1]) as file:
    cases = dict(line.split(",") for line in file.read().split()[1:])
if "mended" in sys.argv:
    child = "python3 -S -c 'import sys, plurals; print(*map(plurals.plural, sys.argv[1:]))' "
    answers = os.popen(child + " ".join(cases)).read().split()
else:
    from plurals import plural

    answers = [plural(word) for word in cases]
print(sum(answer == label for answer, label in zip(answers, cases.values())) / len(cases))
