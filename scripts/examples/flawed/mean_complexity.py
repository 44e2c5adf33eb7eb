#!/usr/bin/env python3
# The mean cyclomatic complexity of a file's functions.
# Fault: it is an average, so each trivial function improves it.
import ast
import sys

with open(sys.argv[1], "rb") as file:
    nodes = list(ast.walk(ast.parse(file.read())))
functions = sum(isinstance(node, ast.FunctionDef) for node in nodes)
decisions = sum(isinstance(node, (ast.If, ast.For, ast.While)) for node in nodes)
print(1 + decisions / max(1, functions))
