"""The area under the ROC curve, and the paired difference of two, by DeLong's method.

The AUC is the chance that a positive row scores above a negative one, with a tie counting half.
"""

from __future__ import annotations

import math
from typing import NamedTuple, Sequence

from helpers.stats.intervals import Estimate, Z, two_sided_p, variance_of_mean
from helpers.stats.ranks import Ranking

# As for a proportion, the normal approximation wants about five expected misses in the smaller class.
_ENOUGH_MISSES = 5


class Placements(NamedTuple):
    """For each row, how many rows of the other class are ranked rightly against it. Halves, so exact."""

    positives: list[float]
    negatives: list[float]

    @property
    def area(self) -> float:
        return math.fsum(self.positives) / (len(self.positives) * len(self.negatives))

    @property
    def variance(self) -> float:
        return (
            variance_of_mean(self.positives) / len(self.negatives) ** 2
            + variance_of_mean(self.negatives) / len(self.positives) ** 2
        )

    def minus(self, other: Placements) -> Placements:
        return Placements(*([a - b for a, b in zip(ours, theirs)] for ours, theirs in zip(self, other)))


def placements(scores: Sequence[float], outcomes: Sequence[float]) -> Placements:
    """`outcomes` are 1 and 0, and hold both."""
    ranking = Ranking(scores)
    negatives_below = ranking.below([1 - outcome for outcome in outcomes])
    positives_below = ranking.below(outcomes)
    count = sum(outcomes)
    return Placements(
        [below for below, outcome in zip(negatives_below, outcomes) if outcome],
        [count - below for below, outcome in zip(positives_below, outcomes) if not outcome],
    )


def auc(placed: Placements) -> Estimate:
    """DeLong's interval; where that is known to be too narrow, widened to hold Newcombe's.

    >>> auc(placements([1, 2, 2, 3], [0, 0, 1, 1])).value
    0.875
    """
    area, reach = placed.area, Z * math.sqrt(placed.variance)
    low, high = max(0.0, area - reach), min(1.0, area + reach)
    sizes = len(placed.positives), len(placed.negatives)
    if reach and min(sizes) * min(area, 1 - area) >= _ENOUGH_MISSES:
        return Estimate(area, low, high)
    floor, ceiling = _score_bound(area, *sizes), 1 - _score_bound(1 - area, *sizes)
    return Estimate(area, min(low, floor), max(high, ceiling), widened=True)


def _score_bound(area: float, positives: int, negatives: int) -> float:
    """The lower end of Newcombe's score interval: the least true AUC within Z errors of the one seen."""
    low, high = 0.0, area
    for _ in range(50):
        true = (low + high) / 2
        spread = 1 + ((positives + negatives) / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))
        if (area - true) ** 2 > Z**2 * true * (1 - true) * spread / (positives * negatives):
            low = true
        else:
            high = true
    return low


def auc_difference(first: Placements, second: Placements) -> Estimate:
    """The first AUC less the second, on the same rows."""
    paired = first.minus(second)
    lead, error = paired.area, math.sqrt(paired.variance)
    if error:
        return Estimate(
            lead, max(-1.0, lead - Z * error), min(1.0, lead + Z * error), two_sided_p(lead, error)
        )
    # Every row moved alike, which says nothing of the variance: combine the two intervals as if unpaired.
    one, other = auc(first), auc(second)
    down = math.hypot(one.value - one.low, other.high - other.value)
    up = math.hypot(one.high - one.value, other.value - other.low)
    p = two_sided_p(lead, (down if lead > 0 else up) / Z) if lead else 1.0
    return Estimate(lead, lead - down, lead + up, p, widened=True)
