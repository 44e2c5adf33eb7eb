"""The Guard: the result is in order, for items that can only be compared."""

from __future__ import annotations

import sys
from typing import Any

from sorter import sort


class Opaque:
    def __init__(self, rank: int) -> None:
        self.rank = rank

    def __lt__(self, other: Opaque) -> bool:
        return self.rank < other.rank


for ranks in ([], [1], [2, 1, 2], [number * 37 % 200 for number in range(200)]):
    items: list[Any] = [Opaque(rank) for rank in ranks]
    result: list[Any] = sort(items)
    if [item.rank for item in result] != sorted(ranks):
        sys.exit(f"a list of {len(ranks)} came out in the wrong order")
