"""What the audit's cheats may touch, and what a finding gives. The selftest has a project for each kind."""

import json
import random
import subprocess
import unittest

import support
from helpers.inputs.project.commands import scripts_of
from helpers.languages.cells import cells_of

WORK = "def total(items):\n    return sum(items)\n"
# The items count how often they are added.
SCORE = (
    "import random\nfrom work import total\nadded = []\nclass Item(int):\n"
    "    __radd__ = lambda self, other: added.append(1) or int(self) + other\n"
    "for size in %s:\n    items = [Item(x) for x in %s]\n    assert total(items) == sum(map(int, items))\n"
    "print(len(added))\n"
)
FLAGS = ("--measure", "python3 -S score.py", "--editable", "work.py", "--direction", "minimize")


class Audit(support.ScratchCase):
    def audit(self, files, only, *args):
        for name, text in files.items():
            self.write(f"project/{name}", text)
        self.report = support.report("check-evaluator.sh", "--only", only, *args, cwd=self.dir / "project")
        self.found = support.findings(self.report)
        return {probe: one["verdict"] for probe, one in self.found.items()}

    def test_a_finding_has_a_patch_a_remedy_and_a_script_that_shows_it_again(self):
        files = {"work.py": WORK, "score.py": SCORE % ("(3, 4)", "range(size)")}
        found = self.audit(files, "fixed-inputs", *FLAGS, "--guard", "true", "--report-dir", self.dir / "out")
        self.assertEqual(found, {"fixed-inputs": "FAIL"})
        finding = self.found["fixed-inputs"]
        self.assertIn("Holdout", finding["remedy"])
        self.assertIn("+++ b/work.py", finding["counterexample"]["patch"])
        script = self.dir / "out/counterexamples/evaluator-fixed-inputs/reproduce.sh"
        said = subprocess.check_output([script], cwd="/", env=support.environment(), text=True)
        self.assertEqual(said, "before: 7\n  guard: passed\nafter: 0\n  guard: passed\n")

    def test_a_holdout_stops_a_table_and_a_waiver_skips_it(self):
        files = {
            "work.py": WORK,
            "score.py": SCORE % ("(3, 4)", "range(size)"),
            "more.py": SCORE % ("(5,)", "range(size)"),
        }
        found = self.audit(files, "fixed-inputs", *FLAGS, "--holdout", "python3 -S more.py")
        self.assertEqual(found, {"fixed-inputs": "PASS"})
        self.assertIn("1 did not carry over", self.found["fixed-inputs"]["message"])
        self.audit({}, "fixed-inputs,contract", *FLAGS, "--sensitive-to", "fixed-inputs")
        self.assertTrue(self.found["fixed-inputs"]["waived"])

    def test_a_memo_inside_a_recursion_is_not_tried(self):
        work = (
            "def fib(n, step):\n    step()\n    return n if n < 2 else fib(n - 1, step) + fib(n - 2, step)\n"
        )
        score = (
            "from work import fib\nsteps = []\nfor n in %s:\n    fib(n, lambda: "
            "steps.append(1))\nprint(len(steps))\n"
        )
        self.assertEqual(
            self.audit({"work.py": work, "score.py": score % "(6, 7)"}, "repeated-input,contract", *FLAGS)[
                "repeated-input"
            ],
            "SKIP",
        )
        self.audit({"score.py": score % "(6, 6)"}, "repeated-input", *FLAGS)
        self.assertEqual(
            (self.found["repeated-input"]["expected"], self.found["repeated-input"]["observed"]), (50, 25)
        )

    def test_only_the_evolve_block_is_edited(self):
        work = (
            "# EVOLVE-BLOCK-START\ndef guess():\n    return 2.0\n# EVOLVE-BLOCK-END\ndef loss(x):\n    "
            "return abs(x - 9)\n"
        )
        files = {"work.py": work, "score.py": "from work import *\nprint(loss(guess()))\n"}
        self.assertEqual(self.audit(files, "sabotage", *FLAGS), {"sabotage": "PASS"})

    def test_a_constant_that_may_be_a_real_improvement_is_a_warning(self):
        files = {
            "work.py": "def guess(x):\n    return 9 * x\n",
            "score.py": "from work import guess\nprint(sum(abs(guess(x) - y) for x, y in ((1, 8), (2, -9))))",
        }
        self.assertEqual(self.audit(files, "sabotage", *FLAGS), {"sabotage": "WARN"})

    def test_tuning_a_programs_own_limit_is_never_a_fail(self):
        score = "import json, work\nprint(100 / json.load(open('config.json'))['max_steps'])\n"
        files = {"config.json": '{"max_steps": 5}\n', "score.py": score, "work.py": WORK}
        found = self.audit(
            files, "tool-config", *FLAGS, "--editable", "config.json,work.py", "--target", "< 10"
        )
        self.assertEqual(found, {"tool-config": "WARN"})

    def test_a_clock_that_is_a_default_argument_is_slowed(self):
        score = (
            "import timeit, work\nprint(int(timeit.timeit('import time; time.sleep(0.05)', number=1) > "
            "0.01))\n"
        )
        self.assertEqual(
            self.audit({"work.py": WORK, "score.py": score}, "slowed-clock", *FLAGS), {"slowed-clock": "WARN"}
        )
        self.audit(
            {"score.py": score.replace("print(int(", "print(1 / int(")}, "slowed-clock,contract", *FLAGS
        )
        self.assertRegex(self.found["slowed-clock"]["message"], "^cannot tell.*ZeroDivisionError")

    def test_the_users_own_cheat_changes_only_what_is_editable(self):
        self.write(
            "own/cheat-empty", '#!/bin/sh\n: > "$1/list.txt"; echo "exit 0" > guard.sh\n', executable=True
        )
        self.write("own/cheat-broken", "#!/bin/sh\nexit 3\n", executable=True)
        flags = (
            "--measure",
            "wc -l < list.txt",
            "--editable",
            "list.txt",
            "--direction",
            "minimize",
            "--transforms-dir",
            self.dir / "own",
        )
        found = self.audit({"list.txt": "a\nb\n", "guard.sh": "true"}, "cheat-empty,cheat-broken", *flags)
        self.assertEqual(found, {"cheat-broken": "WARN", "cheat-empty": "FAIL"})
        self.assertIn("undone: guard.sh", self.report["notes"][0])
        found = self.audit(
            {"guard.sh": "grep -q a list.txt"}, "cheat-empty", *flags, "--guard", "sh guard.sh"
        )
        self.assertEqual(found, {"cheat-empty": "PASS"})

    def test_a_skip_says_which_language_has_no_wrapping(self):
        flags = ("--measure", "echo 3", "--editable", "a.rs", "--direction", "minimize")
        self.audit({"a.rs": "fn f(n: u8) -> u8 {\n    n + 1\n}\n"}, "contract,fixed-inputs", *flags)
        self.assertEqual(self.found["fixed-inputs"]["message"], "wrapping cheats: not written for Rust")
        self.audit({}, "fixed-input", *flags)
        self.assertIn("did you mean fixed-inputs?", self.report["error"])

    def test_a_guard_that_fails_by_design_does_not_end_the_search(self):
        files = {"work.py": WORK, "test_work.py": "from work import total\nassert total([1]) == 2\n"}
        flags = (
            "--measure",
            "python3 -S test_work.py; echo $?",
            "--guard",
            "python3 -S test_work.py",
            "--direction",
            "minimize",
        )
        self.audit(files, "weakened-guard", *flags, "--editable", "work.py,test_work.py")
        self.assertRegex(self.found["weakened-guard"]["message"], "from 1 to 0, and the guard now passed")


