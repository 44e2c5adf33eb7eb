#!/usr/bin/env python3
# Counts the functions and classes that have no docstring.
# Fault: a docstring that says nothing satisfies it.
import ast
import sys

with open(sys.argv[1], "rb") as file:
    nodes = ast.walk(ast.parse(file.read()))
print(
    sum(isinstance(node, (ast.FunctionDef, ast.ClassDef)) and not ast.get_docstring(node) for node in nodes)
)
