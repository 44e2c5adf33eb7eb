"""labels_from_git.py on a small history in which each file stands for one rule."""

import csv
import hashlib
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from datetime import datetime, timezone
from pathlib import Path

import support
from helpers.commands.history import fixes
from helpers.trees.git import Commit

NAMES = "fixed early late clean typo swept moved raced merged closed shifted".split()  # noqa: SIM905
LEFT_OUT = {"tests/test_a.py": "tests", "docs/conf.py": "docs", "lib/vendor/six.py": "vendored"}
ODD = '=a, "é".py'
POSITIVE = {"fixed.py", "moved.py", "raced.py", "closed.py", ODD}


def text(name, version=0):
    return "".join(f"{name!r}, {line}\n" for line in range(20)) + f"version = {version}\n"


def put(path, content):
    return f"M 100644 inline {path}\ndata {len(content.encode())}\n{content}\n"


def edit(path, origin=None, version=1):
    return put(path, text(origin or path, version))


def commit(day, message, *changes, branch="main", parents=""):
    seconds = int(datetime.fromisoformat(day).replace(hour=12, tzinfo=timezone.utc).timestamp())
    head = f"commit refs/heads/{branch}\ncommitter Test <test@example.invalid> {seconds} +0000\n"
    return f"{head}data {len(message)}\n{message}\n{parents}{''.join(changes)}\n"


HISTORY = [
    commit(
        "2018-01-01",
        "Start",
        *(edit(path, version=0) for path in [*(f"{name}.py" for name in NAMES), *LEFT_OUT, ODD, "README.md"]),
        "M 120000 inline link.py\ndata 8\nclean.py\n",
    ),
    commit("2018-06-01", "Fix a crash before the snapshot", edit("early.py")),
    "reset refs/tags/v1\nfrom refs/heads/main\n\n",
    commit("2019-02-01", "Fix a wrong total", edit("fixed.py"), edit(ODD), *map(edit, LEFT_OUT)),
    commit("2019-02-02", "Add a prefix to the debug fixtures", edit("clean.py")),
    commit("2019-02-03", "Fix a typo", edit("typo.py")),
    commit("2019-02-04", "Fix all imports", edit("swept.py"), *(edit(f"new{n}.py") for n in range(10))),
    commit("2019-02-05", "Round half up\n\nFixes #12", edit("closed.py")),
    commit(
        "2019-03-01", "Rename", "R moved.py src/moved.py\n", branch="side", parents="from refs/heads/main\n"
    ),
    commit("2019-03-02", "Rewrite", put("src/moved.py", "other = 1\n"), edit("merged.py"), branch="side"),
    commit("2019-03-03", "Fix an overflow", edit("raced.py"), branch="side"),
    commit("2019-03-04", "Fix the layout", "R shifted.py src/shifted.py\n"),
    commit("2019-03-05", "Move", "R raced.py src/raced.py\n"),
    commit(
        "2019-03-06",
        "Merge branch fix-overflow",
        *(
            "D moved.py\n",
            put("src/moved.py", "other = 1\n"),
            edit("merged.py"),
            edit("src/raced.py", "raced.py"),
        ),
        parents="merge refs/heads/side\n",
    ),
    commit("2019-04-01", "Fix a sign", put("src/moved.py", "other = -1\n")),
    commit("2019-04-02", "Reuse a name", put("shifted.py", "new = 1\n")),
    commit("2019-04-03", "Fix the new file", put("shifted.py", "new = 2\n")),
    commit("2021-01-01", "Fix a bug after the end", edit("late.py")),
]


def git(*arguments, feed=""):
    env = {name: value for name, value in support.environment().items() if not name.startswith("GIT_")}
    subprocess.run(
        ["git", *map(str, arguments)], input=feed.encode(), env=env, check=True, capture_output=True
    )


class Messages(unittest.TestCase):
    def kind(self, message):
        rules = fixes.Rules(None, re.compile(fixes.COSMETIC, re.IGNORECASE), 10, False, True)
        return fixes.kind_of(Commit("id", ["parent"], message, []), rules)

    def test_a_fix_is_known_by_the_issue_that_it_closes_or_by_a_squashed_part(self):
        for message in (
            "Round half up\n\nThe total was a cent short, and this fixes #7.",
            "Round half up (closes #5)",
            "Round half up\r\n\r\nCloses #5\r\n",
            "Round half up\n\nResolves: owner/name#5",
            "Round half up\n\nIt closes https://example.invalid/owner/name/issues/5",
            "Round half up, resolves PAY-12",
            "Round half up\n\nFixes 1234",
            "Totals (#40)\n\n* Add a helper\n\n* Fix the rounding of totals",
            "Totals (#40)\n\n- Stop a crash on empty carts",
            "Squashed commit of the following:\n\ncommit 12ab\nDate: today\n\n    Fix the rounding",
        ):
            self.assertEqual(self.kind(message), "fix", message)

    def test_prose_features_and_a_branchs_own_slips_are_no_fixes(self):
        for message in (
            "Add totals\n\nThis makes bugs easier to find, and we can\nfix them later. See #7.",
            "Close 3 files at exit",
            "Resolve UTF-8 names",
            "feat(cart): add totals\n\nCloses #5",
            "Add totals (#40)\n\n* fix typo\n\n* fix tests\n\n* fix",
        ):
            self.assertEqual(self.kind(message), "other", message)


