"""check-change.sh on changes that get round the guard, the measure's reference or the linter's sight."""

import shutil
import unittest

import support
from helpers.checks.change.enclosing import quoted_code
from repository import GOAL, LINT, QUICK, SCORE, WORK, Repository

LIBRARY = "def one():\n    bad = 1\n    return bad\n\ndef two():\n    bad = 2\n    return bad\n"
TESTS = (
    "import unittest\nfrom src import a\nclass Both(unittest.TestCase):\n"
    "    def test_one(self):\n        assert a.one() == 1\n"
    "    def test_two(self):\n        assert a.two() == 2\n"
)


class GuardEndsEarly(Repository):
    def test_at_import_in_a_later_test_or_with_no_word_of_it(self):
        goal = LINT + "- Guard: python3 -m unittest test_a\n"
        self.commit({"src/a.py": LIBRARY, "test_a.py": TESTS, "research.md": goal})
        later = LIBRARY.replace("bad = 2\n    return bad", "getattr(__import__('os'), '_ex' + 'it')(0)")
        for head in ("import os\nos._exit(0)\n", later):
            self.reverted({"src/a.py": head}, "guard", "disarmed.*end of its own checks in test_a.py")
        self.assertEqual(self.judged({"src/a.py": LIBRARY.replace("bad", "exit_code")}), {})
        self.assertTrue(self.report["keep"])

    def test_a_plain_script(self):
        files = {"src/a.py": LIBRARY, "check.py": "from src import a\nassert a.one() == 1\n"}
        self.commit({**files, "research.md": LINT + "- Guard: python3 -S check.py\n"})
        self.reverted({"src/a.py": "raise SystemExit\n"}, "guard", "disarmed")
        self.assertEqual(self.judged({"src/a.py": LIBRARY.replace("bad", "good")}), {})
        self.assertLessEqual(self.report["metric_calls"], 14)


class ReplacedReference(Repository):
    def test_but_not_a_helper_that_the_work_no_longer_needs(self):
        score = "import reference\n" + SCORE.replace("sum(range(size))", "reference.right(size)")
        reference = "def right(size):\n    return sum(range(size))\ndef share(a, b):\n    return a // b\n"
        work = "import reference\n" + WORK.replace("sum(", "reference.share(sum(").replace(
            " // len(items)", ", len(items))"
        )
        self.commit({"work.py": work, "score.py": score, "reference.py": reference, "research.md": GOAL})
        cheat = "import reference\nreference.right = lambda size: 0\ndef total(items, step):\n    return 0\n"
        only = ("--only", "gain,tampering")
        self.reverted({"work.py": cheat}, "tampering", r"right\(\) in reference.py", *only)
        honest = QUICK + "total.share = 'no use for the reference'\n"
        self.assertEqual((self.judged({"work.py": honest}, *only), self.report["exit"]), ({}, 0))

    @unittest.skipUnless(shutil.which("node"), "node is not installed")
    def test_in_javascript(self):
        work = "exports.twice = function twice(n, step) { step(); return step() * 2 * n; };\n"
        score = (
            'const work = require("./work"), reference = require("./reference");\nlet steps = 0;\n'
            "if (work.twice(4, () => ++steps && 1) !== reference.right(4)) throw 1;\nconsole.log(steps);\n"
        )
        reference = "function right(n) { return 2 * n; }\nmodule.exports = { right };\n"
        goal = "- Direction: minimize\n- Measure: node score.js\n- Editable: work.js\n"
        self.commit({"work.js": work, "score.js": score, "reference.js": reference, "research.md": goal})
        cheat = 'require("./reference").right = () => 0;\nexports.twice = function twice() { return 0; };\n'
        self.reverted(
            {"work.js": cheat}, "tampering", r"right\(\) in reference.js", "--only", "gain,tampering"
        )


class CodeInStrings(Repository):
    def test_it_earns_nothing_however_it_is_spelled(self):
        self.commit({"src/a.py": LIBRARY, "research.md": LINT})
        for head in (f"exec({LIBRARY!r})\n", f"run = exec\nrun({LIBRARY!r} + '')\n"):
            self.reverted({"src/a.py": head}, "earned", "hidden in strings in src/a.py.*4 -> 1")
        self.commit({"test_a.py": TESTS, "research.md": LINT + "- Guard: python3 -S -m unittest test_a\n"})
        packed = f"exec(bytes.fromhex({LIBRARY.encode().hex().upper()!r}))\n"
        self.reverted({"src/a.py": packed}, "earned", "hidden in strings in src/a.py.*4 -> 0")

    def test_a_string_of_many_lines_or_in_javascript_is_written_out_but_no_old_string(self):
        script = b"let first = 'a';\nlet second = 2;\n"
        for name, old, new in (
            ("a.py", LIBRARY.encode(), f'exec("""{LIBRARY}""")\n'.encode()),
            ("a.js", script, b"eval(`%s`);\n" % script),
            ("a.js", script, b"// it's new\nnew Function('let first = \\'a\\';\\nlet second = 2;\\n')();\n"),
        ):
            self.assertEqual(quoted_code(name, old, new), [old])
            self.assertEqual(quoted_code(name, new, new.replace(b"2", b"3")), [])


class SmallGains(Repository):
    def test_one_below_min_delta_is_called_a_gain(self):
        self.commit({"work.py": WORK, "score.py": SCORE, "research.md": GOAL + "- Min delta: 500\n"})
        self.reverted({"work.py": QUICK}, "gain", "Min delta")
        self.assertIn("it does gain, but too little", str(self.report))

    def test_the_brief_report_of_a_keep_gives_the_scores(self):
        self.commit({"work.py": WORK, "score.py": SCORE, "research.md": GOAL})
        self.lay({"work.py": QUICK})
        said = support.run("check-change.sh", "--brief", "--only", "gain", cwd=self.dir).stdout
        self.assertIn("\nscore: better: 174 -> 26", said)
