from __future__ import annotations


def place() -> tuple[list[float], float]:
    return [0.125, 0.5, 0.875], 0.25
