#!/usr/bin/env python3
# Counts the `if` keywords outside strings and comments.
# Fault: it knows no escapes, so `\"` ends a string and the next quote opens one that swallows code.
import re
import sys

with open(sys.argv[1], encoding="utf-8", errors="replace") as file:
    code = re.sub(r"""(?s)#[^\n]*|\"\"\".*?\"\"\"|'''.*?'''|"[^"]*"|'[^']*'""", " ", file.read())
print(len(re.findall(r"\bif\b", code)))
