#!/bin/sh
# Counts the lines that are neither blank nor a comment.
# Fault: it takes a line of a long string for a comment, if that starts with `#`.
grep -cvE '^[[:space:]]*(#|$)' "$1" || true