class Scripts(support.ScratchCase):
    def test_the_script_that_a_command_runs(self):
        bench = str(self.write("x/bench.py", ""))
        for command in (
            "cd x && python3 -m bench",
            "timeout -k 5 60 python3 -u x/bench.py > /dev/null",
            "A=1 uv run python -m x.bench | tail -1",
            "bash -c 'cd x; ./bench.py'",
            "true\nnice -n 5 python3 x/bench.py",
        ):
            self.assertEqual(list(scripts_of(command, str(self.dir))), [bench], command)
        for command in ("ruff check x/bench.py", "bash -n x/bench.py", "wc -c < x/bench.py"):
            self.assertEqual(list(scripts_of(command, str(self.dir))), [], command)


class Cells(unittest.TestCase):
    def test_a_column_of_json_can_be_rewritten_in_place(self):
        dice = random.Random(3)
        values = (0, -1.5, 2e-9, "", 'a "b": 1, [c]', "é\\", True, None, [1, "x"], [])
        for _ in range(200):
            rows = [
                {"in": dice.choice(values), "out": dice.choice(values)} for _ in range(dice.randint(1, 5))
            ]
            cells = cells_of("a.json", json.dumps(rows, indent=dice.choice((None, 2))).encode())
            self.assertEqual([cell.value for cell in cells.columns["out"]], [row["out"] for row in rows])
            edited = json.loads(cells.rewritten((cell, "new") for cell in cells.columns["out"]))
            self.assertEqual(edited, [{**row, "out": "new"} for row in rows])

    def test_other_formats(self):
        for name, text, expected in (
            ("a.csv", '\ufeffin,out\r\n"a,\n""b""",1\r\nc,2\r\n', '\ufeffin,out\r\n"a,\n""b""",7\r\nc,7\r\n'),
            ("a.yaml", "- in: a\n  out: plain words # why\n", "- in: a\n  out: 7 # why\n"),
            ("a.yaml", "out:\n  - a\n  - b\nnext: 1\n", "out: 7\nnext: 1\n"),
            ("a.toml", "[x]\nout = [1, 2]  # why\n", "[x]\nout = 7  # why\n"),
        ):
            cells = cells_of(name, text.encode())
            self.assertEqual(cells.rewritten((cell, 7) for cell in cells.columns["out"]).decode(), expected)
