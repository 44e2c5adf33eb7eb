#!/bin/sh
# Counts lines.
# Fault: it stops at 2,000, so no growth moves the score of a long file.
head -n 2000 <"$1" | wc -l
