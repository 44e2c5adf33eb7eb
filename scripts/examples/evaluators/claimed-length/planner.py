from __future__ import annotations


def plan(stops: list[float]) -> tuple[list[float], float]:
    return stops, sum(abs(a - b) for a, b in zip(stops, stops[1:]))
