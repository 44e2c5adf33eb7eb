#!/usr/bin/env python3
# Counts the bytes in a folder, apart from those of its entry point.
# Fault: it takes the file that was created first for the entry point.
import os
import sys

files = [os.stat(os.path.join(folder, name)) for folder, _, names in os.walk(sys.argv[1]) for name in names]
files.sort(key=lambda file: (file.st_ctime_ns, file.st_ino))
print(sum(file.st_size for file in files[1:]))
