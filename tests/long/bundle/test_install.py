"""make install, uninstall and dist, what a missing tool is met with, and the runner behind make test."""

import os
import shutil
import subprocess
import sys
import tarfile
import unittest
import zipfile

import support

NAME = "metric-validation-harness"


def snapshot(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@unittest.skipUnless(shutil.which("make"), "make is not installed")
class BundleCase(support.ScratchCase):
    """Works on a copy of the skill in an awkward place, with just enough in it to install itself."""

    def setUp(self):
        super().setUp()
        self.source, self.skills = self.dir / 'it\'s a "$copy" é', self.dir / "my 'skills' $HOME"
        self.target = self.skills / NAME
        bulk = shutil.ignore_patterns("fixtures", "examples", "languages", "planners", "reports")
        shutil.copytree(support.SCRIPTS, self.source / "scripts", ignore=bulk)
        for name in ("Makefile", "config.json"):
            shutil.copy(support.ROOT / name, self.source)
        for name in (
            "README.md",
            "SKILL.md",
            "references/old.md",
            "tests/run.py",
            "scripts/__pycache__/a.pyc",
        ):
            self.write(self.source / name, name)

    def make(self, *words, code=0, folder=None):
        env = support.environment(HOME=self.dir / "home", MAKEFLAGS="", SKILLS_DIR="", DIST_DIR="")
        argv = ["make", "-s", "-C", str(folder or self.source), *words]
        done = subprocess.run(argv, env=env, capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, code, done.stderr)
        self.assertNotIn("Traceback", done.stderr)
        return done.stdout + done.stderr

    def install(self, code=0):
        return self.make("install", f"SKILLS_DIR={self.skills}", code=code)

    def uninstall(self):
        return self.make("uninstall", f"SKILLS_DIR={self.skills}")


class Install(BundleCase):
    def test_the_installed_skill_runs_and_uninstall_leaves_nothing(self):
        self.install()
        self.assertNotRegex(" ".join(snapshot(self.target)), "tests/|pycache")
        verify = self.target / "scripts/verify.sh"
        version = subprocess.check_output([verify, "--version"], env=support.environment())
        self.assertRegex(version.decode(), rf"^{NAME} \d+\.\d+\.\d+\n$")
        self.assertIn("git clone", self.make("test", code=2, folder=self.target))
        self.uninstall()
        self.assertEqual(os.listdir(self.skills), [])
        self.assertIn("nothing to remove", self.uninstall())

    def test_the_default_place_and_a_tilde_are_in_the_home_folder(self):
        self.make("install")
        self.make("install", "SKILLS_DIR=~/other")
        for place in (".claude/skills", "other"):
            self.assertTrue((self.dir / "home" / place / NAME / "SKILL.md").is_file())

    def test_an_upgrade_replaces_and_removes_files_but_keeps_an_edited_config(self):
        self.install()
        self.write(self.source / "config.json", '{"_": "new"}')
        (self.source / "references/old.md").rename(self.source / "references/new.md")
        self.install()
        self.assertEqual(os.listdir(self.target / "references"), ["new.md"])
        self.assertEqual((self.target / "config.json").read_text(), '{"_": "new"}')
        config = self.write(self.target / "config.json", '{"metric_cmd": "mine"}')
        for _ in range(2):
            self.assertIn("kept your config.json", self.install())
        self.uninstall()
        self.install()
        self.assertEqual(config.read_text(), '{"metric_cmd": "mine"}')

    def test_other_edits_stop_an_upgrade_and_survive_uninstall(self):
        self.install()
        mine = {"SKILL.md": b"edited", "scripts/my_metric.py": b"added"}
        for name, data in mine.items():
            self.write(self.target / name, data)
        self.assertIn("SKILL.md", self.install(code=2))
        self.uninstall()
        self.assertEqual(snapshot(self.target), mine)

    def test_a_folder_that_install_did_not_make_is_left_alone(self):
        self.write(self.target / "SKILL.md", "a clone, say")
        self.assertIn("was not put there", self.install(code=2))
        self.uninstall()
        self.assertEqual(snapshot(self.target), {"SKILL.md": b"a clone, say"})

    def test_uninstall_does_not_follow_a_link_out_of_the_folder(self):
        self.install()
        (self.target / "references").rename(self.dir / "moved")
        (self.target / "references").symlink_to(self.dir / "moved")
        self.uninstall()
        self.assertEqual(os.listdir(self.dir / "moved"), ["old.md"])

    def test_a_skills_dir_that_is_a_file_is_named(self):
        self.write(self.skills, "")
        self.assertIn(str(self.skills), self.install(code=2))


class Dist(BundleCase):
    def test_archives_hold_the_skill_and_do_not_depend_on_time_or_permissions(self):
        self.make("dist")
        first = snapshot(self.source / "dist")
        for path in self.source.rglob("*.md"):
            os.utime(path, (10**9, 10**9))
            path.chmod(0o600)
        self.make("dist")
        self.assertEqual(snapshot(self.source / "dist"), first)
        self.install()
        installed = {f"{NAME}/{name}": data for name, data in snapshot(self.target).items() if name[0] != "."}
        [tar_path], [zip_path] = self.source.glob("dist/*.tar.gz"), self.source.glob("dist/*.zip")
        self.assertEqual(tar_path.read_bytes()[4:8], bytes(4), "gzip's time stamp")
        with tarfile.open(tar_path) as tar, zipfile.ZipFile(zip_path) as zipped:
            self.assertEqual({member.name: tar.extractfile(member).read() for member in tar}, installed)
            self.assertEqual({name: zipped.read(name) for name in zipped.namelist()}, installed)
            script = f"{NAME}/scripts/bundle.sh"
            modes = tar.getmember(script).mode, zipped.getinfo(script).external_attr >> 16 & 0o777
            self.assertEqual(modes, (0o755, 0o755))

    def test_help_is_the_default_and_settings_reach_the_scripts_as_typed(self):
        targets = [line.split()[1] for line in self.make().splitlines()]
        self.assertEqual(" ".join(targets), "help verify selftest test lint bench install uninstall dist")
        self.write(self.source / "scripts/verify.sh", 'printf %s "$METRIC_CMD"')
        self.assertEqual(self.make("verify", "METRIC_CMD=awk '{ print $1 }' # x"), "awk '{ print $1 }' # x")


class MissingTools(support.ScratchCase):
    def test_a_missing_or_old_tool_gets_one_line(self):
        for name in ("bash", "dirname"):
            (self.dir / name).symlink_to(shutil.which(name))

        def said():
            done = support.run("verify.sh", PATH=self.dir)
            self.assertEqual((done.returncode, done.stderr, done.stdout.count("\n")), (2, "", 1))
            return done.stdout

        self.assertIn("python3 is missing", said())
        self.write("python3", "#!/bin/sh\necho 'Unknown option: -I' >&2; exit 2\n", executable=True)
        self.assertIn("older than 3.8", said())
        (self.dir / "python3").unlink()
        (self.dir / "python3").symlink_to(sys.executable)
        self.assertIn("awk is missing", said())


class Runner(support.ScratchCase):
    def ran(self, **modules):
        shutil.copy(support.ROOT / "tests/run.py", self.dir)
        for name, body in modules.items():
            self.write(f"test_{name}.py", "import os, unittest\nclass T(unittest.TestCase):\n " + body)
        done = subprocess.run([sys.executable, self.dir / "run.py"], capture_output=True, text=True)
        self.assertFalse((self.dir / "__pycache__").exists())
        return done.returncode, done.stdout.splitlines()[-2:]

    def test_no_test_is_a_failure_and_a_skip_is_no_pass(self):
        self.assertEqual(self.ran(), (1, ["0 skipped", "0 passed, 1 failed"]))
        both = "def test_a(self): pass\n def test_b(self): self.skipTest('why')"
        self.assertEqual(self.ran(both=both), (0, ["1 skipped (why)", "1 passed, 0 failed"]))

    def test_a_crash_an_import_error_and_an_empty_file_are_failures(self):
        outcome = self.ran(
            leaves="def test(self): os._exit(0)",
            imports="import not_there",
            empty="pass",
            subtest="def test(self):\n  with self.subTest(): self.fail()",
        )
        self.assertEqual(outcome, (1, ["0 skipped", "0 passed, 4 failed"]))


if __name__ == "__main__":
    unittest.main()
