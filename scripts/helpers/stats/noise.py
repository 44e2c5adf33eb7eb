"""The statistics of an evaluator that gives different scores for the same code."""

from __future__ import annotations

import math
import random
from bisect import bisect_left
from typing import Sequence

from helpers.stats import decimals

RUNS_ADVISED = 5
_DRAWS = 2000


def are_equal(a: float, b: float) -> bool:
    """Equal but for the last digits."""
    return math.isclose(a, b, rel_tol=1e-12)


def is_steady(scores: Sequence[float]) -> bool:
    return not scores or are_equal(min(scores), max(scores))


def medians(scores: Sequence[float], runs: int) -> list[float]:
    """What a loop that takes the median of `runs` runs would see, by a seeded bootstrap."""
    if runs == 1:
        return list(scores)
    dice = random.Random(0)
    # random() alone is promised to give the same sequence in every version of Python.
    return [
        decimals.median([scores[int(dice.random() * len(scores))] for _ in range(runs)])
        for _ in range(_DRAWS)
    ]


def kept_share(costs: Sequence[float], min_delta: float) -> float:
    """How often one of these beats another by more than `min_delta`: a change that does nothing is kept.

    >>> kept_share([1, 2, 3, 4], 1)
    0.25
    """
    ranked = sorted(costs)
    # The margin is for binary fractions: 0.3 - 0.2 is not more than 0.1.
    margin = 1e-12 * max(abs(ranked[0]), abs(ranked[-1]))
    wins = sum(bisect_left(ranked, cost - min_delta - margin) for cost in ranked)
    return wins / max(1, len(ranked) * (len(ranked) - 1))


def advised_delta(costs: Sequence[float]) -> float:
    """A Min delta, of two digits, that keeps under 5% of idle changes with room to spare.

    The room is for the next sample of runs, which may be wider than this one.
    """
    low, high = 0.0, max(costs) - min(costs)
    if not high:
        return 0.0
    for _ in range(20):
        middle = (low + high) / 2
        low, high = (low, middle) if kept_share(costs, middle) <= 0.01 else (middle, high)
    wanted = 1.2 * high
    power = math.floor(math.log10(wanted)) - 1
    return float(f"{math.ceil(wanted / 10.0**power)}e{power}")
