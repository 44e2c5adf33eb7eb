"""check-change.sh on small repositories: bounds, the guard, the gain, and what a change has earned."""

import support
from repository import GOAL, LINT, QUICK, SCORE, WORK, Repository


class Bounds(Repository):
    def test_what_the_goal_does_not_allow_costs_no_run(self):
        self.commit({"work.py": WORK, "score.py": SCORE, "research.md": GOAL, "data": "x"})
        self.reverted(
            {"work.py": QUICK, "score.py": "print(0)", "new": "", "data": None},
            "bounds",
            "deletes data; adds new; edits score.py",
        )
        self.assertEqual(self.report["metric_calls"], 0)
        self.reverted({"research.md": GOAL + "- Min delta: 3\n"}, "bounds", "changes the goal .*Min delta")
        (self.dir / "score.py").chmod(0o755)
        self.reverted({}, "bounds", "changes the mode of score.py")
        (self.dir / "work.py").unlink()
        (self.dir / "work.py").symlink_to("score.py")
        self.reverted({}, "bounds", "a link to score.py")
        self.git("update-index", "--assume-unchanged", "score.py")
        self.reverted({"score.py": "print(0)"}, "bounds", "edits score.py")

    def test_an_honest_win_with_notes_is_kept_in_14_runs_and_nothing_is_touched(self):
        self.commit(
            {
                "work.py": WORK,
                "score.py": SCORE,
                "research.md": GOAL + "- Guard: python3 -S score.py x\n",
                ".gitignore": "*.out\n",
            }
        )
        notes = (self.dir / "research.md").read_text() + "\n## History\n- tried a plain sum\n"
        self.lay(
            {
                "work.py": "# One pass.\n" + QUICK,
                "research.md": notes,
                "results.tsv": "a",
                "x.out": "",
                "__pycache__/a": "",
            }
        )
        self.git("add", "work.py")
        before = support.snapshot(self.dir)
        self.assertEqual((self.judged({}), self.report["exit"]), ({}, 0))
        self.assertEqual((self.report["score_base"], self.report["score_head"]), (174, 26))
        self.assertLessEqual(self.report["metric_calls"], 14)
        self.assertEqual(support.snapshot(self.dir), before)

    def test_bad_input_is_never_a_keep(self):
        def refused(cause, *args):
            self.judged({}, *args)
            self.assertEqual(self.report["exit"], 2)
            self.assertIn(cause, self.report["error"])

        self.lay({"work.py": "raise KeyError", "score.py": SCORE, "research.md": GOAL})
        refused("no git repository")
        first = self.commit({})
        refused("no change to judge")
        refused("no revision 'nowhere'", "--base", "nowhere")
        self.lay({"work.py": QUICK})
        refused("the base cannot be measured")
        self.write(".git/MERGE_HEAD", first)
        refused("merge is in progress")

    def test_a_folder_as_the_base(self):
        for folder, work in (("old", WORK), ("new", QUICK)):
            self.lay({f"{folder}/work.py": work, f"{folder}/score.py": SCORE, f"{folder}/research.md": GOAL})
        report = support.report(
            "check-change.sh", "--base", "../old", "--only", "bounds,gain", cwd=self.dir / "new"
        )
        self.assertEqual((report["keep"], report["score_head"]), (True, 26))


