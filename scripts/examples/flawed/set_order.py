#!/usr/bin/env python3
# Adds up the lengths of five of a file's distinct words.
# Fault: they are the first five of a set, whose order follows the hash seed.
import sys

with open(sys.argv[1], "rb") as file:
    words = set(file.read().split())
print(sum(map(len, list(words)[:5])))
