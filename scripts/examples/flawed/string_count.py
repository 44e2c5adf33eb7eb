#!/usr/bin/env python3
# Counts string literals.
# Fault: it only knows those in double quotes.
import sys
import tokenize

with open(sys.argv[1], "rb") as file:
    tokens = tokenize.tokenize(file.readline)
    print(sum(token.type == tokenize.STRING and token.string.endswith('"') for token in tokens))
