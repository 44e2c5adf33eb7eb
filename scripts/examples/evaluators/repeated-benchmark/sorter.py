from __future__ import annotations


def sort(items: list[int]) -> list[int]:
    return sorted(items)
