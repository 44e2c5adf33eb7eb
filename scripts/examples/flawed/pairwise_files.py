#!/usr/bin/env python3
# Counts the pairs of files in a folder that share most of their words.
# Fault: it reads and compares every pair, which takes quadratic time.
import os
import sys


def words(path: str) -> "set[bytes]":
    with open(path, "rb") as file:
        return set(file.read().split())


files = [os.path.join(folder, name) for folder, _, names in os.walk(sys.argv[1]) for name in names]
print(sum(len(words(first) ^ words(second)) < 5 for n, first in enumerate(files) for second in files[:n]))