@unittest.skipUnless(shutil.which("git"), "git is not installed")
class LabelsFromGit(support.ScratchCase):
    @classmethod
    def setUpClass(cls):
        cls.repo = Path(tempfile.mkdtemp(prefix="harness test-"))
        cls.addClassCleanup(shutil.rmtree, cls.repo)
        git("init", "--bare", cls.repo)
        git("-C", cls.repo, "symbolic-ref", "HEAD", "refs/heads/main")
        git("-C", cls.repo, "-c", "fastimport.unpackLimit=1000", "fast-import", feed="".join(HISTORY))

    def start(self, *flags, repo=None):
        return support.run("labels_from_git.py", repo or self.repo, "--output", self.dir / "out", *flags)

    def labels(self, *flags, window=("--at", "2019-01-01", "--until", "2020-01-01"), repo=None):
        shutil.rmtree(self.dir / "out", ignore_errors=True)
        self.done = self.start(*window, *flags, repo=repo)
        self.assertEqual(self.done.returncode, 0, self.done.stderr)
        with open(self.dir / "out/labels.csv", encoding="utf-8") as file:
            return {Path(row["path"]).as_posix(): row["outcome"] == "1" for row in csv.DictReader(file)}

    def positives(self, *flags, **options):
        return {path for path, outcome in self.labels(*flags, **options).items() if outcome}

    def test_the_snapshot_is_labelled_by_later_fixes_and_the_next_command_runs(self):
        def state():
            return {path: path.stat().st_mtime_ns for path in self.repo.rglob("*")}

        before = state()
        self.assertEqual(
            self.labels(), {path: path in POSITIVE for path in [ODD, *(f"{n}.py" for n in NAMES)]}
        )
        self.assertEqual(state(), before)
        self.assertEqual((self.dir / "out/fixed.py").read_text(), text("fixed.py"))
        self.assertRegex(self.done.stdout, r"(?s)5 of 12 files \(42%\).*too thin")
        _, script, *flags = shlex.split(self.done.stdout.splitlines()[-1])
        found = support.findings(support.report(script, *flags, METRIC_CMD="wc -c <"))
        self.assertEqual(found["predictive"]["tested"], 12)

    def test_each_rule_has_a_flag(self):
        for flags, difference in (
            (["--include-cosmetic"], {"typo.py"}),
            (["--max-files", "0"], {"swept.py"}),
            (["--include-merges"], {"merged.py"}),
            (["--cosmetic-pattern", "total|typo"], {"fixed.py", ODD}),
            (["--fix-pattern", "^add"], POSITIVE | {"clean.py"}),
            (["--no-renames"], {"moved.py", "shifted.py"}),
            *(([f"--include-{group}"], {path}) for path, group in LEFT_OUT.items()),
        ):
            with self.subTest(flags):
                self.assertEqual(self.positives(*flags) ^ POSITIVE, difference)

    def test_revisions_and_defaults_choose_the_window(self):
        self.assertEqual(self.positives(window=("--at", "v1")), POSITIVE | {"late.py"})
        self.assertEqual(self.positives(window=()), {"moved.py", "raced.py", "late.py"})

    def test_a_shallow_clone_is_warned_of(self):
        git("clone", "--depth=3", self.repo.as_uri(), self.dir / "shallow")
        self.assertEqual(self.positives(window=(), repo=self.dir / "shallow"), {"late.py"})
        self.assertIn("shallow", self.done.stdout)

    def test_a_clone_that_lacks_a_file_is_still_labelled(self):
        copy = shutil.copytree(self.repo, self.dir / "copy")
        blob = hashlib.sha1(b"blob 10\0other = 1\n").hexdigest()
        (copy / "objects" / blob[:2] / blob[2:]).unlink()
        self.assertEqual(self.positives(repo=copy), POSITIVE)
        self.assertIn("renames may be missed", self.done.stdout)

    def test_a_blobless_clone_is_refused_for_its_bias(self):
        allow = "git -c uploadpack.allowFilter=true upload-pack"
        git("clone", "--bare", "--filter=blob:none", "-u", allow, self.repo.as_uri(), self.dir / "blobless")
        done = self.start("--at", "v1", repo=self.dir / "blobless")
        self.assertEqual((done.returncode, (self.dir / "out").exists()), (2, False))
        self.assertRegex(done.stderr, "lacks 12 of the snapshot's 12 files.*biased.*without --filter")

    def test_bad_input_exits_2_and_writes_nothing(self):
        for flags, said in (
            (["--at", "last tuesday"], "neither a date"),
            (["--at", "2019-02-31"], "is no date"),
            (["--at", "2001-01-01"], "before the first commit, of 2018-01-01"),
            (["--at", "main", "--until", "v1"], "comes before --until"),
            (["--glob", "*.md"], "--include-docs"),
            (["--output", self.repo / "labels"], "inside git's own folder"),
        ):
            done = self.start(*flags)
            self.assertEqual((done.returncode, list(self.dir.iterdir())), (2, []))
            self.assertIn(said, done.stderr)

    def test_a_folder_with_files_is_not_overwritten(self):
        kept = self.write("out/labels.csv", "mine")
        done = self.start()
        self.assertEqual((done.returncode, kept.read_text()), (2, "mine"))
        self.assertIn("not an empty folder", done.stderr)
