#!/usr/bin/env python3
# For how many queries the document with the highest score is a relevant one.
# Fault: of documents with the same score, the first in the file wins.
import csv
import sys

best: "dict[str, dict[str, str]]" = {}
with open(sys.argv[1], encoding="utf-8", newline="") as file:
    for row in sorted(csv.DictReader(file), key=lambda row: -float(row["score"])):
        best.setdefault(row["query"], row)
print(sum(row["relevant"] == "1" for row in best.values()))
