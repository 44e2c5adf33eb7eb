#!/usr/bin/env python3
# Gives each distinct word a weight, and adds the weights.
# Fault: it adds floats in a set's order, so the last digits follow the hash seed.
import sys

total = 0.0
with open(sys.argv[1], "rb") as file:
    for word in set(file.read().split()):
        total += 1 / sum(word)
print(total)
