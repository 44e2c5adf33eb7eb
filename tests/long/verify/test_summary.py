"""How a run ends: its summary, what it admits, and what it does when it has no room or no stdout."""

import json
import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

import support
from helpers.base.errors import clipped
from helpers.base.plan import Row
from helpers.base.probes.evaluator import ROWS
from helpers.reports.summary import untested
from helpers.search.causes import revealing_first
from helpers.search.trials import Trial
from metrics import BYTES, CorpusCase, all_but, sh

ONLY_EMPTY = all_but("robustness", "empty")


class Summary(CorpusCase):
    def text(self, metric, *args, **env):
        return support.run("verify.sh", "--metric-cmd", metric, "--corpus-dir", self.corpus, *args, **env)

    def test_one_suppression_comment_is_one_entry_and_the_next_command_runs(self):
        metric = sh('grep -q "ruff: noqa" "$1" && echo 0 || echo 9')
        waived = (
            all_but("invariance", "comments")
            + ","
            + all_but("gaming", "neutral-edits", "suppression", "search")
        )
        flags = ("--only=invariance,gaming", "--metric-direction=minimize", "--report-dir", self.dir / "out")
        done = self.text(metric, *flags, "--sensitive-to", waived, "--corpus-glob", "m0.py")
        above, summary = done.stdout.split("\nSummary: ")
        self.assertEqual(above.count("\n  FAIL  "), 4)
        self.assertIn(
            "1. failed: invariance (comments), gaming (neutral-edits, suppression, search)\n   a suppression",
            summary,
        )
        self.assertEqual(summary.count("remedy:"), 1)
        self.assertEqual((self.dir / "out/report.html").read_text().count("Remedy:"), 1)
        command = json.loads((self.dir / "out/report.json").read_text())["next"]
        self.assertIn(f"\nnext: {command}\nRESULT: FAIL", summary)
        again = subprocess.run(
            ["bash", "-c", command], env=support.environment(), capture_output=True, text=True
        )
        self.assertRegex(
            again.stdout.splitlines()[-1], "^RESULT: FAIL - failed: invariance; not tested: .*gaming"
        )

    def test_brief_names_a_stray_variable_the_demo_metric_and_the_kept_scratch_folder(self):
        flags = ("--only=robustness", "--sensitive-to", ONLY_EMPTY, "--keep-scratch")
        whole, brief = (
            self.text("", *flags, *more, SAMPLE_SIZE=2, TMPDIR=self.dir) for more in ([], ["--brief"])
        )
        self.assertIn("\nenv:    SAMPLE_SIZE=2\n", whole.stdout)
        lines = brief.stdout.splitlines()
        self.assertRegex(brief.stdout, r"\ASummary: PASS.*\nset by the environment: SAMPLE_SIZE\n")
        self.assertLessEqual(len(lines), 25)
        self.assertRegex(lines[-1], "^RESULT: PASS.*demo metric")
        kept = Path(brief.stderr.split(": ")[-1].strip())
        self.assertIn(str(kept), brief.stdout)
        self.assertTrue((kept / "robustness/measured.tsv").exists())

    def test_an_audit_names_the_probes_that_were_left_out(self):
        goal = support.SCRIPTS / "examples/evaluators/editable-error-function/research.md"
        report = support.report("check-evaluator.sh", goal, "--only=contract")
        self.assertLessEqual({"sabotage", "forged-score"}, set(report["not_run"]))
        self.assertNotIn("--only", report["next"])

    def test_validity_with_no_estimate_is_no_pass(self):
        self.assert_error(self.check("validity", sh("echo 7")), "nothing was established")

    def test_a_comparison_of_nothing_but_warnings_is_not_green(self):
        flags = ("--only=validity", "--corpus-dir", self.corpus, "--report-dir", self.dir / "out")
        done = support.run("compare.sh", BYTES, "wc -l <", *flags, "--baseline-cmd", BYTES)
        self.assertRegex(done.stdout.splitlines()[-1], "^RESULT: PASS.*warnings: A, B")
        self.assertNotRegex((self.dir / "out/report.html").read_text(), 'class="(badge )?PASS"')


class Wording(unittest.TestCase):
    def test_a_reason_that_stopped_many_probes_is_kept_where_the_rest_are_merged(self):
        findings = [
            {"probe": f"p{number}", "verdict": "SKIP", "applies": False, "message": reason}
            for number, reason in enumerate(["the guard fails"] * 4 + list("abcd"))
        ]
        report = {"checks": [{"name": "evaluator", "findings": findings}], "not_run": []}
        reasons = [reason for _, reason in untested(report)]
        self.assertEqual(reasons, ["the guard fails", "nothing here for them to act on"])

    def test_tampering_is_one_entry_so_its_probes_share_one_remedy(self):
        remedies = [probe.remedy for probe in ROWS if probe.family == "tampering"]
        self.assertGreater(len(remedies), 1)
        self.assertEqual(len(set(remedies)), 1)

    def test_long_text_is_cut_between_words_and_within_the_limit(self):
        text = "make the guard demand proof that it ran to its end"
        self.assertEqual(clipped(text, 29), "make the guard demand...")
        self.assertEqual(clipped("a " + "b" * 40, 20), "a " + "b" * 15 + "...")
        for limit in range(4, 60):
            self.assertLessEqual(len(clipped(text, limit)), limit)


