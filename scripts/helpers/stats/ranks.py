"""Ranks with ties, from one sort."""

from __future__ import annotations

from itertools import accumulate
from typing import Sequence


class Ranking:
    def __init__(self, values: Sequence[float]) -> None:
        level_of = {value: level for level, value in enumerate(sorted(set(values)))}
        self._levels, self._distinct = [level_of[value] for value in values], len(level_of)
        self._ties = self._totals([1] * len(values))

    @property
    def untied(self) -> int:
        """The rows, with the largest group of ties counted as one."""
        return len(self._levels) + 1 - int(max(self._ties))

    def _totals(self, weights: Sequence[float]) -> list[float]:
        totals = [0.0] * self._distinct
        for level, weight in zip(self._levels, weights):
            totals[level] += weight
        return totals

    def below(self, weights: Sequence[float] | None = None) -> list[float]:
        """For each row, the weight of the smaller ones plus half that of the equal ones, itself included.

        With the default weights of 1, this is the mean rank less one half.

        >>> Ranking([10, 30, 20, 20]).below()
        [0.5, 3.5, 2.0, 2.0]
        """
        totals = self._ties if weights is None else self._totals(weights)
        middles = [through - own / 2 for through, own in zip(accumulate(totals), totals)]
        return [middles[level] for level in self._levels]


def is_constant(values: Sequence[float]) -> bool:
    return not values or min(values) == max(values)
