"""The statistics of an evaluator that gives different scores for the same code."""

from __future__ import annotations

import math
import random
from typing import Sequence

from helpers.stats import gate

_DRAWS = 200  # simulated judgements
_OFTEN = 0.9  # the share of them that must keep the gain
_HALVINGS = 12  # of the range in which that gain lies


def are_equal(a: float, b: float) -> bool:
    """Equal but for the last digits."""
    return math.isclose(a, b, rel_tol=1e-12)


def is_steady(scores: Sequence[float]) -> bool:
    return not scores or are_equal(min(scores), max(scores))


def gain_needed(costs: Sequence[float]) -> float:
    """The smallest gain that the gate keeps nine times in ten, by a seeded bootstrap of these runs.

    >>> round(gain_needed([10, 15] * 15))
    5
    """
    dice, runs = random.Random(0), range(gate.LOOKS[-1].runs)
    # random() alone is promised to give the same sequence in every version of Python.
    draws = [
        [[costs[int(dice.random() * len(costs))] for _ in runs] for _side in range(2)] for _ in range(_DRAWS)
    ]
    low, high = 0.0, max(costs) - min(costs)
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        kept = sum(gate.keeps([cost - middle for cost in ours], theirs)[0] for ours, theirs in draws)
        low, high = (low, middle) if kept >= _OFTEN * _DRAWS else (middle, high)
    return high
