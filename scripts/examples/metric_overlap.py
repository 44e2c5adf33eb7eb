#!/usr/bin/env python3
"""How well an output matches its references: the F-score of words and word pairs, from 0 to 1.

usage: metric_overlap.py [REFERENCES] PATH

Higher is better. Line N of PATH is scored against line N of REFERENCES (default: the demo's). A .jsonl file
holds each line in the field `output`, in the order of a whole-number `id` if it has one.
A line that is missing, or one too many, scores 0.
"""

from __future__ import annotations

import json
import os
import sys
import unicodedata
from collections import Counter

DEMO = os.path.join(os.path.dirname(os.path.abspath(sys.argv[0])), "..", "fixtures", "references.txt")


def lines_of(path: str) -> list[str]:
    with open(path, encoding="utf-8-sig") as file:
        if not path.endswith(".jsonl"):
            return list(file)
        records = [json.loads(line) for line in file]
    if all(type(record.get("id")) is int for record in records):
        records.sort(key=lambda record: record["id"])
    return [record["output"] for record in records]


def grams(line: str) -> Counter[str]:
    words = unicodedata.normalize("NFC", line).split()
    return Counter([*words, *map(" ".join, zip(words, words[1:]))])


def overlap(output: Counter[str], reference: Counter[str]) -> float:
    size = sum((output + reference).values())
    return 2 * sum((output & reference).values()) / size if size else 1.0


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3) or sys.argv[1] in ("-h", "--help"):
        print(__doc__)
        sys.exit(0 if len(sys.argv) == 2 else 2)
    try:
        references, outputs = map(lines_of, [DEMO, *sys.argv[1:]][-2:])
    except (OSError, ValueError, KeyError) as error:
        sys.exit(f"cannot score {sys.argv[-1]}: {error!r}")
    total = sum(map(overlap, map(grams, outputs), map(grams, references)))
    print(total / max(len(outputs), len(references), 1))
