#!/bin/sh
# Prices a file's technical debt: its lines, plus interest since the year 2020.
# Fault: the interest runs on the clock, so the same file scores worse later.
echo $(($(wc -l <"$1") + $(date +%s) - 1577836800))
