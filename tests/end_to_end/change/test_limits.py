"""The field Limit, and the probe `limits`."""

import random
import tempfile
import unittest

import support
from helpers.base.errors import HarnessError
from helpers.inputs.goal.reader import fields_of, parse_goal, read_goal
from repository import Repository

GOAL = "- Direction: minimize\n- Metric: cost\n- Measure: sh work.sh\n- Editable: work.sh\n"


def limits(text, **given):
    return fields_of(parse_goal(GOAL + text, "research.md", given))["Limit"]


def work(cost, more=""):
    return {"work.sh": f"echo 'cost: {cost}'\n{more}\n"}


class Field(unittest.TestCase):
    def test_it_may_be_repeated_or_listed(self):
        for text in (
            "- Limit: errors <= 0\n- **Limit:** `peak_mb ≤ 110%` (of the base's)\n- Limit: wall<2 min",
            "Limits: errors <= 0, Peak_MB <= 110% of the base; wall < 2 min",
            "## Limits\nThese matter.\n- `errors <= 0`\n- peak_mb <= 110%\n- wall < 2 min",
        ):
            self.assertEqual(limits(text), "errors <= 0, peak_mb <= 110%, wall < 2 min")
        self.assertEqual(limits("- Limit: a < 1", limit="b > 2,c >= 90%"), "b > 2, c >= 90%")

    def test_prose_stays_prose(self):
        prose = "Limit: 20 experiments\nLimit: keep the file small, say < 500 lines"
        goal = parse_goal(f"## Goal\nFaster.\n{prose}\n## Limits\nNo new packages.\n{GOAL}", "research.md")
        self.assertEqual((goal.goal, goal.limits), (f"Faster.\n{prose}", ()))

    def test_what_is_meant_as_one_is_read_or_refused(self):
        for text in ("peak mb <= 5", "a =< 5", "a <= 2x", "a <= +10%", "wall <= 5 MB", "a <= 10% more"):
            with self.subTest(text), self.assertRaises(HarnessError):
                limits("- Limit: " + text)

    def test_a_limit_reads_back_as_it_is_written(self):
        chance = random.Random(2)
        for _ in range(200):
            name, operator = chance.choice(["a", "p99.ms", "x_1"]), chance.choice(["<", "<=", ">", ">="])
            unit = chance.choice(["", "%", " ms", " GiB"])
            text = f"{name} {operator} {chance.randrange(1, 9999) / 8:g}{unit}"
            self.assertEqual(limits("- Limit: " + text), text)


class Probe(Repository):
    def start(self, fields, more=""):
        self.commit({"research.md": GOAL + fields, **work(9, more)})

    def found(self, more, *flags):
        return self.judged(work(5, more), "--only", "gain,limits", *flags).get("limits", "")

    def test_a_printed_figure_costs_no_more_runs(self):
        self.start(
            "- Limit: peak <= 110%\n- Limit: errors <= 0", "echo 'peak: 1000 kB'; echo METRIC errors=0 >&2"
        )
        self.assertEqual(self.found("echo 'peak: 1.1 MB, errors=0'"), "")
        calls = self.report["metric_calls"]
        self.judged({}, "--only", "gain")
        self.assertEqual(self.report["metric_calls"], calls)
        self.assertRegex(self.found("echo 'peak: 9 GB, errors=0'"), "^FAIL peak 1000 -> 9000000 kB, past")
        self.assertEqual(self.report["exit"], 1)
        self.assertRegex(self.found("echo 'peak: 1 MB, errors=1'"), "^FAIL errors 0 -> 1, past")
        self.lay(work(5, "echo 'peak: 1 MB'"))
        done = support.run("check-change.sh", cwd=self.dir)
        self.assertEqual(done.returncode, 2)
        self.assertIn("at the head, the measure does not print errors", done.stdout + done.stderr)

    def test_with_no_limit_a_doubling_is_a_warning(self):
        self.start("", "echo peak_mb=10 lines=10 iterations=10 setup_ms=1")
        found = self.found("echo peak_mb=9000 lines=19 iterations=90 setup_ms=3")
        self.assertEqual(
            (found, self.report["exit"]), ("WARN peak_mb 10 -> 9000 mb, which is at least double", 0)
        )

    def test_costs_are_measured_from_outside(self):
        self.start("")
        self.assertRegex(self.found("sleep 0.1", "--limit", "wall <= 50 ms"), "^FAIL wall .* s, past")
        self.assertRegex(self.found("python3 -S -c 'b\"x\" * 150_000_000'"), r"WARN .*memory \S+ -> 1[56]\d")
        self.assertEqual(self.found("", "--limit", "memory <= 110%", "--limit", "cpu <= 5"), "")

    def test_a_cost_that_is_paid_once_is_no_finding(self):
        self.start("")
        with tempfile.TemporaryDirectory() as cache:
            self.assertEqual(self.found(f"test -e {cache}/built || {{ sleep 0.6; : >{cache}/built; }}"), "")


class GoalTools(support.ScratchCase):
    def test_the_generator_writes_limits_and_evaluate_holds_to_the_fixed_ones(self):
        self.write("out", "cost: 3\nerrors: 0\n")
        flags = ["--goal=g", "--metric=cost", "--target=< 5", "--measure=cat out", "--limit=errors<=0"]
        support.run("gen_research_md.py", *flags, "--limit=wall <= 110%", cwd=self.dir)
        self.assertEqual(fields_of(read_goal(str(self.dir)))["Limit"], "errors <= 0, wall <= 110%")
        for text, code, words in (
            ("errors: 0", 0, "`wall <= 110%` was not checked"),
            ("errors: 2", 1, "errors is 2, past"),
            ("", 2, "does not print errors"),
        ):
            self.write("out", f"cost: 3\n{text}\n")
            done = support.run("evaluate.py", cwd=self.dir)
            self.assertEqual((done.returncode, words in done.stderr), (code, True), done.stderr)
