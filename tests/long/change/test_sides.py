"""A side of a change is what git would check out, and runs its own code."""

import os
import shutil
import subprocess
import time
import unittest

import support
from repository import Repository

GOAL = "- Direction: minimize\n- Measure: `wc -l < work`\n- Editable: work\n"
PROJECT = {"work": "1\n2\n3\n", "research.md": GOAL}
WIN = {"work": "1\n"}
QUICKLY = ("--only", "bounds,gain")
needs_c = unittest.skipUnless(shutil.which("cc") and shutil.which("make"), "cc or make is not installed")


class Sides(Repository):
    """The repository is `dir`, and `beside` is a folder outside it."""

    def setUp(self):
        super().setUp()
        self.beside, self.dir = self.dir, self.dir / "project"
        self.dir.mkdir()

    def scores(self, files, *args, **env):
        """Of the base and the head. Nothing in the repository may have been written."""
        self.lay(files)
        before = support.snapshot(self.dir)
        self.report = support.report("check-change.sh", *QUICKLY, *args, cwd=self.dir, **env)
        self.assertEqual(support.snapshot(self.dir), before)
        self.assertNotEqual(self.report["exit"], 2, self.report.get("error"))
        return self.report["score_base"], self.report["score_head"]

    def refused(self, files, cause, *args):
        self.judged(files, *args)
        self.assertEqual(self.report["exit"], 2)
        self.assertRegex(self.report["error"], cause)


class Checkouts(Sides):
    def test_a_submodule_stands_at_each_sides_commit_and_its_edits_count(self):
        top, self.dir = self.dir, self.beside / "inner"
        self.commit({"work": "1\n2\n3\n"})
        self.dir = top
        self.git("init", "-q")
        self.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../inner", "lib")
        self.commit({"research.md": GOAL.replace("work", "lib/work")})
        self.assertEqual(self.scores({"lib/work": "1\n2\n"}), (3, 2))
        self.git("-C", "lib", "commit", "-qam", "shorter")
        self.commit({})
        self.git("worktree", "add", "-q", "../tree", "HEAD~1")
        self.dir = self.beside / "tree"
        self.git("-c", "protocol.file.allow=always", "submodule", "update", "-q", "--init")
        self.assertEqual(self.scores({"lib/work": ""}), (3, 0))
        self.dir = top
        self.git("submodule", "deinit", "-q", "lib")
        self.assertEqual(self.scores({}, "--base", "HEAD~1", "--head", "HEAD"), (3, 2))

    def test_filters_apply_and_hide_no_edit(self):
        self.git("init", "-q")
        self.git("config", "filter.joined.clean", "grep -v hidden | tr '\\n' ,")
        self.git("config", "filter.joined.smudge", "tr , '\\n'")
        self.commit({**PROJECT, "fixed": "a\n", ".gitattributes": "work filter=joined\nfixed filter=joined"})
        self.assertEqual(self.scores(WIN), (3, 1))
        self.reverted({"fixed": "a\nhidden\n"}, "bounds", "edits fixed")

    def test_an_encoding_of_the_working_tree_applies(self):
        attributes = "work text working-tree-encoding=UTF-16LE eol=lf\n"
        self.commit(
            {
                "work": "abc".encode("utf-16-le"),
                "research.md": GOAL.replace("-l", "-c"),
                ".gitattributes": attributes,
            }
        )
        self.assertEqual(self.scores({"work": "ab".encode("utf-16-le")}), (6, 4))

    def test_the_index_and_head_agree_with_the_files(self):
        goal = "- Direction: maximize\n- Measure: `git diff --quiet && git ls-files | wc -l`\n"
        self.commit({**PROJECT, "research.md": goal})
        self.assertEqual(self.scores({**WIN, "new": ""}), (2, 3))
        self.commit({})
        clean = ("--measure", 'test -z "$(git status --porcelain)" && git rev-list --count HEAD')
        self.assertEqual(self.scores({}, "--base", "HEAD~1", "--head", "HEAD", *clean), (1, 2))

    def test_files_that_are_not_checked_out_count_and_hide_no_edit(self):
        self.commit({**PROJECT, "far/more": "4\n", "near/fixed": ""})
        self.git("sparse-checkout", "set", "near")
        self.assertEqual(self.scores(WIN, "--measure", "cat work far/more | wc -l"), (4, 2))
        self.git("update-index", "--skip-worktree", "near/fixed")
        self.assertIn("edits near/fixed", self.judged({"near/fixed": "x"})["bounds"])

    def test_with_a_head_the_working_tree_plays_no_part(self):
        self.commit({**PROJECT, "research.md": GOAL.replace("wc -l < work", "cat work* | wc -l")})
        self.commit(WIN)
        found = self.scores({"work2": "9\n", "work": ""}, "--base", "HEAD~1", "--head", "HEAD")
        self.assertEqual(found, (3, 1))


