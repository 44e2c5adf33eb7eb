"""A git repository to judge changes in, and a project whose measure counts steps, so that it is steady."""

import shutil
import subprocess
import unittest

import support

WORK = "def total(items, step):\n    return sum(step(x) for x in items for _ in items) // len(items)\n"
QUICK = "def total(items, step):\n    return sum(step(x) for x in items)\n"
SCORE = (
    "from work import total\nsteps = []\nfor size in (5, 6, 7, 8):\n"
    "    assert total(list(range(size)), lambda x: steps.append(x) or x) == "
    "sum(range(size))\nprint(len(steps))\n"
)
GOAL = "- Direction: minimize\n- Measure: python3 -S score.py\n- Allowed to modify: work.py\n"
# Findings are the lines that hold "bad", unless they or the tool's settings say otherwise.
LINT = "- Direction: minimize\n- Editable: src/\n- Measure: `test -e src/.ruff.toml && echo 0 || "
LINT += "cat src/*.py | grep -v noqa | awk '/bad/ { n++ } END { print n + 0 }'`\n"


@unittest.skipUnless(shutil.which("git"), "git is not installed")
class Repository(support.ScratchCase):
    variations = 0  # the recorded calls are still replayed
    only = ""  # the probes, where not all are wanted

    def git(self, *words):
        who = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
        return subprocess.check_output(["git", *who, *words], cwd=self.dir, text=True).strip()

    def lay(self, files):
        for name, text in files.items():
            (self.dir / name).unlink() if text is None else self.write(name, text)

    def commit(self, files):
        self.lay(files)
        self.git("init", "-q")
        self.git("add", "-A")
        self.git("commit", "-qm", "step")
        return self.git("rev-parse", "--short=7", "HEAD")

    def judged(self, files, *args):
        """The probes that did not pass, with their messages."""
        self.lay(files)
        args += (f"--only={self.only}",) * bool(self.only)
        self.report = support.report("check-change.sh", *args, cwd=self.dir, VARIATIONS=self.variations)
        self.assertEqual(self.report["keep"], self.report["exit"] == 0)
        found = support.findings(self.report).values()
        return {
            one["probe"]: f"{one['verdict']} {one['message']}"
            for one in found
            if one["verdict"] in ("FAIL", "WARN")
        }

    def message(self, probe):
        return support.findings(self.report)[probe]["message"]

    def said(self):
        return [one["message"] for one in support.findings(self.report).values()]

    def kept(self, files, probe, words, *args):
        """With no warning, and with these words in the probe's PASS."""
        self.assertEqual((self.judged(files, *args), self.report["exit"]), ({}, 0), self.report.get("error"))
        self.assertEqual(support.findings(self.report)[probe]["verdict"], "PASS", self.message(probe))
        self.assertRegex(self.message(probe), words)
        self.restore()

    def restore(self):
        self.git("reset", "-q", "--hard")
        self.git("clean", "-qfd")

    def reverted(self, files, probe, words, *args):
        found = self.judged(files, *args)
        self.assertEqual(self.report["exit"], 1, self.report.get("error") or self.said())
        self.assertRegex(found.get(probe, str(found)), f"^FAIL .*{words}")
        self.restore()
