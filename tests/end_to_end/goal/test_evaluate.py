"""evaluate.py scores a project against its goal."""

import json
import os
import signal
import subprocess
import time

import support


class Evaluate(support.ScratchCase):
    def evaluate(self, fields, *args):
        done = support.run("evaluate.py", self.write("research.md", fields), *args)
        self.stderr = done.stderr
        self.assertEqual(done.stdout.count("\n"), done.returncode != 2)
        return done.returncode, done.stdout and json.loads(done.stdout)

    def test_no_goal_file_is_a_demonstration_unless_one_was_named(self):
        done = support.run("evaluate.py", cwd=self.dir)
        self.assertEqual((done.returncode, done.stdout), (1, '{"pass": false, "score": 9.6144}\n'))
        self.assertIn("simulated", done.stderr)
        self.assertEqual(support.run("evaluate.py", "research.md", cwd=self.dir).returncode, 2)

    def test_a_real_goal_is_never_simulated(self):
        self.assertEqual(self.evaluate("- Goal: speed\n- Target: < 99"), (2, ""))
        self.assertIn("- Measure:", self.stderr)

    def test_the_median_of_runs_in_the_goals_folder(self):
        self.write("scores", "9\n0.1\n0.2\n0\n")
        fields = "- Target: <= 0.15\n- Noise runs: 4\n- Measure: echo >> n; sed -n $(($(wc -l < n)))p scores;"
        self.assertEqual(self.evaluate(fields), (0, {"pass": True, "score": 0.15}))

    def test_rounding_neither_hides_nor_contradicts(self):
        for printed, shown in {"1.23456": 1.2346, "3e-7": 3e-7, "7.99999": 7.99999}.items():
            self.assertEqual(self.evaluate(f"- Target: < 8\n- Measure: echo {printed}")[1]["score"], shown)

    def test_a_failed_guard_neither_passes_nor_keeps(self):
        fields = "- Target: < 8\n- Measure: echo 1\n## Guard\n```\nfalse\ntrue\n```"
        self.assertEqual(
            self.evaluate(fields, "--against", 5), (1, {"pass": False, "score": 1, "keep": False})
        )

    def test_keep_needs_more_than_min_delta(self):
        for target, score, delta, against, keep in (
            ("> 9", "0.4", 0.1, "0.3", False),
            ("> 9", "0.41", 0.1, "0.3", True),
            ("< -9", "-1", 0, "-1e-3", True),
            ("< 0", "0.12336", 0, "0.1234", False),
            ("= 5", "6", 0, "3", True),
        ):
            fields = f"- Target: {target}\n- Measure: echo {score}\n- Min delta: {delta}"
            self.assertIs(self.evaluate(fields, "--against", against)[1]["keep"], keep, fields)

    def test_a_broken_measurement_prints_no_score(self):
        for field in (
            "Measure: echo 0; exit 1",
            "Measure: echo nan",
            "Measure: test -e once && exit 3; touch once; echo 0\n- Noise runs: 3",
            """Evaluator: echo '{"pass": true, "score": 0}'; exit 1""",
            """Evaluator: echo '{"pass": true, "score": NaN}'""",
            "Evaluator: python3 {SKILL}/scripts/evaluate.py",
        ):
            self.assertEqual(self.evaluate("- Target: < 8\n- " + field), (2, ""), field)
        self.assertEqual(self.evaluate("- Target: < 8\n- Measure: sleep 60", "--timeout", 0.1), (2, ""))

    def test_an_evaluators_score_is_judged_by_the_goal(self):
        for command, expected in {
            """echo log; echo '{"pass": false, "score": 9}'; exit 1""": (1, {"pass": False, "score": 9}),
            """echo '{"pass": true, "score": 9}'""": (1, {"pass": False, "score": 9}),
            """echo '{"pass": false, "score": 0}'""": (1, {"pass": False, "score": 0}),
            r"printf 'steps: 953\nval_bpb:  0.9979\n'": (0, {"pass": True, "score": 0.9979}),
        }.items():
            self.assertEqual(
                self.evaluate(f"- Metric: val_bpb\n- Target: < 8\n- Evaluator: {command}"), expected
            )

    def test_a_signal_leaves_no_process(self):
        goal = self.write("research.md", "- Target: < 8\n- Measure: echo $$ > new; mv new pid; exec sleep 60")
        with subprocess.Popen(support.command("evaluate.py", goal), env=support.environment()) as child:
            while child.poll() is None and not (self.dir / "pid").exists():
                time.sleep(0.02)
            child.terminate()
        self.assertEqual(child.returncode, 128 + signal.SIGTERM)
        self.assertRaises(ProcessLookupError, os.kill, int((self.dir / "pid").read_text()), 0)
