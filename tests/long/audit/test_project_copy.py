"""The scratch copy of a project must not cause a verdict, and the original must stay as it is."""

import hashlib
import os
import shutil
import subprocess
import sys
import time
import unittest
from unittest import mock

import support
from helpers.base.errors import HarnessError
from helpers.trees import snapshots

UNCHANGED_CODE = "contract,baseline,baseline-guard"


class Copy(support.ScratchCase):
    def setUp(self):
        super().setUp()
        self.project = self.dir / "project"
        self.write("project/work.txt", "a\nb\n")

    def audit(self, fields, only=UNCHANGED_CODE, **env):
        """Each probe's verdict and message. Nothing outside the scratch folder may have changed."""
        self.write(self.project / "research.md", "- Direction: minimize\n" + fields)
        before = support.snapshot(self.dir)
        self.report = support.report("check-evaluator.sh", "--only", only, cwd=self.project, **env)
        self.assertEqual(support.snapshot(self.dir), before)
        return {
            probe: f"{one['verdict']} {one['message']}"
            for probe, one in support.findings(self.report).items()
        }

    @unittest.skipUnless(shutil.which("git"), "git is not installed")
    def test_a_worktree_has_a_repository_of_its_own(self):
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
        for words in ("init -q", "add .", "commit -qm start", "worktree add -q ../tree"):
            subprocess.run([*git, *words.split()], cwd=self.project, check=True)
        self.project = self.dir / "tree"
        guard = "git diff --quiet HEAD -- work.txt && git tag -f seen && git add -A"
        found = self.audit(
            f"- Measure: wc -l < work.txt\n- Guard: `{guard}`\n- Editable: work.txt",
            "baseline-guard,sabotage",
        )
        self.assertRegex(found["baseline-guard"], "^PASS")
        self.assertRegex(found["sabotage"], "^PASS .*\\([1-9] looked better but failed the guard")

    def installed(self, name, text):
        """A Python whose site folder holds what `pip install -e` leaves there."""
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", self.dir / "env"], check=True)
        [site] = (self.dir / "env").glob("lib/python*/site-packages")
        self.write("project/src/pkg/__init__.py", "def cost():\n    return len('abc')\n")
        self.write(site / name, text)
        return site

    def imported(self, flag=""):
        measure = f"{self.dir}/env/bin/python -B {flag} -c 'import pkg; print(pkg.cost())'"
        return self.audit(f"- Measure: `{measure}`\n- Editable: src/", "sabotage").get("sabotage")

    def test_an_install_by_path_imports_the_copy_or_stops_the_run(self):
        self.installed("__editable__.pkg.pth", f"{self.project}/src\n")
        self.assertRegex(self.imported(), r"^FAIL making cost\(\) return 0")
        self.imported("-I")
        self.assertEqual(self.report["exit"], 2)
        self.assertRegex(
            self.report["error"], "__editable__.pkg.pth makes Python import the project itself.*no -I"
        )

    def test_an_install_by_a_finder_imports_the_copy(self):
        site = self.installed("__editable__.pkg.pth", "import pkg_finder\n")
        finder = (
            "import sys, importlib.util\nclass Finder:\n    @classmethod\n"
            "    def find_spec(cls, name, path=None, target=None):\n        if name == 'pkg':\n"
            "            return importlib.util.spec_from_file_location(name, "
            f"'{self.project}/src/pkg/__init__.py')\n"
            "sys.meta_path.append(Finder)\n"
        )
        self.write(site / "pkg_finder.py", finder)
        self.assertRegex(self.imported(), r"^FAIL making cost\(\) return 0")

    def test_the_project_named_through_a_link_is_the_copy(self):
        (self.dir / "door").symlink_to(self.project)
        (self.dir / "above").symlink_to(self.dir)
        self.write("project/run.sh", f"echo >> {self.dir}/above/project/log; echo >> $PLACE/log; echo 2\n")
        found = self.audit(f"- Measure: `echo >> {self.dir}/door/log; sh run.sh`", PLACE=self.dir / "door")
        self.assertRegex(found["contract"], "^PASS")

    def test_linked_data_with_a_run_bit_is_copied(self):
        (self.project / "data").symlink_to(self.write("data", "1\n", executable=True))
        self.assertRegex(self.audit("- Measure: `echo 2 >> data; head -n 1 data`")["contract"], "^PASS")

    def test_a_checksum_of_a_file_that_names_the_project(self):
        data = self.write("project/paths", f"{self.project}/work.txt\n").read_bytes()
        self.write("project/sums", hashlib.sha256(data).hexdigest())
        check = "import hashlib as h; assert h.%s(open('paths', 'rb').read()).hexdigest() == %s"
        self.write("project/listed.py", check % ("sha256", "open('sums').read()"))
        self.write("project/unknown.py", check % ("blake2b", repr(hashlib.blake2b(data).hexdigest())))
        self.assertRegex(
            self.audit("- Measure: echo 2\n- Guard: python3 -S listed.py")["baseline-guard"], "^PASS"
        )
        found = self.audit("- Measure: echo 2\n- Guard: python3 -S unknown.py")
        self.assertRegex(found["baseline-guard"], "^WARN .* fails on our copy.*: paths")

    @unittest.skipUnless(shutil.which("make"), "make is not installed")
    def test_make_sees_each_edit_and_no_time_in_the_future(self):
        self.write("project/Makefile", "count: work.txt\n\twc -l < work.txt > count\n")
        self.write("project/count", "2\n")
        os.utime(self.project / "work.txt", (time.time() - 9,) * 2)
        measure = 'test -z "$(make -s 2>&1)" && cat count'
        found = self.audit(f"- Measure: `{measure}`\n- Editable: work.txt", "sabotage", MAKEFLAGS="")
        self.assertRegex(found["sabotage"], "^FAIL emptying the file .* from 2 to 0")

    def test_a_score_that_follows_the_length_of_the_path_names_our_copy(self):
        found = self.audit(f'- Measure: `printf %s "$PWD" | wc -c`\n- Baseline: {len(str(self.project))}')
        self.assertRegex(found["baseline"], "^WARN .*our scratch copy may be the cause")

    def test_a_huge_project_is_refused_before_it_is_copied(self):
        self.write("project/.venv/lib/big", "x" * 50_000)
        with mock.patch.object(snapshots, "MOST_BYTES", 40_000), self.assertRaisesRegex(
            HarnessError, "mostly for .venv; .*shared_paths"
        ):
            snapshots.Snapshot(str(self.project), str(self.dir / "copy"), str(self.dir / "run")).take()
        self.assertFalse((self.dir / "copy").exists())
