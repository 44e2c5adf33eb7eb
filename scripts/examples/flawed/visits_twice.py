#!/usr/bin/env python3
# The deepest nesting of statements.
# Fault: it works out each block's depth twice, which takes exponential time in that depth.
import ast
import sys


def depth(node: ast.AST) -> int:
    deepest = 0
    for child in getattr(node, "body", []):
        if isinstance(child, ast.stmt) and depth(child) >= deepest:
            deepest = depth(child) + 1
    return deepest


with open(sys.argv[1], "rb") as file:
    print(depth(ast.parse(file.read())))
