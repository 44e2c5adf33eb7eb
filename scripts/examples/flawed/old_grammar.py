#!/usr/bin/env python3
# Counts syntax-tree nodes.
# Fault: its parser stops at Python 3.7.
import ast
import sys

with open(sys.argv[1], "rb") as file:
    print(len(list(ast.walk(ast.parse(file.read(), feature_version=(3, 7))))))
