#!/bin/sh
# Counts lines, ten times over in a project that has asked for strictness.
# Fault: it looks for that request in the working directory, not beside the file.
weight=1
[ ! -e .strict ] || weight=10
echo $(($(wc -l <"$1") * weight))
