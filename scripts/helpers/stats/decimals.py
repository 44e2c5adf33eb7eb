"""Arithmetic on scores as they are printed, free of the errors of binary fractions."""

from __future__ import annotations

from decimal import Decimal


def exact(value: float) -> Decimal:
    """The decimal that a float is printed as, so that 0.3 - 0.2 is not more than 0.1."""
    return Decimal(repr(value))


def median(scores: list[float]) -> float:
    ranked = sorted(scores)
    low, high = ranked[(len(ranked) - 1) // 2], ranked[len(ranked) // 2]
    return low if low == high else float((exact(low) + exact(high)) / 2)


def spelled(value: float) -> str:
    return repr(value)[:-2] if repr(value).endswith(".0") else repr(value)
