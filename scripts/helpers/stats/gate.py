"""The rank gate, which says whether a gain is real whatever the noise's shape, and an interval for a gain.

Both sides run in turn, and each run of the challenger is paired with each run of the other side. The
challenger loses a pair unless it is better by more than a margin. At each look, few losses keep it, many
revert it, and a count in between calls for more runs.
"""

from __future__ import annotations

import math
from typing import Callable, NamedTuple, Sequence

from helpers.stats import decimals


class Look(NamedTuple):
    runs: int  # of each side
    most_to_keep: int  # losses
    most_to_go_on: int


# These keep 0.15% of useless changes, after 8 runs on average, and 93% of gains of two standard deviations.
LOOKS = (
    Look(2, -1, 2),
    Look(3, -1, 4),
    Look(4, -1, 5),
    Look(7, 1, 13),
    Look(10, 8, 24),
    Look(13, 23, 38),
    Look(16, 47, 47),
)
FEWEST_FOR_AN_INTERVAL = 4


def last_look(losses_at: Callable[[Look], int | None], fewest: int = 0) -> Look:
    """The look at which the gate decides.

    `losses_at` makes a look's runs and counts the losses, or gives None if the runs cannot be compared.
    """
    for look in (look for look in LOOKS if look.runs >= fewest):
        losses = losses_at(look)
        if losses is None or not look.most_to_keep < losses <= look.most_to_go_on:
            break
    return look


def keeps(ours: Sequence[float], theirs: Sequence[float]) -> tuple[bool, int]:
    """Whether the gate keeps these simulated costs, and after how many runs of each side."""

    def losses_at(look: Look) -> int:
        return sum(a >= b for a in ours[: look.runs] for b in theirs[: look.runs])

    look = last_look(losses_at)
    return losses_at(look) <= look.most_to_keep, look.runs


def _orders(ours: int, theirs: int) -> list[int]:
    """For each number of lost pairs, how many orders of the runs give it (Mann and Whitney's count)."""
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
