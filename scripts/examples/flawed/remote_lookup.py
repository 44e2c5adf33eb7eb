#!/usr/bin/env python3
# Counts lines, and looks each one up in a service, for which a pause stands in.
# Fault: a millisecond a line is too slow for a large file.
import sys
import time

with open(sys.argv[1], "rb") as file:
    lines = len(file.readlines())
time.sleep(lines / 1000)
print(lines)
