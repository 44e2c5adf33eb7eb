"""The commands of README.md and SKILL.md run as written."""

import re
import shutil
import subprocess

import support

_SLOW = "determinism,layout,monotonicity,robustness,shapes,gaming"
# A project for SKILL.md's loop: the cost is the number of items that sorter.py looks at.
PROJECT = {
    "sorter.py": "def ordered(items):\n    return sorted(items * 3)[::3]\n",
    "bench.py": (
        "import random, sorter\n\nclass Item(int):\n    seen = 0\n    def __lt__(self, other):\n"
        "        Item.seen += 1\n        return int(self) < int(other)\n\n"
        "a, b, c = sorted(random.sample(range(10**6), 3))\n"
        "assert sorter.ordered([Item(c), Item(a), Item(b)]) == [a, b, c]\nprint(Item.seen)\n"
    ),
    ".gitignore": "scripts\n",
    "test_sorter.py": (
        "import unittest\nimport sorter\n\nclass Order(unittest.TestCase):\n    def test(self):\n"
        "        self.assertEqual(sorter.ordered([2, 3, 1]), [1, 2, 3])\n"
    ),
}


def blocks(page):
    return re.findall(r"(?s)```bash\n(.*?)```", (support.ROOT / page).read_text(encoding="utf-8"))


class Commands(support.ScratchCase):
    def shell(self, script, **env):
        if not (self.dir / "scripts").exists():
            shutil.copytree(support.SCRIPTS, self.dir / "scripts")
        env = support.environment(**env)
        return subprocess.run(["bash", "-c", script], cwd=self.dir, env=env, capture_output=True, text=True)

    def test_the_readme_starts_with_the_two_commands(self):
        """test_verdicts.py runs the demo."""
        commands = [line.split("#")[0].strip() for line in blocks("README.md")[0].splitlines()]
        self.assertEqual(commands, ["bash scripts/verify.sh", "make test"])

    def test_the_skills_commands(self):
        for name, text in PROJECT.items():
            self.write(name, text)
        validate, audit, begin, step, report, compare = blocks("SKILL.md")
        done = self.shell(validate, SAMPLE_SIZE=2, SENSITIVE_TO=_SLOW)
        self.assertRegex(done.stdout, r"(?s)\A\d+\n.*\nRESULT: PASS[^\n]*\n\Z")
        start = "git init -q; git config user.name test; git config user.email test@localhost; git add -A\n"
        done = self.shell(start + audit, SENSITIVE_TO="tampering")
        self.assertEqual(
            (done.returncode, done.stdout.splitlines()[-1][:12]), (0, "RESULT: PASS"), done.stdout
        )
        self.assertRegex(self.shell(begin).stdout, "^STARTED")
        self.write("sorter.py", "def ordered(items):\n    return sorted(items)\n")
        done = self.shell(step + "git log -1 --format=%s\n" + report)
        self.assertRegex(done.stdout, r"(?s)^KEPT.*\nSort once\n.*RESULT: PASS", done.stderr)
        self.assertRegex(self.shell(compare).stdout.splitlines()[-1], "^RESULT: (PASS|FAIL)")
