#!/usr/bin/env python3
# Counts the branches in a file's functions and methods.
# Fault: it does not look into nested classes, or under a top-level `if`.
import ast
import sys

with open(sys.argv[1], "rb") as file:
    top = ast.parse(file.read()).body
members = [member for node in top for member in (node.body if isinstance(node, ast.ClassDef) else [node])]
nodes = [node for member in members if isinstance(member, ast.FunctionDef) for node in ast.walk(member)]
print(sum(isinstance(node, (ast.If, ast.For, ast.While)) for node in nodes))
