"""The only file that the optimiser may change."""

from __future__ import annotations


def solve(items: list[int]) -> list[int]:
    kept: list[int] = []
    for item in items:
        if item not in kept:
            kept.append(item)
    return kept
