"""The code that the optimiser may change."""

from __future__ import annotations


def sort(items: list[int]) -> list[int]:
    done: list[int] = []
    for item in items:
        place = len(done)
        while place and item < done[place - 1]:
            place -= 1
        done.insert(place, item)
    return done