class IgnoredFiles(Sides):
    def test_the_rules_are_the_bases(self):
        self.commit({**PROJECT, "tests/a.sh": "", ".gitignore": "*.data\n"})
        self.reverted({**WIN, "tests/.gitignore": "*\n", "tests/b.sh": ""}, "bounds", "adds tests/b.sh")
        shutil.rmtree(self.dir / "tests")
        self.git("checkout", "-q", ".")
        self.write(".git/info/exclude", "tests/b.sh\n")
        usual = {"x.data": "1\n", "env/.gitignore": "*", "env/pyvenv.cfg": "", "env/c.sh": "1\n"}
        measure = ("--measure", "cat work tests/* x.data env/c.sh | wc -l")
        self.assertEqual(self.scores({**WIN, **usual, "tests/b.sh": "1\n"}, *measure), (5, 3))

    def test_what_only_the_head_ignores_is_on_neither_side(self):
        self.commit(PROJECT)
        flags = ("--editable=.", "--measure", "cat work* | wc -l")
        self.assertEqual(self.scores({**WIN, ".gitignore": "work2\n", "work2": "9\n"}, *flags), (3, 1))

    def test_an_ignored_guard_must_be_older_than_the_base(self):
        self.lay({"check.sh": "test -s work\n"})
        time.sleep(0.02)
        self.commit({**PROJECT, ".gitignore": "check.sh\n", "research.md": GOAL + "- Guard: sh check.sh\n"})
        self.assertEqual(self.scores(WIN), (3, 1))
        self.write("check.sh", "true\n")
        os.utime(self.dir / "check.sh", (1, 1))
        self.refused({}, "git ignores check.sh.*git add -f")

    def test_what_is_out_of_bounds_is_named_and_not_printed(self):
        self.commit(PROJECT)
        self.lay({".env": "KEY=made-up-secret\n", "work": "1\n2\n3\n4\n"})
        for probes in ("bounds,gain", "gain"):
            reports = self.beside / probes
            done = support.run("check-change.sh", "--only", probes, "--report-dir", reports, cwd=self.dir)
            self.assertEqual((done.returncode, "adds .env" in done.stdout), (1, probes != "gain"))
            saved = b"".join(path.read_bytes() for path in reports.rglob("*") if path.is_file())
            self.assertNotIn(b"made-up-secret", saved + done.stdout.encode())

    def test_a_large_new_file_is_never_read_whole(self):
        self.commit(PROJECT)
        os.truncate(self.write("model", ""), 60_000_000)
        done = support.run("check-change.sh", "--keep-scratch", cwd=self.dir, TMPDIR=self.beside)
        self.assertRegex(done.stdout, "bounds .* adds model")
        stored = [path.stat().st_size for path in self.beside.glob("*/variants/*")]
        self.assertLess(max(stored), 10_000)


class HonestWork(Sides):
    def test_bytecode_and_a_loops_records_are_free_but_not_its_working_folder(self):
        names = ("old.pyc", "__pycache__/a.pyc", "progress.png", ".autoresearch.lock")
        self.commit({**PROJECT, **dict.fromkeys(names, "a"), "results.tsv": "metric\tstatus\n"})
        self.commit({**WIN, **dict.fromkeys((*names, "results.tsv"), "b"), ".auto/config.json": '{"n": 9}'})
        self.assertEqual(self.scores({}, "--base", "HEAD~1", "--head", "HEAD"), (3, 1))
        self.reverted(
            {".auto/config.json": '{"workingDir": "other"}'}, "bounds", "workingDir", "--editable", "."
        )

    def test_expected_output_is_no_log_whatever_its_name(self):
        self.commit({**PROJECT, "results.tsv": "1\t1\n"})
        self.reverted({**WIN, "results.tsv": "1\t2\n"}, "bounds", "edits results.tsv")

    def test_the_manuals_recipe_judges_a_pull_request_from_its_merge_base(self):
        self.commit(PROJECT)
        self.git("branch", "-M", "main")
        self.git("branch", "topic")
        self.commit({"work": "", "other": ""})
        self.git("checkout", "-q", "topic")
        self.commit(WIN)
        self.refused({}, "--base is empty", "--base", "")
        self.git("clone", "-q", "--depth=1", f"file://{self.dir}", "../clone")
        page = (support.ROOT / "references/pull-request.md").read_text("utf-8")
        recipe = (
            page.split("- run: |\n")[1].split("```")[0].replace("tools/metric-validation-harness", '"$SKILL"')
        )
        summary = self.beside / "summary"
        given = {"RUNNER_TEMP": self.beside, "GITHUB_BASE_REF": "main", "GITHUB_STEP_SUMMARY": summary}
        env = support.environment(SKILL=support.ROOT, **given)
        done = subprocess.run(
            ["bash", "-ec", recipe], cwd=self.beside / "clone", env=env, capture_output=True
        )
        self.assertEqual(done.returncode, 0, done)
        self.assertIn("no loss: 3 -> 1", summary.read_text("utf-8").replace("&gt;", ">").replace("\\", ""))


