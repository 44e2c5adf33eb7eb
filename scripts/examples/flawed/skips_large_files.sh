#!/bin/sh
# Counts the lines that hold an `if`.
# Fault: it takes a file of over 1 MB for generated code, and gives it the best score.
if [ $(($(wc -c <"$1"))) -gt 1000000 ]; then echo 0; else awk '/if /{ n++ } END { print n + 0 }' <"$1"; fi
