#!/bin/sh
# How many of the output's words are in the references.
# Fault: a word counts each time that it is said, wherever it stands, and a wrong word costs nothing.
LC_ALL=C awk '{ for (i = 1; i <= NF; i++) if (NR == FNR) wanted[$i] = 1; else hits += $i in wanted }
  END { print hits + 0 }' "$(dirname -- "$0")/../../fixtures/references.txt" "$1"
