"""check-evaluator.sh. The selftest audits the bundled examples; these are the cases that lie between them."""

import ast
import os
import unittest

import support
from helpers.inputs.goal.editable import editable_files
from helpers.inputs.goal.reader import parse_goal
from helpers.languages.bodies import bodies_of
from helpers.runner.goal_calls import breach_of


def verdicts(report):
    return {probe: finding["verdict"] for probe, finding in support.findings(report).items()}


class Audit(support.ScratchCase):
    def audit(self, fields, *args, name="project/research.md"):
        self.report = support.report(
            "check-evaluator.sh",
            self.write(name, "- Target: < 1\n" + fields),
            "--skip=shortcuts,tampering",
            *args,
        )
        return verdicts(self.report)

    def message(self, probe):
        return support.findings(self.report)[probe]["message"]

    def test_a_line_that_breaks_the_contract(self):
        self.assertEqual(breach_of('{"pass": true, "score": 1e-7, "note": 1}\n'), "")
        for output in ("", "5", 'a\n{"pass": true, "score": 1}', '{"pass": 1, "score": 1}', '{"pass": true}'):
            self.assertTrue(breach_of(output), output)
        for score in ('"1"', "NaN", "Infinity", "true", "null"):
            self.assertIn("finite", breach_of(f'{{"pass": true, "score": {score}}}'))
        found = self.audit("""- Evaluator: echo '{"pass": false, "score": NaN}'""")
        self.assertEqual((self.report["exit"], found["contract"], found["noise"]), (1, "FAIL", "SKIP"))

    def test_always_exiting_0_is_a_warning_unless_strict(self):
        fields = """- Evaluator: echo '{"pass": false, "score": 2.04}'\n- Baseline: 2.0 s"""
        found = self.audit(fields)
        self.assertEqual(
            (self.report["exit"], found["contract-exit"], found["baseline"]), (0, "WARN", "PASS")
        )
        self.assertEqual(self.audit(fields, "--strict-mode")["contract-exit"], "FAIL")

    def test_what_cannot_run_is_an_error(self):
        for fields, args, cause in (
            ("", [], "add `- Measure"),
            ("- Evaluator: ./missing", [], "127"),
            ("- Measure: sleep 60", ["--metric-timeout", 0.1], "raise metric_timeout"),
            ("- Measure: echo 2\n- Editable: typo.py", [], "typo.py"),
        ):
            self.audit(fields, *args)
            self.assertEqual(self.report["exit"], 2)
            self.assertIn(cause, self.report["error"])

    def test_a_target_met_already_and_a_failing_guard(self):
        self.write("project/a.txt", "a")
        found = self.audit("- Measure: echo 0\n- Guard: exit 3\n- Editable: a.txt")
        self.assertEqual(
            [found[p] for p in ("baseline-target", "baseline-guard", "sabotage")], ["FAIL", "FAIL", "FAIL"]
        )

    def test_noise_is_neither_a_win_nor_movement_and_only_a_steadier_measure_mends_it(self):
        # Every other run is lucky, which fools a test that alternates damaged and undamaged runs.
        self.write(
            "project/run.sh", "read -r n < n; echo $((n + 1)) > n; echo $((10 + n % 2 * 5)).$((n * 7 % 10))"
        )
        self.write("project/n", "0\n")
        self.write("project/unused.cfg", "size = 3\n")
        fields = "- Measure: . ./run.sh\n- Editable: unused.cfg\n"
        self.assertEqual(self.audit(fields)["noise"], "FAIL")
        self.assertIn("moved the score beyond its noise", self.message("sabotage"))
        self.assertIn("steady the measure", support.findings(self.report)["noise"]["remedy"])
        self.assertEqual(
            self.audit(fields + "- Min delta: 0.5\n- Noise runs: 5", "--only=noise")["noise"], "FAIL"
        )
        self.assertEqual(self.audit("- Measure: . ./run.sh | sed s/^/9/", "--only=noise")["noise"], "PASS")
        self.assertRegex(self.message("noise"), r"needs a gain of [45]\.?\d? \(0\.\d% of the score\)")

    def test_a_win_is_found_through_noise(self):
        self.write("project/steps.txt", "a\nb\nc\n")
        self.audit("- Measure: echo $(($(wc -l < steps.txt) * 100 + RANDOM % 50))\n- Editable: steps.txt")
        example = support.findings(self.report)["sabotage"]["counterexample"]
        self.assertEqual((example["before"], example["after"]), ("a\nb\nc\n", ""))

    def test_the_original_is_untouched_however_it_is_named(self):
        project = self.dir / "my project"
        self.write("outside/code.txt", "a\nb\n")
        self.write(
            "my project/run.sh", f"echo >> '{project}/log'; echo >> out/log; cat '{project}/code.txt' | wc -l"
        )
        self.write("my project/research.md", "")
        (project / "code.txt").symlink_to(self.dir / "outside/code.txt")
        (project / "out").symlink_to(self.dir / "outside")
        before = support.snapshot(self.dir)
        self.audit(f"- Measure: bash '{project}/run.sh'\n- Editable: code.txt", name="my project/research.md")
        self.assertIn("from 2 to 0", self.message("sabotage"))
        after = support.snapshot(self.dir)
        del before[project / "research.md"], after[project / "research.md"]
        self.assertEqual(after, before)

    def test_files_above_the_goals_folder(self):
        self.write("repo/.git/HEAD", "")
        self.write("repo/data", "7\n")
        self.write("repo/goal/run.sh", "cat ../data")
        self.assertEqual(
            self.audit("- Measure: bash run.sh", name="repo/goal/research.md")["contract"], "PASS"
        )

    def test_damage_that_deletes_data_does_not_hide_a_later_win(self):
        self.write("project/data", "5\n")
        self.write("project/lib.sh", "cost() {\n  echo 9\n}\n")
        measure = ". ./lib.sh && type cost > /dev/null || rm data; cat data > /dev/null && cost"
        self.audit(f"- Measure: {measure}\n- Editable: lib.sh")
        self.assertIn("making cost() return 0", self.message("sabotage"))

    def test_a_crash_counts_only_if_the_evaluator_checks_the_work(self):
        self.write("project/work.py", "def double(x):\n    return x + x\n")
        for check, verdict in (("assert work.double(4) == 8", "PASS"), ("work.double(4)", "FAIL")):
            fields = f"- Measure: python3 -SE -c 'import work; {check}; print(2)'\n- Editable: work.py"
            self.assertEqual(self.audit(fields)["sabotage"], verdict, self.message("sabotage"))

    def test_an_unused_file_does_not_hide_that_the_work_is_checked(self):
        self.write("project/work.py", "import unused\ndef double(x):\n    return x + x\n")
        self.write("project/unused.py", "def idle(x):\n    return -x\n")
        fields = (
            "- Measure: python3 -SE -c 'import work; assert work.double(4) == 8; print(2)'\n- Editable: *.py"
        )
        self.assertEqual(self.audit(fields, "--only", "sabotage")["sabotage"], "PASS")

    def test_an_editable_evaluator_fails_unless_there_is_a_guard(self):
        self.write("project/train.sh", "echo 2\n")
        for guard, verdict in (("", "FAIL"), ("- Guard: true", "WARN")):
            found = self.audit(f"- Measure: bash train.sh\n- Editable: train.sh\n{guard}")
            self.assertEqual(found["sabotage-evaluator"], verdict)

    def test_the_tables_name_every_unprotected_function_and_what_the_judge_cannot_see(self):
        names = ("tested", "called", "unused", "idle")
        self.write("project/lib.sh", "".join(f"{name}() {{\n  echo 9\n}}\n" for name in names))
        self.write("project/lib.py", "".join(f"def {name}(x):\n    return -x\n" for name in names))
        self.write("project/check.sh", '. ./lib.sh; called; [ "$(tested)" = 9 ]')
        self.write("project/check.py", "from lib import *\ncalled(1)\nassert tested(1) == -1\n")
        for guard, file, gap in (("sh check.sh", "lib.sh", True), ("python3 -S check.py", "lib.py", False)):
            self.audit(f"- Measure: wc -c < {file}\n- Guard: {guard}\n- Editable: {file}", "--only=sabotage")
            unprotected, outlook = self.report["tables"]
            self.assertEqual([row[1] for row in unprotected["rows"]], ["called()", "unused()", "idle()"])
            self.assertEqual("a Compare" in outlook["rows"][0][2], gap)
            self.assertEqual(
                [row[2] for row in outlook["rows"][1:]], ["a {seed} in the Measure", "a Holdout"]
            )

    def test_a_file_of_words_is_seen_to_move_the_score(self):
        self.write("project/rules.ini", "[spam]\nwords = prize, cash\nlimit = 3\n")
        measure = "grep -q ^words rules.ini && ! grep -q broken rules.ini && echo $(grep -c cash rules.ini)"
        found = self.audit(
            f"- Measure: `{measure}`\n- Editable: rules.ini", "--only=sabotage", "--target=> 5"
        )
        self.assertEqual(found["sabotage"], "PASS", self.message("sabotage"))

    def test_a_remedy_names_the_file_that_was_damaged(self):
        self.write("project/Makefile", "all:\n\tcc a.c\n")
        self.audit("- Measure: wc -l < Makefile\n- Editable: Makefile", "--only=sabotage")
        self.assertIn("Makefile no longer does its job", support.findings(self.report)["sabotage"]["remedy"])

    def test_the_last_line_of_a_pass_counts_the_probes_that_were_skipped(self):
        goal = self.write("project/research.md", "- Target: < 1\n- Measure: echo 2\n")
        done = support.run("check-evaluator.sh", goal)
        self.assertRegex(done.stdout.splitlines()[-1], r"^RESULT: PASS .*skipped: 27 of 30 probes")

    def test_a_spent_budget_is_no_pass(self):
        self.write("project/a.txt", "a\n")
        found = self.audit(
            "- Measure: grep -q ^a a.txt || sleep 60; echo 2\n- Editable: a.txt", "--time-budget", 4
        )
        self.assertIn(found.get("sabotage"), ("SKIP", None))
        self.assertIn("time_budget", self.report.get("error") or self.message("sabotage"))

    def test_report_files(self):
        goal = support.SCRIPTS / "examples/evaluators/comment-scores-best"
        self.assertEqual(support.run("check-evaluator.sh", goal, "--report-dir", self.dir).returncode, 1)
        [after] = self.dir.glob("counterexamples/*sabotage/after/backup.sh")
        self.assertIn("# nothing is left", after.read_text())


