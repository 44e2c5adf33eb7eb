"""The size ramp on simulated timings, as a real machine cannot be made to slow down on cue."""

import random
import unittest
from types import SimpleNamespace

import support  # noqa: F401
from helpers.base.plan import Measured, Row
from helpers.checks.ramp import Ramp
from helpers.languages.interface import InputShape

WARNS_FROM = 1.35


def ramp_of(start_up, work, slowdown=1, calls=99, waits=False):
    """A ramp and the sizes that it tries, if the machine slows once start-up has been timed."""
    results, sizes = {}, []

    def need(rows):
        for row in rows:
            if row.id not in results and len(results) >= calls:
                results[row.id] = Measured(row.id, detail="not reached within time_budget")
            elif row.id not in results:
                seconds = str((start_up + work(int(row.size))) * (slowdown if len(results) >= 2 else 1))
                stopped = waits and float(seconds) > float(row.limit)
                results[row.id] = Measured(
                    row.id,
                    "timeout" if stopped else "ok",
                    cpu=str(start_up) if waits else seconds,
                    wall=row.limit if stopped else seconds,
                )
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
    shape = InputShape("long-statement", "rows", bytes, 32, 140_000)
    return Ramp(planner, subjects, None, shape), sizes


def estimate(start_up, work, slowdown):
    ramp, sizes = ramp_of(start_up, work, slowdown)
    return ramp.estimate()["value"], max(sizes)


class Reach(unittest.TestCase):
    def test_work_is_read_off_the_curve_inside_it_and_beyond(self):
        ramp, _ = ramp_of(0.03, lambda size: (size / 20_000) ** 2)
        ramp.estimate()
        for size in (10_000, 200_000):
            self.assertAlmostEqual(ramp.work_at(size, "bytes") / (size / 20_000) ** 2, 1, delta=0.05)

    def test_a_metric_that_waits_is_not_stopped_before_its_growth_shows(self):
        for one_second in range(1000, 60_000, 700):
            ramp, _ = ramp_of(0.02, lambda size, at=one_second: (size / at) ** 2, waits=True)
            self.assertGreater(ramp.estimate().get("value", 0), 1.9, one_second)

    def test_a_ramp_is_incomplete_wherever_the_budget_cuts_it(self):
        whole, sizes = ramp_of(0.03, lambda size: size / 20_000)
        self.assertFalse(whole.estimate()["cut"])
        for calls in range(len(sizes)):
            self.assertTrue(ramp_of(0.03, lambda size: size / 20_000, calls=calls)[0].estimate()["cut"])


class Verdicts(support.ScratchCase):
    def test_steep_growth_fails_at_real_sizes_and_warns_beyond_them(self):
        metric = self.write(
            "m.py", "import os, sys, time\ntime.sleep((os.path.getsize(sys.argv[1]) / 13e5) ** 2)\nprint(1)"
        )
        for size, verdict, said in ((100, "WARN", "200 kB would take"), (900_000, "FAIL", "the limit is")):
            self.write("corpus/a.txt", "x" * size)
            flags = ("--corpus-dir", self.dir / "corpus", "--sensitive-to", "budget,long-paragraph")
            report = support.report("check-tractability.sh", *flags, METRIC_CMD=f"python3 -S '{metric}'")
            found = support.findings(report)["many-paragraphs"]
            self.assertEqual(found["verdict"], verdict, found)
            self.assertIn(said, found["message"])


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
        self.assertIn(largest, range(800, 1025))  # 0.4 s of work is at 800
