"""check-validity.sh, end to end. Each artifact holds its score, followed by as many lines as its size."""

import random

import support

METRIC = "head -n 1"


def noisy(count, signal, seed=0):
    """Rows of (score, size, outcome, accepted), in which size says nothing."""
    dice = random.Random(seed)
    outcomes = [index % 2 for index in range(count)]
    scores = [round(dice.gauss(signal * outcome, 1), 3) for outcome in outcomes]
    return [(s, dice.randrange(30), o, round(s + dice.gauss(0, 0.3), 4)) for s, o in zip(scores, outcomes)]


class ValidityCase(support.ScratchCase):
    def label(self, rows, suffix=".dat"):
        lines = ["path,outcome,accepted"]
        for index, (score, size, outcome, accepted) in enumerate(rows):
            self.write(f"corpus/f{index:02}{suffix}", f"{score}\n" + "0\n" * size)
            lines.append(f"corpus/f{index:02}{suffix},{outcome},{accepted}")
        return self.write("labels.csv", "\n".join(lines))

    def check(self, rows, suffix=".dat", **settings):
        settings = {"METRIC_CMD": METRIC, "LABELS_CSV": self.label(rows, suffix), **settings}
        self.report = support.report("check-validity.sh", **settings)
        return support.findings(self.report)

    def assert_says(self, finding, verdict, pattern=""):
        self.assertEqual(finding["verdict"], verdict, finding)
        self.assertRegex(finding["message"], pattern or ".")


class Verdicts(ValidityCase):
    def test_a_real_signal_passes_on_every_labelled_row_in_either_direction(self):
        rows = noisy(40, 3)
        found = self.check(rows, SAMPLE_SIZE=5)
        self.assertEqual((self.report["exit"], len(found)), (0, 5))
        turned = [(-score, *rest) for score, *rest in rows]
        mirrored = self.check(turned, METRIC_DIRECTION="maximize", ACCEPTED_DIRECTION="minimize")
        for probe, finding in found.items():
            self.assert_says(finding, "PASS")
            self.assertEqual(finding["tested"], 40)
            self.assertTrue(finding["low"] <= finding["observed"] <= finding["high"], finding)
            self.assertLess(finding["low"], finding["high"])
            self.assertEqual(mirrored[probe], finding)
        self.assertLess(found["beats-baseline"]["p"], 0.05)

    def test_a_reversed_direction_is_suggested(self):
        found = self.check(noisy(24, 3), METRIC_DIRECTION="maximize")
        self.assert_says(found["predictive"], "FAIL", "try metric_direction minimize")
        self.assert_says(found["convergent"], "PASS")  # the accepted measure follows the metric's direction
        self.assertEqual(self.report["exit"], 1)

    def test_a_lead_within_chance_warns_and_says_what_would_settle_it(self):
        found = self.check([(step + 3 * bad, step * 7 % 15, bad, "") for step in range(15) for bad in (0, 1)])
        for probe in ("predictive", "beats-baseline"):
            self.assert_says(found[probe], "WARN", r"about \d+ rows would settle it")
            self.assertTrue(found[probe]["low"] < found[probe]["expected"] < found[probe]["observed"])

    def test_size_in_disguise_ties_and_so_fails(self):
        found = self.check(
            [(size**2, size, int(size > 9), size) for size in range(20)], SENSITIVE_TO="convergent"
        )
        self.assert_says(found["predictive"], "PASS")
        self.assertLess(found["predictive"]["low"], 0.9)
        self.assert_says(found["beats-baseline"], "FAIL", "a tie")
        self.assert_says(found["discriminant"], "FAIL")
        self.assert_says(found["beyond-size"], "FAIL", "nothing beyond size")
        self.assertEqual((found["convergent"]["verdict"], found["convergent"]["waived"]), ("SKIP", True))

    def test_beating_a_baseline_that_points_the_wrong_way_is_no_pass(self):
        found = self.check([(-size, size, int(size < 10), "") for size in range(20)])
        self.assert_says(found["beats-baseline"], "WARN", "baseline reversed")

    def test_a_tiny_sample_gets_neither_pass_nor_fail(self):
        for finding in self.check([(size, size, int(size > 1), size) for size in range(4)]).values():
            self.assert_says(finding, "WARN", "too few")

    def test_one_class_and_constant_columns_are_named(self):
        found = self.check([(score, size, 1, 3) for score, size, _, _ in noisy(12, 0)])
        self.assert_says(found["predictive"], "SKIP", "all 12 outcomes are positive")
        self.assert_says(found["convergent"], "SKIP", "accepted measure is constant")
        found = self.check([(7, *rest) for _, *rest in noisy(12, 0)])
        self.assert_says(found["convergent"], "FAIL", "metric is constant")
        self.assert_says(found["predictive"], "FAIL", "is 0.500")
        self.assert_says(found["discriminant"], "WARN", "metric is constant")


class LostRows(ValidityCase):
    def test_failures_warn_and_blanks_are_counted(self):
        found = self.check(noisy(30, 4) + [("nan", 1, 1, ""), (9, 1, "", 9)])
        self.assert_says(
            found["predictive"], "WARN", r"failed on 1 row \(f30.dat\).*1 row with a blank outcome"
        )
        self.assertEqual([found["predictive"][key] for key in ("tested", "failed")], [30, 1])
        self.assert_says(found["convergent"], "PASS", "1 row with a blank accepted")
        self.assertEqual(found["convergent"]["tested"], 31)

    def test_a_metric_that_fails_on_most_rows_fails(self):
        found = self.check(noisy(10, 9) + [("nan", 1, 1, 1)] * 11)
        self.assert_says(found["predictive"], "FAIL", "failed on 11 rows")

    def test_a_file_that_does_not_parse_is_not_blamed_on_the_metric(self):
        found = self.check(noisy(30, 4) + [("def (", 1, 1, 1)], suffix=".py")
        self.assert_says(found["predictive"], "PASS", r"1 file with broken syntax \(f30.py\)")

    def test_rows_after_repeated_time_outs_are_reported_as_not_reached(self):
        metric = self.write(
            "metric.sh", 'read -r score <"$1"; [ "$score" != hang ] || sleep 9; echo "$score"'
        )
        rows = noisy(20, 4) + [("hang", 9, 1, 1)] * 8
        found = self.check(rows, METRIC_CMD=f"sh {metric}", METRIC_TIMEOUT=1, PARALLEL_JOBS=4)
        self.assertIn(found["predictive"]["verdict"], ("WARN", "FAIL"))
        self.assertRegex(found["predictive"]["message"], "failed on.*rows? not tried.*timing out")

    def test_a_baseline_that_gives_no_number_is_an_error(self):
        self.check(noisy(4, 1), BASELINE_CMD="echo many")
        self.assertEqual(self.report["exit"], 2)
        self.assertRegex(self.report["error"], "baseline_cmd .* gave no number")

    def test_without_labels_discriminant_runs_beyond_the_sample(self):
        self.label(noisy(20, 1))
        report = support.report(
            "check-validity.py", METRIC_CMD=METRIC, CORPUS_DIR=self.dir / "corpus", SAMPLE_SIZE=3
        )
        found = support.findings(report)
        self.assertEqual(found["discriminant"]["tested"], 20)
        self.assert_says(found.pop("discriminant"), "PASS")
        for finding in found.values():
            self.assert_says(finding, "SKIP", "labels_from_git.py")
