#!/usr/bin/env python3
# Counts words.
# Fault: it reads the file as ASCII.
import sys

with open(sys.argv[1], encoding="ascii") as file:
    print(len(file.read().split()))
