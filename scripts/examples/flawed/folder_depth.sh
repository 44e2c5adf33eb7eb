#!/bin/sh
# Counts lines, with a penalty for code that is buried deep in the tree.
# Fault: it measures depth from the root of the disk, so moving the project moves the score.
echo $(($(wc -l <"$1") + $(printf %s "$1" | tr -cd / | wc -c)))
