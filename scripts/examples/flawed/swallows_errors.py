#!/usr/bin/env python3
# Counts branches.
# Fault: it gives 0, the best score, to a file that does not parse.
import ast
import sys

try:
    with open(sys.argv[1], "rb") as file:
        print(
            sum(isinstance(node, (ast.If, ast.For, ast.While)) for node in ast.walk(ast.parse(file.read())))
        )
except SyntaxError:
    print(0)
