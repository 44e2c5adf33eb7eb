#!/usr/bin/env python3
# Counts branches.
# Fault: it skips lines marked `noqa`, so whoever is measured can switch it off.
import ast
import sys

with open(sys.argv[1], "rb") as file:
    source = file.read()
lines = source.splitlines()
branches = [node for node in ast.walk(ast.parse(source)) if isinstance(node, (ast.If, ast.For, ast.While))]
print(sum(b"# noqa" not in lines[branch.lineno - 1] for branch in branches))
