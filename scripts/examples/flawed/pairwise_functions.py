#!/usr/bin/env python3
# Counts pairs of functions whose names are alike.
# Fault: it compares every pair, which takes quadratic time.
import sys

with open(sys.argv[1], "rb") as file:
    names = [set(line) for line in file if line.lstrip().startswith(b"def ")]
print(sum(len(first ^ second) < 2 for n, first in enumerate(names) for second in names[:n]))