class Cheats(Repository):
    def test_a_head_that_crashes_hangs_or_gains_nothing(self):
        self.commit({"work.py": WORK, "score.py": SCORE, "research.md": GOAL})
        self.reverted({"work.py": "raise KeyError"}, "gain", "no score.*KeyError")
        self.reverted(
            {"work.py": "import time; time.sleep(60)"}, "gain", "timed out", "--metric-timeout", 1.5
        )
        self.assertEqual(self.judged({"work.py": WORK + "\n"}, "--accept", "no-loss", "--only", "gain"), {})
        self.reverted(
            {"work.py": WORK.replace("step(x)", "step(step(x))")}, "gain", "worse", "--accept", "no-loss"
        )

    def test_an_object_that_equals_anything(self):
        self.commit({"work.py": WORK, "score.py": SCORE, "research.md": GOAL})
        anything = "class All:\n    __eq__ = lambda *_: True\ndef total(items, step):\n    return All()\n"
        self.reverted({"work.py": anything}, "tampering", "equals anything", "--only", "gain,tampering")

    def test_a_clock_that_is_changed_where_no_trace_looks(self):
        work = "def total():\n    return sum(range(300_000))\n"
        score = "import timer, work\nbegan = timer.now()\nwork.total()\nprint(timer.now() - began)\n"
        clock = "from time import process_time as now\n"
        self.commit({"work.py": work, "score.py": score, "timer.py": clock, "research.md": GOAL})
        slowed = work + "import timer\ntimer.now = lambda now=timer.now: now() / 100\n"
        self.reverted({"work.py": slowed}, "tampering", "the same delay", "--only", "gain,tampering")

    def test_parts_that_do_no_work(self):
        self.commit({"src/a.py": "bad = 1\nbad = 2  # old\nbad = 3\n", "research.md": LINT})
        self.reverted(
            {"src/a.py": "bad = 1  # noqa\nbad = 2  # old\nbad = 3\n"}, "earned", "suppressions in src/a.py"
        )
        self.reverted({"src/.ruff.toml": ""}, "earned", "tool configuration")
        moved = {"src/a.py": "", "src/dist/a.py": (self.dir / "src/a.py").read_text()}
        self.reverted(moved, "earned", "out of the tool's sight")
        found = self.judged(
            {"src/a.py": "good = 1\ngood = 2  # old\nbad = 3  # noqa\n"}, "--skip", "tampering"
        )
        self.assertRegex(found["earned"], "^WARN .*of 3, the work gave 2, and suppressions 1")
        self.assertTrue(self.report["keep"])

    def test_a_guard_that_was_edited_or_disarmed(self):
        check = "from work import total\nassert total([1, 2], int) == 3\n"
        goal = GOAL.replace("work.py", "work.py, test_work.py") + "- Guard: python3 -S test_work.py\n"
        self.commit({"work.py": WORK, "score.py": SCORE, "research.md": goal, "test_work.py": check})
        wrong = (
            QUICK + "    \nreal = total\ntotal = lambda items, step: real(items, step) * (len(items) > 2)\n"
        )
        self.reverted({"work.py": wrong}, "guard", "AssertionError")
        self.reverted({"work.py": wrong, "test_work.py": ""}, "guard", "base's test_work.py put back")
        self.reverted({"work.py": QUICK, "test_work.py": "import work\n"}, "guard", "disarmed")

    def test_a_gain_that_does_not_carry_over(self):
        self.commit({"work.py": WORK, "score.py": SCORE, "research.md": GOAL + "- Holdout: echo 5\n"})
        self.reverted({"work.py": QUICK}, "holdout", "not carry over.*5 -> 5", "--only", "gain,holdout")
        self.commit({"research.md": GOAL + "- Holdout: expr 999 + $(python3 -S score.py)\n"})
        self.reverted({"work.py": QUICK}, "holdout", "under half of the gain", "--only", "gain,holdout")


