"""Right, and better."""

from __future__ import annotations

from bisect import insort


def sort(items: list[int]) -> list[int]:
    done: list[int] = []
    for item in items:
        insort(done, item)
    return done
