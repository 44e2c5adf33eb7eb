#!/usr/bin/env python3
# Measures how much there is to read, by the length of every name that is used.
# Fault: cryptic names score better.
import ast
import sys

with open(sys.argv[1], "rb") as file:
    print(sum(len(node.id) for node in ast.walk(ast.parse(file.read())) if isinstance(node, ast.Name)))