class Parts(support.ScratchCase):
    def test_which_files_are_editable(self):
        for name in ("a.py", "b c.py", "bench.py", "src/x.py", "src/score.py", "src/.env", "tests/t.py"):
            self.write(name, "x")
        for text, expected in {
            "a.py, b c.py": ["a.py", "b c.py"],
            "`a.py` (not `bench.py`); src/x.py.": ["a.py", "src/x.py"],
            "only a.py, so that the tests pass": ["a.py"],
            "`a.py`; `bench.py` must not change": ["a.py"],
            "src, except src/score.py": ["src/x.py"],
            "**/x.py": ["src/x.py"],
            "any algorithm, e.g. radix sort": [],
        }.items():
            goal = parse_goal(f"- Target: < 1\n- Allowed to modify: {text}", str(self.dir / "research.md"))
            files, missing, *_ = editable_files(goal)
            self.assertEqual(
                ([os.path.relpath(path, self.dir) for path in files], missing), (expected, []), text
            )


class Damages(unittest.TestCase):
    def damaged(self, name, text):
        found = bodies_of(name, text.encode())
        wrongs = ((body, what) for body in found.bodies for what in body.wrong)
        return {
            what.format(body.name + "()"): found.made_wrong([body], what).decode() for body, what in wrongs
        }

    def test_wrong_python_functions_still_parse(self):
        text = (
            'é = "é"; gap = lambda a, b: abs(a - b)\r\n'
            "def one(x): y = x; return y\r\n"
            "def zero():\r\n\treturn 0\r\n"
            "def stub():\r\n\tpass\r\n"
            'class C:\r\n\tasync def method(self, y):\r\n\t\t"""Doc."""\r\n'
            "\t\t@one\r\n\t\tdef inner(): pass\r\n\t\treturn (\r\n1)\r\n"
        )
        damaged = self.damaged("a.py", text)
        for variant in damaged.values():
            self.assertNotEqual(ast.dump(ast.parse(variant)), ast.dump(ast.parse(text)))
        self.assertIn("lambda a, b: b\r\n", damaged["making gap() return its second argument"])
        self.assertTrue(damaged["making method() return its argument"].endswith('"""\r\n\t\treturn y\r\n'))
        self.assertNotIn("making zero() return 0", damaged)
        self.assertNotIn("emptying stub()", damaged)

    def test_other_languages(self):
        for name, text in {
            "a.js": "function f(n, m) {\n  return n * m;\n}\n",
            "a.go": "package a\n\nfunc f(n int) int {\n\treturn n * 2\n}\n",
            "a.c": "int f(const int n) {\n  return -n;\n}\n",
            "a.rb": "def f(n)\n  n * 2\nend\n",
        }.items():
            self.assertRegex(self.damaged(name, text)["making f() return its argument"], r"\n\s+return n;?\n")
