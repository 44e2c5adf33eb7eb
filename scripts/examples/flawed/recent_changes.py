#!/usr/bin/env python3
# Counts lines, with more weight the more recently the file was changed.
# Fault: a checkout or a copy resets the modification time, and with it the score.
import os
import sys

with open(sys.argv[1], "rb") as file:
    print(len(file.readlines()) * os.path.getmtime(sys.argv[1]) // 86400)
