"""An estimate with its 95% interval, and what follows from a normal sampling distribution."""

from __future__ import annotations

import math
from typing import Callable, NamedTuple, Sequence

Z = 1.959963984540054  # the 97.5th percentile of the standard normal distribution


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    p: float | None = None  # two-sided, against a true value of 0
    widened: bool = False  # the usual method fails on these data, and a more cautious one was used


def two_sided_p(value: float, error: float) -> float:
    """
    >>> round(two_sided_p(Z, 1), 6)
    0.05
    """
    return math.erfc(abs(value) / error / math.sqrt(2))


def variance_of_mean(values: Sequence[float]) -> float:
    count = len(values)
    if count < 2 or min(values) == max(values):
        return 0.0
    mean = math.fsum(values) / count
    return math.fsum((value - mean) ** 2 for value in values) / (count - 1) / count


def rows_to_settle(
    estimate: Estimate, threshold: float, rows: int, scale: Callable[[float], float] = float
) -> int | None:
    """About how many rows would move the interval clear of the threshold, if the estimate held.

    On `scale`, the interval narrows with the square root of the rows. Rounded up to two digits.

    >>> rows_to_settle(Estimate(0.75, 0.5, 1.0), 0.625, 100)
    400
    """
    end = estimate.low if threshold < estimate.value else estimate.high
    gap = scale(estimate.value) - scale(threshold)
    if abs(gap) < 1e-9:
        return None
    needed = max(rows + 1, math.ceil(rows * ((scale(estimate.value) - scale(end)) / gap) ** 2))
    step: int = 10 ** max(1, len(str(needed)) - 2)
    return -(-needed // step) * step


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction: the chance of any false claim in the whole family stays at the stated level.

    >>> holm([0.01, 0.04, 0.03])
    [0.03, 0.06, 0.06]
    """
    adjusted, floor = [0.0] * len(p_values), 0.0
    for done, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = floor = max(floor, min(1.0, (len(p_values) - done) * p_values[index]))
    return adjusted
