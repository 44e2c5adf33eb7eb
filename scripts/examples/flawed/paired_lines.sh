#!/bin/sh
# Exact match: the share of lines that equal their reference.
# Fault: it compares bytes, and divides by the lines that it was given, not by those that it wanted.
LC_ALL=C awk 'NR == FNR { wanted[FNR] = $0; next } { given++; right += $0 == wanted[FNR] }
  END { print given ? right / given : 0 }' "$(dirname -- "$0")/../../fixtures/references.txt" "$1"
