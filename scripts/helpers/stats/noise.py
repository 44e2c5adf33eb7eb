"""The statistics of an evaluator that gives different scores for the same code."""

from __future__ import annotations

import math
import random
from bisect import bisect_left
from typing import Sequence

from helpers.stats import decimals

RUNS_ADVISED = 5
# Two looks at a Mann-Whitney count. By chance alone, 8 pairs come out with no loss once in 12,870 times,
# and 14 pairs with at most 20 losses of 196 about once in 15,000.
CLEAN_PAIRS, MOST_PAIRS, MOST_LOSSES = 8, 14, 20
_DRAWS = 2000


def are_equal(a: float, b: float, tolerance: float | str = 0) -> bool:
    """Equal but for the last digits, or within a metric_tolerance such as 0.01 or "1%"."""
    if isinstance(tolerance, str):
        return math.isclose(a, b, rel_tol=max(1e-12, float(tolerance[:-1]) / 100))
    return math.isclose(a, b, rel_tol=1e-12, abs_tol=tolerance)


def is_steady(scores: Sequence[float]) -> bool:
    return not scores or are_equal(min(scores), max(scores))


def side_of(cost: float, controls: Sequence[float]) -> int:
    """-1 or 1 if one run falls below or above the middle three fifths of the controls, and else 0."""
    ranked = sorted(controls)
    fifth = len(ranked) // 5
    return (cost > ranked[-1 - fifth]) - (cost < ranked[fifth])


def losses(lower: Sequence[float], higher: Sequence[float]) -> float:
    """Of all pairs, how many go against the claim that `lower` is lower. A tie counts half.

    >>> losses([1, 2, 5], [2, 3, 4])
    3.5
    """
    return sum((low > high) + (low == high) / 2 for low in lower for high in higher)


def is_beyond_chance(lost: float, pairs: int) -> bool:
    return (pairs == CLEAN_PAIRS and not lost) or (pairs == MOST_PAIRS and lost <= MOST_LOSSES)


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
