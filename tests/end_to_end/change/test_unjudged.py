"""What was not judged never exits 0, and what the base does wrong is not blamed on the change."""

import json
import unittest

import support
from helpers.base.probes import probes_of
from helpers.runner.failed_tests import guard_trouble
from helpers.runner.process import Finished
from repository import Repository

GOAL = "- Direction: minimize\n- Editable: n\n- Measure: `{measure}`\n- Guard: `{guard}`\n"
QUICKLY = ("--skip", "earned,tampering")


class Project(Repository):
    def start(self, measure="cat n", guard="true"):
        return self.commit({"n": "9", "research.md": GOAL.format(measure=measure, guard=guard)})

    def refused(self, files, cause, *args):
        self.judged(files, *QUICKLY, *args)
        self.assertEqual(self.report["exit"], 2)
        self.assertRegex(self.report["error"], cause)


class Guards(Project):
    def test_one_that_fails_at_the_base_too_accuses_nobody(self):
        self.start(guard="echo not ok 1 - sorts; false")
        self.refused({"n": "5"}, "fails at the base too.*failed: sorts")

    def test_a_base_that_hangs_is_named_as_the_cause(self):
        self.start(measure="sleep 60")
        self.refused({"n": "5"}, "`sleep 60` timed out .* hangs", "--metric-timeout", 0.2)

    def test_a_head_that_hangs_costs_no_run_of_the_guard(self):
        self.start(measure="grep 9 n || sleep 60", guard="grep 9 n || sleep 60")
        self.reverted({"n": "5"}, "gain", "timed out", "--metric-timeout", 1)
        self.assertEqual(self.report["metric_calls"], 2)

    def test_a_head_that_hangs_in_the_guard_alone(self):
        self.start(guard="grep 9 n || sleep 600")
        self.reverted({"n": "5"}, "guard", "timed out after 10")


class Logs(Project):
    def log(self, *rows, header="commit\tmetric\tstatus"):
        self.write(".git/log.tsv", "\n".join([header, *("\t".join(row.split()) for row in rows)]) + "\n")
        return "--log", ".git/log.tsv"

    def test_hashes_of_another_history_are_not_a_pass(self):
        base = self.start()
        self.commit({"n": "5"})
        log = self.log("abc1234 7 keep", "pending 6 keep", "def5678 5 keep")
        self.refused({}, "3 of 3 kept commits are not in this history.*rebase", "--base", base, *log)
        self.assertIn("squash", support.findings(self.report)["log"]["remedy"])

    def test_rows_after_the_head_are_no_claims_and_the_column_can_be_named(self):
        base = self.start()
        head, later = self.commit({"n": "5"}), self.commit({"n": "3"})
        rows = (f"{head} 1 5 keep", "abc1234 1 0 guard_violation", f"{later} 1 3 keep", "def5678 1 2 keep")
        log = self.log(*rows, header="commit\tkb\tms\tstatus")
        found = self.judged({}, *QUICKLY, "--base", base, "--head", head, "--column", "ms", *log)
        self.assertEqual((found, self.report["exit"], self.report["claimed"]), ({}, 0, 5))


class Output(support.ScratchCase):
    def test_a_metric_line_may_be_on_stderr(self):
        self.write("research.md", "- Target: < 5\n- Metric: ms\n- Measure: echo built; echo METRIC ms=4 >&2")
        self.assertEqual(json.loads(support.run("evaluate.py", cwd=self.dir).stdout)["score"], 4)

    def test_a_violated_guard_is_a_discarded_row(self):
        self.write("research.md", "- Target: < 5")
        self.write("results.tsv", "metric\tstatus\n9\tbaseline\n1\tguard_violation\n")
        self.assertEqual(support.run("check_target.py", cwd=self.dir).returncode, 1)


class Remedies(unittest.TestCase):
    def test_no_probe_of_the_audit_borrows_one_that_was_written_for_metrics(self):
        self.assertEqual([name for name, probe in probes_of("evaluator").items() if not probe.remedy], [])


class FailedTests(unittest.TestCase):
    def test_they_are_named(self):
        for output, name in {
            "ERROR: test_a (t.T.test_a)\nTraceback\nFAILED (errors=1)": "test_a (t.T.test_a)",
            "\x1b[31mFAILED\x1b[0m t.py::test_a[1] - assert 0": "t.py::test_a[1]",
            "not ok 2 - adds up\n  ---": "adds up",
            "✖ adds up (1.2ms)\n✖ failing tests:\n✖ adds up (1.2ms)": "adds up",
            "--- FAIL: TestSum (0.00s)\nFAIL\tsum\t0.1s": "TestSum",
            "test a::ok ... ok\ntest a::sum ... FAILED": "a::sum",
        }.items():
            said = guard_trouble(Finished("exit", 1, output, "", 0, 0, False))
            self.assertEqual(said, f"exited with code 1; failed: {name}")
