"""The statistics against their definitions, computed the slow way, on seeded data with ties."""

import doctest
import importlib
import itertools
import math
import random
import statistics
import unittest

import support
from helpers.stats import correlation, roc


def samples(count, rows=30):
    dice = random.Random(1)
    for _ in range(count):
        outcomes = [0, 0, 1, 1] + [dice.randrange(2) for _ in range(rows - 4)]
        levels = dice.choice([3, 8, 1000])
        yield outcomes, *([dice.randrange(levels) + outcome for outcome in outcomes] for _ in range(3))


def wins(a, b):
    return (a > b) + (a == b) / 2


def pair_table(scores, outcomes):
    bad, good = ([s for s, outcome in zip(scores, outcomes) if outcome == side] for side in (1, 0))
    return [[wins(x, y) for y in good] for x in bad]


def delong(table):
    by_row, by_column = [statistics.fmean(r) for r in table], [statistics.fmean(c) for c in zip(*table)]
    variance = statistics.variance(by_row) / len(by_row) + statistics.variance(by_column) / len(by_column)
    return statistics.fmean(by_row), variance


def weighted_spearman(xs, ys, weights):
    def mean(values):
        return sum(w * v for w, v in zip(weights, values)) / sum(weights)

    a, b = ([mean([wins(v, other) for other in column]) - 0.5 for v in column] for column in (xs, ys))
    return mean([x * y for x, y in zip(a, b)]) / math.sqrt(
        mean([x * x for x in a]) * mean([y * y for y in b])
    )


def weighted_partial(xs, ys, zs, weights):
    xy, xz, yz = (weighted_spearman(*pair, weights) for pair in itertools.combinations((xs, ys, zs), 2))
    return (xy - xz * yz) / math.sqrt((1 - xz**2) * (1 - yz**2))


class Auc(unittest.TestCase):
    def test_area_and_variance_match_the_table_of_all_pairs(self):
        for outcomes, scores, *_ in samples(40):
            area, variance = delong(pair_table(scores, outcomes))
            placed = roc.placements(scores, outcomes)
            self.assertAlmostEqual(placed.area, area)
            self.assertAlmostEqual(placed.variance, variance)

    def test_paired_difference_matches_the_table_of_all_pairs(self):
        for outcomes, first, second, _ in samples(40):
            tables = zip(pair_table(first, outcomes), pair_table(second, outcomes))
            lead, variance = delong([[a - b for a, b in zip(*rows)] for rows in tables])
            found = roc.auc_difference(roc.placements(first, outcomes), roc.placements(second, outcomes))
            self.assertAlmostEqual(found.value, lead)
            self.assertAlmostEqual(found.high - found.low, 2 * 1.959964 * math.sqrt(variance), 5)
            self.assertAlmostEqual(found.p, 2 * statistics.NormalDist().cdf(-abs(lead) / math.sqrt(variance)))

    def test_no_interval_has_zero_width(self):
        outcomes = [0] * 6 + [1] * 6
        perfect, constant = roc.placements(range(12), outcomes), roc.placements([1] * 12, outcomes)
        for found in (
            *map(roc.auc, (perfect, constant, roc.placements([1, 2], [0, 1]))),
            roc.auc_difference(perfect, perfect),
            roc.auc_difference(perfect, constant),
        ):
            self.assertGreater(found.high - found.low, 0.2, found)
            self.assertTrue(found.low <= found.value <= found.high, found)

    def test_whole_numbers_beyond_a_float_keep_their_order(self):
        self.assertEqual(roc.placements([2**53, 2**53 + 1], [0, 1]).area, 1)


class Correlations(unittest.TestCase):
    def test_values_and_influence_match_a_nudged_weighted_computation(self):
        for _, xs, ys, zs in samples(8, rows=14):
            pairs = [correlation.spearman(*pair) for pair in itertools.combinations((xs, ys, zs), 2)]
            for found, slowly, columns in (
                (pairs[0], weighted_spearman, (xs, ys)),
                (correlation.partial(*pairs), weighted_partial, (xs, ys, zs)),
            ):
                value = slowly(*columns, [1] * 14)
                self.assertAlmostEqual(found.value, value)
                for row in (0, 5, 13):
                    nudged = slowly(*columns, [1 + 1e-6 * (index == row) for index in range(14)])
                    pull = found.influence[row] - statistics.fmean(found.influence)
                    self.assertAlmostEqual(pull, (nudged - value) / 1e-6 * 14, 3)

    def test_intervals_hold_the_estimate_and_mirror(self):
        for _, xs, ys, _ in samples(60, rows=12):
            found = correlation.interval(correlation.spearman(xs, ys))
            mirrored = correlation.interval(correlation.spearman(xs, [-y for y in ys]))
            self.assertTrue(-1 <= found.low < found.value < found.high <= 1, found)
            self.assertAlmostEqual(found.low, -mirrored.high)
            size = correlation.unsigned(found)
            self.assertTrue(0 <= size.low <= size.value <= size.high, size)

    def test_a_perfect_order_proves_more_with_more_untied_rows(self):
        columns = (list(range(6)), list(range(60)), [0] * 59 + [1])
        few, many, tied = (correlation.interval(correlation.spearman(c, c)).low for c in columns)
        self.assertTrue(tied < few < 0.5 < 0.9 < many < 1)

    def test_a_correlation_does_not_lead_itself(self):
        for _, xs, ys, _ in samples(5):
            found = correlation.correlation_difference(*[correlation.spearman(xs, ys)] * 2)
            self.assertEqual((found.value, found.p), (0, 1))
            self.assertLess(found.low, -0.1)


class Docstrings(unittest.TestCase):
    def test_the_worked_examples_are_right(self):
        paths = [
            one for one in (support.SCRIPTS / "helpers").rglob("*.py") if b"    >>> " in one.read_bytes()
        ]
        self.assertGreater(len(paths), 10)
        for path in paths:
            module = importlib.import_module(
                ".".join(path.relative_to(support.SCRIPTS).with_suffix("").parts)
            )
            result = doctest.testmod(module)
            self.assertEqual((result.failed, result.attempted > 0), (0, True), module)
