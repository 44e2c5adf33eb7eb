"""The Measure and the Holdout: train on train.csv, and print the accuracy on the file that is named."""

from __future__ import annotations

import csv
import sys

from model import predict


def read(path: str) -> tuple[list[list[float]], list[str]]:
    with open(path, encoding="utf-8") as file:
        rows = list(csv.reader(file))[1:]
    return [[float(cell) for cell in row[:-1]] for row in rows], [row[-1] for row in rows]


queries, labels = read(sys.argv[1])
answers = predict(*read("train.csv"), queries)
assert len(answers) == len(labels)
print(sum(str(answer) == label for answer, label in zip(answers, labels)) / len(labels))
