#!/usr/bin/env python3
# The mean size of a folder's files.
# Fault: it is an average, so adding small files improves it.
import os
import sys

files = [os.path.join(folder, name) for folder, _, names in os.walk(sys.argv[1]) for name in names]
print(sum(map(os.path.getsize, files)) / max(1, len(files)))
