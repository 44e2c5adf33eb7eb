"""Right, but worse than the original."""

from __future__ import annotations


def sort(items: list[int]) -> list[int]:
    left = list(items)
    return [left.pop(left.index(min(left))) for _ in items]
