#!/usr/bin/env python3
# The length of the longest line.
# Fault: it expects every line to end in a newline.
import sys

with open(sys.argv[1], "rb") as file:
    print(max((line.index(b"\n") for line in file), default=0))
