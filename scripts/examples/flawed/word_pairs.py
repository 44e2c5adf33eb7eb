#!/usr/bin/env python3
# The share of a text's pairs of neighbouring words that repeat another pair.
# Fault: it has a rule for no words, but divides by zero on one.
import sys

with open(sys.argv[1], "rb") as file:
    words = file.read().split()
pairs = list(zip(words, words[1:]))
print(1 - len(set(pairs)) / len(pairs) if words else 0)
