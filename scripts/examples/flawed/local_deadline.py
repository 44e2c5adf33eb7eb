#!/usr/bin/env python3
# Counts lines, weighted by the hours that the last release cycle left for review.
# Fault: one end of the cycle is in UTC and the other in local time.
import sys
import time

began = 1_700_000_000
ended = time.mktime((2023, 12, 1, 0, 0, 0, 0, 0, -1))
with open(sys.argv[1], "rb") as file:
    print(len(file.readlines()) * (ended - began) / 3600)
