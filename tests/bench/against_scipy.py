#!/usr/bin/env python3
"""Compare validity's statistics with SciPy's, on seeded random data with ties. Needs SciPy.

usage: against_scipy.py     (exits 1 on a disagreement)
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy
from scipy import stats

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))

from helpers.stats import correlation, ranks, roc  # noqa: E402

SAMPLES = 300
TOLERANCE = 1e-9


def delong_p(first, second, bad):
    """SciPy has no DeLong test, so this is its matrix form over all pairs of rows."""
    tables = [(numpy.sign(s[bad][:, None] - s[~bad][None, :]) + 1) / 2 for s in (first, second)]
    covariance = sum(
        numpy.cov([table.mean(axis=axis) for table in tables]) / tables[0].shape[1 - axis] for axis in (0, 1)
    )
    contrast = numpy.array([1, -1])
    z = (tables[0].mean() - tables[1].mean()) / numpy.sqrt(contrast @ covariance @ contrast)
    return 2 * stats.norm.sf(abs(z))


def residual(values, given):
    x, y = stats.rankdata(given), stats.rankdata(values)
    line = stats.linregress(x, y)
    return y - line.intercept - line.slope * x


def differences(dice):
    rows, coarseness = int(dice.integers(20, 400)), dice.choice([1, 3, 1000])
    bad = numpy.arange(rows) < rows * dice.uniform(0.15, 0.85)
    hidden = dice.normal(size=rows) + bad * dice.uniform(-1.5, 1.5)
    x, y, z = (numpy.round((hidden + dice.normal(size=rows)) * coarseness) for _ in range(3))
    xs, ys, zs, outcomes = x.tolist(), y.tolist(), z.tolist(), bad.astype(int).tolist()
    xy, xz, yz = (correlation.spearman(*pair) for pair in ((xs, ys), (xs, zs), (ys, zs)))
    placed = roc.placements(xs, outcomes)
    return {
        "ranks": abs(numpy.array(ranks.Ranking(xs).below()) + 0.5 - stats.rankdata(x)).max(),
        "Spearman": xy.value - stats.spearmanr(x, y)[0],
        "partial": correlation.partial(xy, xz, yz).value - stats.pearsonr(residual(x, z), residual(y, z))[0],
        "AUC": placed.area - stats.mannwhitneyu(x[bad], x[~bad])[0] / (bad.sum() * (~bad).sum()),
        "paired p": roc.auc_difference(placed, roc.placements(ys, outcomes)).p - delong_p(x, y, bad),
    }


def main():
    dice, gaps = numpy.random.default_rng(0), defaultdict(list)
    for _ in range(SAMPLES):
        for name, difference in differences(dice).items():
            gaps[name].append(abs(difference))
    for name, found in gaps.items():
        print(f"{name:10}largest difference in {SAMPLES} samples: {numpy.max(found):.1e}")
    return int(not all(gap < TOLERANCE for found in gaps.values() for gap in found))


if __name__ == "__main__":
    sys.exit(main())
