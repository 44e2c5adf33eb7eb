#!/bin/sh
# The mean length of a line.
# Fault: it divides by zero on an empty file.
echo $(($(wc -c <"$1") / $(grep -ac '' "$1")))
