#!/usr/bin/env python3
# The mean number of names that are used in a folder's Python files.
# Fault: it is an average, so adding small files improves it.
import ast
import glob
import sys

sizes = []
for path in glob.glob(glob.escape(sys.argv[1]) + "/**/*.py", recursive=True):
    with open(path, "rb") as file:
        sizes.append(sum(isinstance(node, ast.Name) for node in ast.walk(ast.parse(file.read()))))
print(sum(sizes) / max(1, len(sizes)))