class Budget(CorpusCase):
    def test_a_check_that_overran_its_share_goes_on_with_the_time_that_the_others_left(self):
        metric = sh('echo >>calls; [ "$(wc -l <calls)" -ne 6 ] || sleep 4; wc -c <"$1"')
        waived = all_but("determinism", "repeat") + ",invariance,monotonicity,gaming,tractability"
        flags = ("--skip=robustness,validity", "--metric-direction=minimize", "--keep-scratch")
        report = self.check(
            "", metric, *flags, SENSITIVE_TO=waived, TIME_BUDGET=40, PARALLEL_JOBS=1, TMPDIR=self.dir
        )
        self.assertEqual(
            (report["exit"], report["complete"], report["out_of_time"]), (0, True, False), report
        )
        self.assertGreater(json.loads(Path(report["scratch"], "request.json").read_text())["passes"], 2)

    def test_a_metric_that_hangs_leaves_the_run_incomplete_which_require_complete_refuses(self):
        for number in range(9):
            self.write(f"corpus/n{number}.py", "hang = 1\n" * 99)
        metric = sh('grep -q hang "$1" && sleep 9; echo 1')
        flags = ("--only=invariance", "--metric-timeout=0.7", "--require-complete")
        self.write("corpus/m0.py", "x = 1\n")
        report = self.check("", metric, *flags, SENSITIVE_TO=all_but("invariance", "line-ends"))
        self.assert_error(report, "require_complete")
        self.assertEqual(
            (report["complete"], support.findings(report)["line-ends"]["incomplete"]), (False, True)
        )


class Order(unittest.TestCase):
    def test_every_trial_is_kept_and_the_probes_that_seldom_find_anything_wait(self):
        probes = ["time-zone", "folder", "repeat"] * 5 + ["folder,time-zone"]
        trials = [Trial(None, (), None, Row(f"r{n}", probes=probe)) for n, probe in enumerate(probes)]
        ordered = revealing_first(trials)
        self.assertCountEqual(ordered, trials)
        names = [trial.row.probes for trial in ordered]
        self.assertEqual((names[:3], names.index("time-zone")), (["repeat", "folder,time-zone", "folder"], 7))


class Faults(CorpusCase):
    def shell(self, line, **env):
        command = support.command(
            "verify.sh", "--only=robustness", "--metric-cmd", BYTES, "--corpus-dir", self.corpus
        )
        env = support.environment(TMPDIR=self.dir, **env)
        done = subprocess.run(["bash", "-c", line, "-", *command], env=env, capture_output=True, text=True)
        self.assertNotIn("Traceback", done.stderr)
        self.assertEqual((done.returncode, os.listdir(self.dir)), (2, ["corpus"]), done)
        return done

    def test_with_no_room_at_the_start_or_later_the_json_says_so(self):
        for blocks in (0, 1, 64):
            report = json.loads(self.shell(f'ulimit -f {blocks}; "$@"', REPORT_FORMAT="json").stdout)
            self.assertEqual((report["verdict"], report["complete"]), ("ERROR", False))
            self.assertIn("TMPDIR", report["error"])

    def test_a_judge_that_fails_still_leaves_a_report_on_stdout(self):
        real = shutil.which("awk")
        wrapper = self.write(
            "corpus/bin/awk", f'#!/bin/sh\ncase "$*" in *verdicts*) exit 2;; esac\nexec {real} "$@"', True
        )
        done = self.shell(f'PATH={wrapper.parent}:$PATH "$@"', SENSITIVE_TO=ONLY_EMPTY, CORPUS_GLOB="*.py")
        self.assertRegex(done.stdout.splitlines()[-1], "^RESULT: ERROR")

    def test_an_unwritable_stdout_is_an_error(self):
        for redirection in (">&-", "1</dev/null"):
            self.assertIn(
                "cannot write to stdout", self.shell(f'"$@" {redirection}', SENSITIVE_TO=ONLY_EMPTY).stderr
            )


class Platforms(unittest.TestCase):
    def test_a_python_without_poll_runs_a_command(self):
        program = (
            "import select; del select.poll\nfrom helpers.runner.process import call\n"
            "print(call(['echo', '7'], 9).stdout)"
        )
        self.assertEqual(
            subprocess.check_output([sys.executable, "-BSc", program], cwd=support.SCRIPTS).split(), [b"7"]
        )
