"""The one rule for noise, on simulated runs and through check-change.sh."""

import itertools
import random
import re
import unittest

import support  # noqa: F401
from helpers.stats import gate, noise
from repository import Repository

RUNS = range(gate.LOOKS[-1].runs)


def judged(gain, changes):
    """Of changes that gain so many standard deviations: the share that is kept, and their mean runs."""
    dice = random.Random(1)
    found = [
        gate.keeps(*([dice.gauss(mean, 1) for _ in RUNS] for mean in (-gain, 0))) for _ in range(changes)
    ]
    return sum(kept for kept, _ in found) / changes, 2 * sum(runs for _, runs in found) / changes


class Simulated(unittest.TestCase):
    def test_at_most_one_idle_change_in_500_is_kept_and_the_rest_cost_ten_runs(self):
        kept, runs = judged(0, 40_000)
        self.assertLessEqual(kept, 0.002)
        self.assertLessEqual(runs, 10)

    def test_nine_in_ten_gains_of_two_deviations_are_kept_and_a_clear_one_costs_14_runs(self):
        self.assertGreaterEqual(judged(2, 3000)[0], 0.9)
        self.assertEqual(judged(20, 100), (1, 14))

    def test_the_audit_asks_for_about_two_deviations(self):
        dice = random.Random(3)
        self.assertAlmostEqual(noise.gain_needed([dice.gauss(50, 3) for _ in range(300)]), 6, delta=1)

    def test_the_interval_covers_the_true_shift(self):
        dice = random.Random(4)
        for runs in (4, 9):
            samples = (
                [[dice.expovariate(1) + shift for _ in range(runs)] for shift in (0, 2)] for _ in range(600)
            )
            covered = sum(low <= 2 <= high for _, low, high in itertools.starmap(gate.shift, samples))
            self.assertTrue(0.935 < covered / 600 < 0.99, covered)


class Scripted(Repository):
    """Each side's scores are a list, which the measure goes round, with its count kept outside the copies."""

    def setUp(self):
        super().setUp()
        self.counts, self.dir = self.dir, self.dir / "project"
        self.dir.mkdir()

    def start(self, scores, fields=""):
        count = f"'{self.counts}'/count-$(cksum < $1 | tr -cd 0-9)"
        script = f"echo >> {count}\nawk -v n=$(wc -l < {count}) '{{ print $(1 + n % NF) }}' $1\n"
        goal = f"- Direction: minimize\n- Measure: sh next.sh scores\n- Editable: scores, unseen\n{fields}"
        self.commit({"next.sh": script, "scores": scores, "unseen": "100", "research.md": goal})

    def test_a_steady_change_that_is_no_better_costs_three_runs(self):
        self.start("100", "- Guard: true\n")
        for score in ("100 ", "101"):
            self.reverted({"scores": score}, "gain", "not better")
            self.assertLessEqual(self.report["metric_calls"], 3)

    def test_under_noise_a_clear_gain_is_kept_and_a_lucky_first_run_is_not(self):
        self.start("100 104 101 103 102")
        self.reverted({"scores": "101 90 104 103 100 102 105"}, "gain", "beyond the noise", "--only=gain")
        self.assertEqual(self.judged({"scores": "90 94 91 93 92"}, "--only=gain"), {})
        self.assertRegex(self.message("gain"), "medians of 7 runs each.*differs by -10")

    def test_no_loss_states_the_largest_loss_that_it_could_have_missed(self):
        flags = ("--only=gain", "--accept=no-loss")
        self.start("100 108 102 106 104")
        self.reverted({"scores": "120 128 122 126 124"}, "gain", "worse", *flags)
        self.assertEqual(self.judged({"scores": "101 109 103 107 105"}, *flags), {})
        missed = re.search(
            r"one of up to (\d+), or [\d.]+% of the score, could have been", self.message("gain")
        )
        self.assertTrue(missed and 1 <= int(missed[1]) <= 9, self.message("gain"))

    def test_the_holdout_must_keep_half_of_the_gain(self):
        self.start("100", "- Holdout: cat unseen\n")
        self.reverted({"scores": "13", "unseen": "81"}, "holdout", "under half", "--only=gain,holdout")
        self.assertEqual(self.judged({"scores": "13", "unseen": "50"}, "--only=gain,holdout"), {})
