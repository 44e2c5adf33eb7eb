#!/bin/sh
# Counts the `if` statements of a project's Python files.
# Fault: it leaves out the names that the project's own .ignore file lists.
pattern=$(tail -n 1 "$1/.ignore" 2>/dev/null)
find "$1" -name '*.py' ! -name "$pattern" -exec cat {} + | awk '$1 == "if" { n++ } END { print n + 0 }'
