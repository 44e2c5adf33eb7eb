"""Spearman's rank correlation: plain, partial, and the paired difference of two.

Intervals are on Fisher's scale. Their standard error is Bonett and Wright's, which assumes data
like the normal distribution's, or the influence function's, which assumes nothing: the larger one.
"""

from __future__ import annotations

import math
from typing import NamedTuple, Sequence

from helpers.stats.intervals import Estimate, Z, two_sided_p, variance_of_mean
from helpers.stats.ranks import Ranking

_ROUNDING = 1e-12
# Fewer rows may hold none of the outliers that lower a high correlation, so the interval allows for some.
_SMALL_SAMPLE = 100


class Correlation(NamedTuple):
    value: float
    influence: list[float]  # how far each row pulls the value, times the number of rows
    untied: int  # the rows, with the largest group of ties counted as one
    given: int = 0  # how many variables are held fixed


def fisher(value: float) -> float:
    return math.atanh(max(_ROUNDING - 1, min(1 - _ROUNDING, value)))


def _snapped(value: float) -> float:
    """Exactly -1, 0 or 1 where only rounding says otherwise."""
    return float(round(value)) if abs(value - round(value)) < _ROUNDING else value


def spearman(xs: Sequence[float], ys: Sequence[float]) -> Correlation:
    """Pearson's correlation of the mean ranks. Neither column may be constant.

    >>> spearman([1, 2, 3, 4, 5], [1, 3, 2, 5, 4]).value
    0.8
    """
    count, first, second = len(xs), Ranking(xs), Ranking(ys)
    a, b = ([rank - count / 2 for rank in ranking.below()] for ranking in (first, second))
    aa, bb = math.fsum(x * x for x in a), math.fsum(y * y for y in b)
    scale = math.sqrt(aa * bb)
    value = _snapped(math.fsum(x * y for x, y in zip(a, b)) / scale)
    # The slope of the value in each row's two ranks. A row acts through its own pair of ranks,
    # and by raising the rank of every row above it.
    by_a = [y / scale - value * x / aa for x, y in zip(a, b)]
    by_b = [x / scale - value * y / bb for x, y in zip(a, b)]
    influence = [
        count * ((x * slope_a + y * slope_b) / 2 - below_a - below_b)
        for x, y, slope_a, slope_b, below_a, below_b in zip(
            a, b, by_a, by_b, first.below(by_a), second.below(by_b)
        )
    ]
    return Correlation(value, influence, min(first.untied, second.untied))


def partial(xy: Correlation, xz: Correlation, yz: Correlation) -> Correlation:
    """The correlation of x and y with z held fixed. Neither may be perfectly correlated with z."""
    x_left, y_left = 1 - xz.value**2, 1 - yz.value**2
    scale = math.sqrt(x_left * y_left)
    value = max(-1.0, min(1.0, _snapped((xy.value - xz.value * yz.value) / scale)))
    by_xz = value * xz.value / x_left - yz.value / scale
    by_yz = value * yz.value / y_left - xz.value / scale
    influence = [
        a / scale + by_xz * b + by_yz * c for a, b, c in zip(xy.influence, xz.influence, yz.influence)
    ]
    return Correlation(value, influence, xy.untied, given=1)


def _reach(influence: Sequence[float]) -> float:
    """Half a 95% interval, from the rows' influence alone.

    Where a few rows hold most of the variance, it is itself uncertain. So this uses Student's t
    (two terms of its series), with Satterthwaite's degrees of freedom.
    """
    variance = variance_of_mean(influence)
    if variance < _ROUNDING**2:
        return 0.0
    mean = math.fsum(influence) / len(influence)
    squares = [(pull - mean) ** 2 for pull in influence]
    per_freedom = variance_of_mean(squares) / (math.fsum(squares) / len(squares)) ** 2 / 2
    t = Z + (Z**3 + Z) / 4 * per_freedom + (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96 * per_freedom**2
    return t * math.sqrt(variance)


def interval(correlation: Correlation) -> Estimate:
    value, freedom = correlation.value, len(correlation.influence) - 3 - correlation.given
    if freedom < 1:
        return Estimate(value, -1.0, 1.0, widened=True)
    # Even if only this share of the population agreed, 2.5% of samples would show no row that disagrees.
    most = 0.025 ** (1 / max(1, correlation.untied - 1 - correlation.given))
    if abs(value) == 1:
        return Estimate(value, min(value, value * most), max(value, value * most), widened=True)
    reach = max(Z * math.sqrt((1 + value**2 / 2) / freedom), _reach(correlation.influence) / (1 - value**2))
    centre = fisher(value)
    if len(correlation.influence) < _SMALL_SAMPLE:
        most *= abs(value)
    low, high = min(most, math.tanh(centre - reach)), max(-most, math.tanh(centre + reach))
    return Estimate(value, low, high, two_sided_p(centre, reach / Z))


def unsigned(estimate: Estimate) -> Estimate:
    """The estimate of a correlation's magnitude."""
    ends = sorted([abs(estimate.low), abs(estimate.high)])
    low = 0.0 if estimate.low < 0 < estimate.high else ends[0]
    return Estimate(abs(estimate.value), low, ends[1], widened=estimate.widened)


def correlation_difference(first: Correlation, second: Correlation) -> Estimate:
    """The first less the second, on the same rows: Zou's combination of their intervals."""
    one, other = interval(first), interval(second)
    a, b = variance_of_mean(first.influence), variance_of_mean(second.influence)
    apart = variance_of_mean([x - y for x, y in zip(first.influence, second.influence)])
    degenerate = one.widened or other.widened or min(a, b, apart) < _ROUNDING**2
    together = 0.0 if degenerate else (a + b - apart) / (2 * math.sqrt(a * b))

    def combined(x: float, y: float) -> float:
        return math.sqrt(max(_ROUNDING**2, x * x + y * y - 2 * together * x * y))

    lead = one.value - other.value
    down = combined(one.value - one.low, other.high - other.value)
    up = combined(one.high - one.value, other.value - other.low)
    return Estimate(
        lead, lead - down, lead + up, two_sided_p(lead, (down if lead > 0 else up) / Z), degenerate
    )
