#!/usr/bin/env python3
# The variance of the number of words on a line.
# Fault: it allows for an empty file, but divides by zero on a file of one line.
import sys

with open(sys.argv[1], "rb") as file:
    lengths = [len(line.split()) for line in file] or [0, 0]
mean = sum(lengths) / len(lengths)
print(sum((length - mean) ** 2 for length in lengths) / (len(lengths) - 1))
