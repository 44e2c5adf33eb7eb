"""gen_research_md.py, and the stand-alone evaluator that it writes."""

import json
import subprocess
import sys

import support
from helpers.inputs.goal.reader import read_goal


class Generator(support.ScratchCase):
    def generate(self, *args, code=0, **options):
        done = support.run("gen_research_md.py", *args, cwd=self.dir, **options)
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def goal(self):
        return read_goal(str(self.dir / "research.md"))

    def template(self, old="", new=""):
        text = (self.dir / "evaluate.py").read_text()
        self.assertIn(old, text)
        edited = self.write("edited.py", text.replace(old, new))
        done = subprocess.run([sys.executable, "-IS", edited], capture_output=True, text=True)
        return done.returncode, done.stdout and json.loads(done.stdout)

    def test_a_pattern_finds_the_baseline_and_is_kept(self):
        pattern = r"regex:took (\S+) s"
        flags = ("--goal", "g", "--metric", "m", "--target", "< 1", "--measure", "echo run 1 took 2.5 s")
        self.generate(*flags, "--extract", pattern)
        self.assertEqual((self.goal().extract, self.goal().baselines), (pattern, ("2.5",)))

    def test_the_default_file_is_read_by_both_other_tools(self):
        printed = self.generate(LC_ALL="C", PYTHONUTF8=0, PYTHONCOERCECLOCALE=0).stdout
        text = (self.dir / "research.md").read_text(encoding="utf-8")
        self.assertIn(str(self.dir / "research.md"), printed)
        self.assertIn(text, printed)
        self.assertRegex(text, r"\A# Research Goal\n\n\*\*Date\*\*: \d{4}-\d\d-\d\d\n\n## Goal\n")
        headings = [line[3:] for line in text.splitlines() if line.startswith("## ")]
        self.assertEqual(headings, ["Goal", "Metric", "Target", "Baseline", "Notes"])
        self.assertIn("≤ 8.0 ms", text)
        scored = support.run("evaluate.py", cwd=self.dir)
        self.assertEqual((scored.returncode, scored.stdout), (1, '{"pass": false, "score": 9.6144}\n'))
        self.assertIn("demonstration", scored.stderr)
        self.assertEqual(support.run("check_target.py", "--score", 8, cwd=self.dir).returncode, 0)

    def test_input_that_has_ended_gets_no_prompts(self):
        self.assertEqual(self.generate().stderr, "")

    def test_piped_answers_and_a_target_asked_again(self):
        self.generate("--notes", "- Guard: false", stdin="降低延迟\r\n\nquick\n> 95%\n80%\n")
        goal = self.goal()
        self.assertEqual((goal.goal, goal.target[:2], goal.baselines), ("降低延迟", (">", 95), ("80%",)))
        self.assertEqual(goal.guard, "")

    def test_an_unreadable_target_never_becomes_the_default(self):
        self.generate("--target", "8", code=2)
        self.generate(stdin="a\nb\nquick\n", code=2)
        self.generate("--direction", "minimize", stdin="a\nb\nquick\n10\n\n", code=2)
        self.assertEqual(list(self.dir.iterdir()), [])

    def test_existing_files_are_kept_unless_forced(self):
        mine = self.write("evaluate.py", "mine")
        self.assertIn("--force", self.generate("--evaluator", code=2).stderr)
        self.assertEqual([path.name for path in self.dir.iterdir()], ["evaluate.py"])
        self.generate("--evaluator", "--force")
        self.assertIn("TARGET_SCORE", mine.read_text())
        self.generate(code=2)

    def test_optional_fields_and_a_measured_baseline(self):
        self.write("sub/score", "12.5")
        flags = ["--measure", "cat `echo score`", "--guard", "true", "--noise-runs", 3, "--min-delta", "1e-3"]
        self.generate(*flags, "--editable", "a.py", "b c.py", "--output", "sub/research.md", "--evaluator")
        self.dir /= "sub"
        goal = self.goal()
        self.assertEqual((goal.baselines, goal.measure, goal.guard), (("12.5",), "cat `echo score`", "true"))
        self.assertEqual((goal.noise_runs, goal.min_delta, goal.editable), (3, 0.001, ("`a.py`, `b c.py`",)))
        self.assertEqual(self.template(), (1, {"pass": False, "score": 12.5}))

    def test_flags_that_settle_everything_leave_stdin_unread(self):
        self.generate("--goal=g", "--metric=m", "--target=<1", "--notes=n", "--measure=echo 3", stdin="9\n")
        self.assertEqual(self.goal().baselines, ("3",))

    def test_the_examples_answers_stay_out_of_a_real_goal(self):
        self.generate("--goal=g", "--metric=m", "--direction=maximize", "--holdout=./unseen.sh")
        goal = self.goal()
        self.assertEqual((str(goal.target), goal.baselines, goal.holdout), ("", (), "./unseen.sh"))
        self.assertNotIn("Standard library", (self.dir / "research.md").read_text())

    def test_a_broken_measure_writes_nothing(self):
        self.assertIn("not one finite number", self.generate("--measure", "echo fast", code=2).stderr)
        self.assertEqual(list(self.dir.iterdir()), [])

    def test_the_template_follows_its_edits(self):
        self.generate("--evaluator")
        self.assertEqual(self.template(), (1, {"pass": False, "score": 9.6144}))
        self.assertEqual(self.template("TARGET_SCORE = 8.0", "TARGET_SCORE = 10.0")[0], 0)
        self.assertEqual(self.template("HIGHER_IS_BETTER = False", "HIGHER_IS_BETTER = True")[0], 0)
        self.assertEqual(self.template("gauss(9.5, 1.0)", "gauss(7.0, 0.1)")[0], 0)

    def test_the_template_simulates_nothing_for_a_real_goal(self):
        self.generate("--evaluator", "--goal", "Raise recall", "--target", "> 0.9")
        self.assertEqual(self.template(), (2, ""))
        unwritten = "raise NotImplementedError"
        self.assertEqual(self.template(unwritten, "return 0.9  #")[0], 1)
        self.assertEqual(self.template(unwritten, "return 0.91  #")[0], 0)
