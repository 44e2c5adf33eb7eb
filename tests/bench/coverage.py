#!/usr/bin/env python3
"""Show by simulation how often validity's 95% intervals hold the true value.

usage: coverage.py [TRIALS]     (default 1000; exits 1 if a coverage is clearly below 93%)

The true value is the estimate on one sample of 300,000 rows from the same population.
"""

import math
import random
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))

from helpers.stats import correlation, roc  # noqa: E402

SIZES = (24, 60, 200)
FLOOR = 0.93


def population(signal, prevalence=0.3, coarse=False, outliers=0.0):
    """Rows of (metric, baseline, accepted, outcome). All four follow one hidden quantity."""

    def row(dice):
        outcome = int(dice.random() < prevalence)
        hidden = dice.gauss(0, 1) + signal * outcome
        metric, baseline, accepted = (hidden + dice.gauss(0, noise) for noise in (0.2, 0.3, 0.9))
        if dice.random() < outliers:
            metric = dice.gauss(0, 2)
        if coarse:
            metric, accepted = max(0, round(metric)), round(accepted)
        return metric, baseline, accepted, outcome

    return row


POPULATIONS = {
    "weak": population(0.5),
    "strong": population(2.0),
    "rare": population(1.2, prevalence=0.12),
    "ties": population(1.2, coarse=True),
    "outliers": population(1.2, outliers=0.1),
}


def sample(row, size, dice):
    """Columns on which the check would judge every estimate."""
    while True:
        columns = list(zip(*(row(dice) for _ in range(size))))
        if 2 <= sum(columns[3]) <= size - 2 and all(len(set(column)) > 1 for column in columns):
            return columns


def estimates(metric, baseline, accepted, outcome):
    ours, theirs = roc.placements(metric, outcome), roc.placements(baseline, outcome)
    agreed, sized = correlation.spearman(metric, accepted), correlation.spearman(metric, baseline)
    beyond = correlation.partial(
        correlation.spearman(metric, outcome), sized, correlation.spearman(baseline, outcome)
    )
    return {
        "AUC": roc.auc(ours),
        "AUC lead": roc.auc_difference(ours, theirs),
        "Spearman": correlation.interval(agreed),
        "near 1": correlation.interval(sized),
        "partial": correlation.interval(beyond),
        "rho lead": correlation.correlation_difference(agreed, correlation.spearman(baseline, accepted)),
    }


def main(trials):
    dice, worst = random.Random(0), 1.0
    for number, (name, row) in enumerate(POPULATIONS.items()):
        truth = {key: found.value for key, found in estimates(*sample(row, 300_000, dice)).items()}
        if not number:
            print(f"{'population':12}{'rows':>5}" + "".join(f"{key:>10}" for key in truth))
        for size in SIZES:
            runs = [estimates(*sample(row, size, dice)) for _ in range(trials)]
            held = [
                sum(run[key].low <= truth[key] <= run[key].high for run in runs) / trials for key in truth
            ]
            print(f"{name:12}{size:5}" + "".join(f"{share:10.1%}" for share in held), flush=True)
            worst = min(worst, *held)
    chance = 2 * math.sqrt(FLOOR * (1 - FLOOR) / trials)
    print(f"lowest coverage: {worst:.1%} in {trials} trials a cell; below {FLOOR - chance:.1%} fails")
    return int(worst < FLOOR - chance)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 1000))
