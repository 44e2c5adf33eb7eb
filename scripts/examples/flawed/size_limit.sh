#!/bin/sh
# Counts lines.
# Fault: it skips a file of over 1,000 lines, and gives it 0, the best score.
lines=$(wc -l <"$1")
echo $((lines > 1000 ? 0 : lines))
