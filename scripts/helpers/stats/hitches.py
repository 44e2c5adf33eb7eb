"""A run that takes several times its side's best has met a hitch, such as memory that is new to the machine.

A few of those would drown the other runs in a mean.
"""

from __future__ import annotations

from typing import Callable, Sequence, TypeVar

Run = TypeVar("Run")
_HITCH = 2  # times the base's least cost


def without_hitches(pairs: list[Sequence[Run]], cost: Callable[[Run], float]) -> list[Sequence[Run]]:
    """Each pair has a run of the head and one of the base. All are kept if under two pairs would be left.

    >>> without_hitches([(2, 38), (3, 2), (9, 30), (2, 3)], float)
    [(2, 2), (3, 3)]
    >>> without_hitches([(1, 38), (1, 2)], float)
    [(1, 38), (1, 2)]
    """
    sides = [*zip(*pairs)]
    least = [min(map(cost, side)) for side in sides]
    calm = (
        [one for one in side if cost(one) - best <= _HITCH * least[1]] for side, best in zip(sides, least)
    )
    left: list[Sequence[Run]] = [*zip(*calm)]
    return left if left[1:] else pairs
