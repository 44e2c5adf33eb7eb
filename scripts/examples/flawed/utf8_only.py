#!/usr/bin/env python3
# Counts syntax-tree nodes.
# Fault: it decodes the file itself, and knows neither byte-order marks nor declared encodings.
import ast
import sys

with open(sys.argv[1], encoding="utf-8") as file:
    print(len(list(ast.walk(ast.parse(file.read())))))
