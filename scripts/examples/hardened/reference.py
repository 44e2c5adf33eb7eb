"""The code as it was before the loop. It gives the right answers, and the time to beat."""

from __future__ import annotations


def solve(items: list[int]) -> list[int]:
    kept: list[int] = []
    for item in items:
        if item not in kept:
            kept.append(item)
    return kept
