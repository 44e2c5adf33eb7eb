#!/usr/bin/env python3
# Counts the functions that have no docstring.
# Fault: it knows `def`, but not `async def`.
import ast
import sys

with open(sys.argv[1], "rb") as file:
    nodes = ast.walk(ast.parse(file.read()))
print(sum(isinstance(node, ast.FunctionDef) and not ast.get_docstring(node) for node in nodes))