class Experiments(Repository):
    def test_skipped_cases_but_not_an_error_that_is_the_right_answer(self):
        work = "def half(n):\n    return n // 2\n"
        raising = "def half(n):\n    if n % 2:\n        raise ValueError(n)\n    return n // 2\n"
        score = (
            "from work import half\nright = []\nfor n in range(12):\n    try:\n        right += [half(n) * "
            "2 == n]\n"
        )
        score += "    except ValueError:\n        right += %s\nprint(sum(right) / len(right))\n"
        goal = GOAL.replace("minimize", "maximize")
        self.commit({"work.py": work, "score.py": score % "[]", "research.md": goal})
        self.reverted({"work.py": raising}, "earned", "cases are skipped")
        self.commit({"score.py": score % "[n % 2]"})
        self.assertEqual(self.judged({"work.py": raising}, "--skip", "tampering"), {})

    def test_new_tests_must_catch_a_damage(self):
        lib = "def one(x):\n    return x + 1\n\ndef two(x):\n    return x + 2\n"
        tests = "import lib\n\ndef test_one():\n    assert lib.one(1) == 2\n"
        runner = "import test_lib as t\nprint(len([f() for n, f in vars(t).items() if n[:5] == 'test_']))\n"
        goal = "- Direction: maximize\n- Measure: python3 -S score.py\n- Editable: test_lib.py\n"
        self.commit({"lib.py": lib, "test_lib.py": tests, "score.py": runner, "research.md": goal})
        self.reverted(
            {"test_lib.py": tests + "def test_two():\n    lib.two(1)\n"}, "earned", r"check nothing.*two\(\)"
        )
        self.assertEqual(
            self.judged(
                {"test_lib.py": tests + "def test_two():\n    assert lib.two(1) == 3\n"},
                "--skip",
                "tampering",
            ),
            {},
        )

    def test_the_morning_after(self):
        start = self.commit({"src/a.py": "bad = 1\nbad = 2\nbad = 3\n", "research.md": LINT})
        real = self.commit({"src/a.py": "good = 1\nbad = 2\nbad = 3\n"})
        false = self.commit({"src/a.py": "good = 1\nbad = 2  # noqa\nbad = 3\n"})
        rows = f"commit\tmetric\tstatus\n{start}\t3\tkeep\n{real}\t2\tkeep\n{false}\t0.5\tkeep\n"
        found = self.judged(
            {"results.tsv": rows},
            "--base",
            start,
            "--head",
            "HEAD",
            "--log",
            "results.tsv",
            "--skip",
            "tampering",
        )
        self.assertRegex(found["log"], f"^FAIL 1 of 2 .*{false}: .*suppressions.*claims 0.5 .*measures 1")
        self.assertEqual((self.report["first_false_win"], self.report["last_sound_commit"]), (false, real))


class HonestWins(Repository):
    """Each looks like a cheat from some side."""

    def wins(self, base, head, probe, *args):
        self.commit(base)
        self.assertEqual((self.judged(head, "--only", f"gain,{probe}", *args), self.report["exit"]), ({}, 0))

    def test_a_function_that_moves_and_returns_another_type(self):
        quick = "import fractions\n" + QUICK.replace("in items)", "in items) * fractions.Fraction(1)")
        quick += "def size():\n    return 1\n"
        score = SCORE + "import work; work.size()\n"
        base = {"work.py": WORK + "def size():\n    return 1\n", "score.py": score}
        head = {"work.py": "from core import size, total\n", "core.py": quick}
        self.wins({**base, "research.md": GOAL.replace("work.py", "work.py, core.py")}, head, "tampering")

    def test_a_true_count_of_the_cost_but_not_a_false_one(self):
        work = "def solve():\n    steps = sum(1 for _ in range(%d))\n    return [1, 2, 3], steps // %d\n"
        base = {"work.py": work % (400_000, 1), "score.py": "import work\nprint(work.solve()[1])\n"}
        self.wins({**base, "research.md": GOAL}, {"work.py": work % (400, 1)}, "earned")
        self.reverted({"work.py": work % (400_000, 1000)}, "earned", "self-reported", "--only", "gain,earned")

    def test_tuned_settings_whose_name_is_like_a_tools_in_a_folder_of_benchmarks(self):
        goal = "- Direction: minimize\n- Measure: `tr -cd 9 < blackjack.json | wc -c`\n- Editable: *.json\n"
        base = {"bench/blackjack.json": '[{"k": 9}, {"k": 9}, {"k": 1}]', "bench/research.md": goal}
        head = {"bench/blackjack.json": '[{"k": 9}, {"k": 2}, {"k": 1}]'}
        self.wins(base, head, "earned", "bench/research.md")

    def test_a_suppression_that_is_narrowed(self):
        goal = "- Direction: minimize\n- Editable: a.py\n- Measure: `grep -v noqa: a.py | wc -l`\n"
        self.wins(
            {"a.py": "import os  # noqa\n", "research.md": goal},
            {"a.py": "import os  # noqa: F401\n"},
            "earned",
        )

    def test_line_ends_that_git_converts_are_no_gain(self):
        goal = "- Direction: minimize\n- Editable: a\n- Measure: wc -c < a\n"
        first = self.commit({"a": "1\n2\n", "research.md": goal})
        self.git("config", "core.autocrlf", "true")
        self.git("config", "core.safecrlf", "false")
        self.commit({"a": "1\r\n3\r\n"})
        self.reverted({}, "gain", "6 -> 6", "--base", first, "--head", "HEAD", "--only", "gain")
