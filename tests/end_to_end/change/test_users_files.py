"""Nothing that a project reaches is written, and nothing that it ignores is edited or quoted."""

import os
import shutil
import time
import unittest

import support

GOAL = "- Direction: minimize\n- Editable: src\n- Measure: `%s`\n"


class UsersFiles(support.ScratchCase):
    def setUp(self):
        super().setUp()
        self.project = self.write("project/src/a.py", "if 1:\n    pass\n").parent.parent

    def audit(self, measure, *args):
        self.write("project/research.md", GOAL % measure)
        return support.report("check-evaluator.sh", "--only", "contract", *args, cwd=self.project)

    def test_linked_data_is_copied_or_refused_or_vouched_for(self):
        best = self.write("disk/best", "mine")
        (self.project / "out").symlink_to(best.parent)
        self.assertEqual(self.audit("echo 1 | tee out/best")["exit"], 0)
        self.assertEqual(best.read_text(), "mine")
        os.truncate(self.write("disk/huge", ""), 3 * 10**9)
        self.assertRegex(self.audit("echo 1")["error"], "mostly for .*disk; .*shared_paths")
        self.assertEqual(self.audit("wc -c < out/best", "--shared-paths", "out")["exit"], 0)
        self.assertRegex(self.audit("echo 1", "--shared-paths", ".")["error"], "holds the project")

    def test_a_metric_writes_to_copies_of_installed_packages_and_of_its_output_folder(self):
        self.write("project/node_modules/tool", 'touch "$0.cache" "$BUILD_DIR/x" && echo 1\n')
        self.write("build/old", "")
        before = support.snapshot(self.dir)
        metric = f"sh {self.project}/node_modules/tool"
        done = support.run(
            "run-metric.sh",
            "--corpus-unit=project",
            self.project,
            METRIC_CMD=metric,
            BUILD_DIR=self.dir / "build",
        )
        self.assertEqual((done.stdout, support.snapshot(self.dir)), ("1\n", before), done.stderr)

    @unittest.skipUnless(shutil.which("git"), "git is not installed")
    def test_an_ignored_file_is_neither_edited_nor_quoted(self):
        secret = self.write("project/src/local.py", "KEY = 'made-up-secret'\n" + "if KEY:\n    pass\n" * 3)
        self.write("project/.gitignore", "local.py\n")
        count = "cat src/*.py | grep -v noqa | awk '/if/ { n++ } END { print n + 0 }'"
        self.write("project/research.md", GOAL % count)
        metric = ("--metric-cmd", f"test -s {secret} && {count}; :", "--metric-direction", "minimize")
        for script, *args in (
            ("check-evaluator.sh", "--only=suppression"),
            ("verify.sh", "--only=gaming", "--corpus-unit=project", "--corpus-dir=.", *metric),
        ):
            reports = self.dir / script
            done = support.run(script, *args, "--report-dir", reports, cwd=self.project)
            self.assertIn(done.returncode, (0, 1), done)
            saved = b"".join(path.read_bytes() for path in reports.rglob("*") if path.is_file())
            self.assertNotIn(b"KEY", saved + done.stdout.encode())

    @unittest.skipUnless(shutil.which("git"), "git is not installed")
    def test_an_ignored_file_is_in_a_corpus_only_if_all_are(self):
        self.write("project/src/local.py", "KEY = 1\n")
        for rule, corpus in (("local.py", "1 Python file "), ("*.py", "2 Python files ")):
            self.write("project/.gitignore", rule)
            done = support.run("verify.sh", "--corpus-dir=.", "--only=validity", cwd=self.project)
            self.assertIn(corpus, done.stdout)

    def test_the_budget_covers_the_reading_of_the_project(self):
        slow = self.write("bin/git", "#!/bin/sh\nexec sleep 30\n", executable=True)
        self.write("project/research.md", GOAL % "echo 1")
        began, path = time.time(), f"{slow.parent}{os.pathsep}{support.environment()['PATH']}"
        report = support.report("check-evaluator.sh", "--time-budget=1", cwd=self.project, PATH=path)
        self.assertRegex(report["error"], "time_budget ran out while the project was being copied")
        self.assertLess(time.time() - began, 10)
