#!/bin/sh
# Counts the lines that start a branch.
# Fault: it reads only the first 300 lines.
head -n 300 <"$1" | grep -cE '^[[:space:]]*(if|elif|for|while) ' || true
