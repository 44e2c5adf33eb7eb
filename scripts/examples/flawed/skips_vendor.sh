#!/bin/sh
# Counts the `if` statements of a project's Python files.
# Fault: it takes whatever lies in a folder called vendor for someone else's code.
find "$1" -name vendor -prune -o -name '*.py' -exec cat {} + | awk '$1 == "if" { n++ } END { print n + 0 }'
