from __future__ import annotations


def guess(numbers: list[str]) -> list[str]:
    return ["even" if len(number) < 5 else "odd" for number in numbers]
