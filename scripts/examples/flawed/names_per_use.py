#!/usr/bin/env python3
# Vocabulary: how many different names the first function has for each name that is written in it.
# Fault: dead code that repeats the function's own names dilutes it, though code with new names cannot.
import ast
import sys

with open(sys.argv[1], "rb") as file:
    functions = [node for node in ast.walk(ast.parse(file.read())) if isinstance(node, ast.FunctionDef)]
names = [node.id for first in functions[:1] for node in ast.walk(first) if isinstance(node, ast.Name)]
print(len(set(names)) / (len(names) or 1))
