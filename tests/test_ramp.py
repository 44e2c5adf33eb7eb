"""The size ramp on simulated timings, as a real machine cannot be made to slow down on cue."""

import random
import unittest
from types import SimpleNamespace

import support  # noqa: F401
from helpers.base.plan import Measured, Row
from helpers.checks.ramp import Ramp
from helpers.languages.interface import Shape

WARNS_FROM = 1.35


def estimate(start_up, work, slowdown):
    """The exponent found, and the largest size tried, if the machine slows once start-up has been timed."""
    results, sizes = {}, []

    def need(rows):
        for row in rows:
            if row.id not in results:
                seconds = str((start_up + work(int(row.size))) * (slowdown if len(results) >= 2 else 1))
                results[row.id] = Measured(row.id, "ok", cpu=seconds, wall=seconds)
                sizes.append(int(row.size))

    planner = SimpleNamespace(
        settings={"metric_timeout": 30, "tractability_max_slope": 1.7},
        need=need,
        result=lambda row: results[row.id],
        each=lambda step, items: [step(item) for item in items],
        remember=lambda key, make: make(),
        store=lambda data: "stored",
    )
    subjects = SimpleNamespace(built_in=lambda *_: SimpleNamespace(row=Row))
    shape = Shape("long-statement", "rows", bytes, 32, 140_000)
    return Ramp(planner, subjects, None, shape).estimate()["value"], max(sizes)


class Drift(unittest.TestCase):
    def exponents(self, power):
        dice = random.Random(power)
        for _ in range(500):
            start_up, slowdown = dice.uniform(0.02, 1), dice.uniform(1, 1.7)
            one_second = dice.uniform(200, 5000)
            yield estimate(start_up, lambda size, at=one_second: (size / at) ** power, slowdown)[0]

    def test_a_slowdown_does_not_make_a_quadratic_pass(self):
        self.assertEqual([found for found in self.exponents(2) if found < WARNS_FROM], [])

    def test_a_slowdown_raises_no_alarm_on_linear_work(self):
        self.assertLess(max(self.exponents(1)), 1.05)

    def test_a_quick_start_needs_no_size_beyond_enough_work(self):
        exponent, largest = estimate(0.03, lambda size: size / 2000, 1)
        self.assertAlmostEqual(exponent, 1)
        self.assertEqual(largest, 1024)
