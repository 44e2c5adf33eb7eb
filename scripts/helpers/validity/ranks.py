"""Ranks with ties, from one sort."""

from __future__ import annotations

from collections import Counter
from typing import Sequence


def weight_below(values: Sequence[float], weights: Sequence[float] | None = None) -> list[float]:
    """For each value, the weight of the smaller ones plus half that of the equal ones, itself included.

    With the default weights of 1, this is the mean rank less one half.

    >>> weight_below([10, 30, 20, 20])
    [0.5, 3.5, 2.0, 2.0]
    """
    totals: dict[float, float] = {}
    if weights is None:
        totals.update(Counter(values))
    else:
        for value, weight in zip(values, weights):
            totals[value] = totals.get(value, 0.0) + weight
    below = 0.0
    for value in sorted(totals):
        totals[value], below = below + totals[value] / 2, below + totals[value]
    return [totals[value] for value in values]


def is_constant(values: Sequence[float]) -> bool:
    return not values or min(values) == max(values)
