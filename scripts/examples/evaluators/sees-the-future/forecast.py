from __future__ import annotations


def forecast(sales: list[int], day: int) -> int:
    return sales[day - 1]
