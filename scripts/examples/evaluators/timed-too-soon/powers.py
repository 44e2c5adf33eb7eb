from __future__ import annotations


def last_digits(exponents: list[int]) -> list[int]:
    return [7**exponent % 1000 for exponent in exponents]
