#!/bin/sh
# Counts the lines that start a branch.
# Fault: the count is kept in five bits, so it wraps around at 32.
echo $(($(grep -cE '^[[:space:]]*(if|elif|for|while) ' "$1") & 31))
