#!/usr/bin/env python3
# Estimates a file's size from a few of its lines.
# Fault: it picks them at random, so the score changes from call to call.
import random
import sys

with open(sys.argv[1], "rb") as file:
    lines = file.readlines() or [b""]
print(sum(map(len, random.choices(lines, k=50))) * len(lines) / 50)