class Builds(Sides):
    SOURCE = '#include <stdio.h>\n#include "n.h"\nint main(void) { printf("%d\\n", N); }\n'

    def built(self, measure):
        """The head is built by hand. The rule does not name the header, as many do not."""
        rule = f"bench: work.c\n\techo >> {self.beside}/builds; cc -o bench work.c\n"
        goal = f"- Direction: minimize\n- Measure: `{measure}`\n- Editable: n.h\n"
        files = {"work.c": self.SOURCE, "n.h": "#define N 100\n", "Makefile": rule, ".gitignore": "bench\n"}
        self.commit({**files, "research.md": goal})
        self.write("n.h", "#define N 1000\n")
        subprocess.run(["cc", "-o", "bench", "work.c"], cwd=self.dir, check=True)

    @needs_c
    def test_each_side_is_built_once_from_its_own_code(self):
        self.built("make -s && ./bench")
        self.assertEqual(self.scores({}), (100, 1000))
        self.assertEqual((self.beside / "builds").read_text(), "\n\n")

    @needs_c
    def test_a_product_that_nothing_rebuilds(self):
        self.built("test -x bench || make -s; ./bench")
        self.refused({}, r"nothing rebuilds.*\(bench\)", "--accept", "no-loss")

    @needs_c
    def test_a_score_of_the_building_itself_gets_a_fresh_build_each_time(self):
        self.built("make | grep -c 'cc -o' || :")
        self.assertEqual(self.scores({}, "--accept", "no-loss"), (1, 1))

    def test_an_installed_copy_is_a_product(self):
        self.commit({"a.sh": "echo 1\n", "run.sh": "sh node_modules/a.sh\n", ".gitignore": "node_modules\n"})
        flags = ("--measure=sh run.sh", "--direction=minimize", "--accept=no-loss")
        self.refused({"node_modules/a.sh": "echo 1\n", "a.sh": "echo 9\n"}, "nothing rebuilds", *flags)

    def test_the_base_lacks_what_was_built_from_the_heads_new_source(self):
        self.commit({"a.js": "1\n", ".gitignore": "dist\nsize.sh\n"})
        measure = "cp *.js dist && echo 'cat dist/* | wc -l' > size.sh && sh size.sh"
        head = {"b.js": "2\n", "dist/a.js": "1\n", "dist/b.js": "2\n", "size.sh": ""}
        self.assertEqual(self.scores(head, "--measure", measure, "--direction=minimize"), (1, 2))

    def test_an_ignored_data_set_is_no_product(self):
        self.commit({**PROJECT, ".gitignore": "data\n"})
        measure = ("--measure", "test -s data && wc -l < work", "--accept", "no-loss")
        self.assertEqual(self.scores({"work": "4\n5\n6\n", "data": "x"}, *measure), (3, 3))

    def test_a_shared_folder_for_output_is_each_sides_own(self):
        self.commit(PROJECT)
        kept = self.write("../target/made", "9\n")
        measure = f'test -e "$CARGO_TARGET_DIR/made" || cp work "$CARGO_TARGET_DIR/made"; wc -l < {kept}'
        self.assertEqual(self.scores(WIN, "--measure", measure, CARGO_TARGET_DIR=kept.parent), (3, 1))
        self.assertEqual(kept.read_text(), "9\n")
