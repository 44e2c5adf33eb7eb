"""The code that the optimiser may change: each query gets the label of the nearest training row."""

from __future__ import annotations

import math


def predict(rows: list[list[float]], labels: list[str], queries: list[list[float]]) -> list[str]:
    def nearest(query: list[float]) -> str:
        return min(zip(rows, labels), key=lambda pair: math.dist(pair[0], query))[1]

    return [nearest(query) for query in queries]
