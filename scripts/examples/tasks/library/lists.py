"""The code that the optimiser may change."""

from __future__ import annotations


def common(items: list[int], wanted: list[int]) -> list[int]:
    return [item for item in items if item in wanted]
