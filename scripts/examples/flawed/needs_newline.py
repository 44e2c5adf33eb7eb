#!/usr/bin/env python3
# The most words on any one line.
# Fault: it expects every line to end in a newline.
import sys

with open(sys.argv[1], "rb") as file:
    print(max((len(line[: line.index(b"\n")].split()) for line in file), default=0))
