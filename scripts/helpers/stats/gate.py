"""The rank gate, which says whether a gain is real whatever the noise's shape, and an interval for a gain.

Base and head run BLOCK times each. A pair of runs is lost if head is not the better by more than a margin.
With no loss, keep; with more than MOST_LOST, revert; else run a second block, and keep if the two blocks
lose at most MOST_LOST_IN_TWO.
"""

from __future__ import annotations

import math
from typing import Sequence

from helpers.stats import decimals

BLOCK, MOST_LOST, MOST_LOST_IN_TWO = 4, 4, 5


def _orders(ours: int, theirs: int) -> list[int]:
    """Of all orders of so many runs, how many lose each number of pairs (Mann and Whitney's count)."""
    ways = [1] + [0] * (ours * theirs)
    for turn in range(1, ours + 1):
        for lost in range(len(ways) - 1, theirs + turn - 1, -1):
            ways[lost] -= ways[lost - theirs - turn]
        for lost in range(turn, len(ways)):
            ways[lost] += ways[lost - turn]
    return ways


def shift(before: Sequence[float], after: Sequence[float]) -> tuple[float, float, float]:
    """Hodges and Lehmann's estimate of after minus before, and its 95% interval, given 4 runs of each.

    >>> shift([10, 11, 12, 13], [5, 6, 7, 9])
    (-5.0, -8.0, -1.0)
    """
    gaps = sorted(float(decimals.exact(new) - decimals.exact(old)) for old in before for new in after)
    ways, cut = _orders(len(before), len(after)), 0
    while sum(ways[: cut + 2]) <= 0.025 * math.comb(len(before) + len(after), len(after)):
        cut += 1
    return decimals.median(gaps), gaps[cut], gaps[-1 - cut]
