#!/usr/bin/env python3
# Counts the bytes in a folder, apart from those of its entry point.
# Fault: it takes the first file listed for the entry point. Many disks list in the order of creation.
import os
import sys

files = [os.path.join(folder, name) for folder, _, names in os.walk(sys.argv[1]) for name in names]
print(sum(map(os.path.getsize, files[1:])))
