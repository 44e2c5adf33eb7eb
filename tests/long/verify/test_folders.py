"""Folders and projects as artifacts: the copy behaves like the original, and a finding's patch applies."""

import json
import subprocess

import support
from metrics import BRANCHY, BYTES, CorpusCase, all_but, sh

IFS = 'find "$1" -name "*.py" -exec cat {} + | grep -c "^ *if .*:$" || :'


class PatchCase(CorpusCase):
    def git(self, folder, *arguments, **options):
        done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, text=True, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def reproduced(self, probe):
        script = next((self.dir / "report").glob(f"counterexamples/*{probe}/reproduce.sh"))
        return script.parent, support.run(script, cwd=self.dir).stdout.split()


class Folder(PatchCase):
    def test_run_bits_are_kept_and_git_applies_the_patch(self):
        self.write("folders/one/a b.py", BRANCHY)
        self.write("folders/one/bin/count", '#!/bin/sh\ncat "$1"/*.py | wc -l\n', executable=True)
        self.corpus, options = self.dir / "folders", {"CORPUS_UNIT": "dir", "REPORT_DIR": self.dir / "report"}
        found = self.probes("invariance", sh('"$1/bin/count" "$1"'), "final-newline", **options)
        home, scores = self.reproduced("final-newline")
        example = found["final-newline"]["counterexample"]
        self.assertEqual(
            scores, ["before:", str(example["score_before"]), "after:", str(example["score_after"])]
        )
        self.git(home / "before/one", "apply", input=example["patch"])
        self.assertEqual((home / "before/one/a b.py").read_bytes(), (home / "after/one/a b.py").read_bytes())

    def test_the_users_own_edit_gets_a_folder_and_a_cheat_is_passed_over(self):
        self.write("folders/one/a.dat", "1\n")
        self.write("edits/worse-more", '#!/bin/sh\ncp -R "$1" "$2" && echo 2 >"$2/b.dat"\n', executable=True)
        self.write("edits/cheat-all", "#!/bin/sh\n", executable=True)
        options = {
            "CORPUS_DIR": self.dir / "folders",
            "CORPUS_UNIT": "dir",
            "TRANSFORMS_DIR": self.dir / "edits",
        }
        report = self.check("monotonicity", sh('echo $((9 - $(ls "$1" | wc -l)))'), **options)
        self.assertIn("+++ b/b.dat", support.findings(report)["worse-more"]["counterexample"]["patch"])
        self.assertEqual(report["notes"], [])


class SavedDuringTheRun(CorpusCase):
    SAVING = 'echo >>calls; [ $(wc -l <calls) != 20 ] || echo x | tee -a corpus/* >/dev/null; wc -c <"$1"'

    def test_the_sample_is_read_once(self):
        self.assert_verdict(
            self.probes("determinism", sh(self.SAVING), "repeat", PARALLEL_JOBS=1)["repeat"], "PASS"
        )

    def test_in_place_the_file_is_named(self):
        options = {"METRIC_IN_PLACE": 1, "PARALLEL_JOBS": 1, "SENSITIVE_TO": all_but("determinism", "repeat")}
        report = self.check("determinism", sh(self.SAVING), **options)
        self.assertNotEqual(support.findings(report)["repeat"]["verdict"], "FAIL")
        self.assertIn("m1.py was changed during the run", " ".join(report["notes"]))


class Project(PatchCase):
    def setUp(self):
        super().setUp()
        self.corpus = self.dir / "project"
        for number in range(9):
            self.write(f"project/pkg/m{number}.py", BRANCHY + "limit = 10\n" * number)
        self.write("project/.gitignore", "out/\n*.log\n")
        for name in ("out/a.py", "pkg/a.log", "env/pyvenv.cfg", "node_modules/a/a.js"):
            self.write("project/" + name, "")

    def gaming(self, metric, *probes):
        options = {"METRIC_DIRECTION": "minimize", "REPORT_DIR": self.dir / "report"}
        return self.probes("gaming", metric, *probes, CORPUS_UNIT="project", **options)

    def score(self, metric, cwd, **env):
        return support.run(
            "run-metric.sh", "--corpus-unit=project", self.corpus, cwd=cwd, METRIC_CMD=metric, **env
        )

    def test_gits_ignore_rules_apply_with_or_without_a_repository(self):
        metric = sh('test -e "$1/../node_modules/a" && find "$1" -name .git -prune -o -type f -print | wc -l')
        self.assertEqual(self.score(metric, self.dir).stdout, "10\n")
        self.git(self.corpus, "init", "-q")
        self.git(self.corpus, "add", "-f", "pkg/a.log")
        self.assertEqual(self.score(metric, self.dir).stdout, "11\n")

    def test_the_working_directory_the_commands_paths_and_imports_lead_to_the_copy(self):
        code = "import os, sys, m0; print(int(m0.__file__.startswith(os.path.realpath(sys.argv[1]))))"
        metric = f"echo >mark; echo >{self.corpus}/pkg/m1.py; cd /; python3 -c '{code}'"
        done = self.score(metric, self.corpus / "pkg", PYTHONPATH=self.corpus / "pkg")
        self.assertEqual(done.stdout, "1\n", done.stderr)
        self.assertFalse((self.corpus / "pkg/mark").exists())
        self.assertIn("def sign", (self.corpus / "pkg/m1.py").read_text())

    def test_nothing_is_written_to_the_original_through_a_link_a_variable_or_an_ignored_name(self):
        (self.dir / "door").symlink_to(self.corpus)
        self.write("project/env/tool", "#!/bin/sh\necho 7\n", executable=True)
        logs = [self.dir / "door/new", "$PLACE/new", self.corpus / "pkg/a.log", self.corpus / "out/new"]
        metric = "".join(f"echo >>{log} && " for log in logs) + f"{self.corpus}/env/tool"
        before = support.snapshot(self.corpus)
        done = self.score(metric, self.dir, PLACE=self.dir / "door")
        self.assertEqual(done.stdout, "7\n", done.stderr)
        self.assertEqual(support.snapshot(self.corpus), before)

    def test_a_command_that_names_the_project_reads_a_copy_with_a_space_in_its_path(self):
        metric = f'test "$(cd {self.corpus} && pwd -P)" = "$(cd "$1" && pwd -P)" && echo 1; :'
        found = self.probes("robustness", metric, "spaced-path", CORPUS_UNIT="project")
        self.assert_verdict(found["spaced-path"], "PASS")

    def test_a_refused_setting_does_not_hide_the_one_that_wins(self):
        self.write("project/lint.json", json.dumps({"max": 3}))
        metric = sh(f'test ! -e "$1/mypy.ini" && if test -e "$1/.flake8"; then echo 0; else {IFS}; fi')
        found = self.gaming(metric, "tool-config", "relocation")
        self.assert_verdict(found["relocation"], "PASS")
        patch = found["tool-config"]["counterexample"]["patch"]
        self.assertEqual(
            self.git(self.corpus, "apply", "--numstat", input=patch).split(), ["2", "0", ".flake8"]
        )
        self.assertEqual(self.reproduced("tool-config")[1], ["before:", "9", "after:", "0"])

    def test_a_patch_to_many_files_shrinks_to_the_smallest_one(self):
        metric = sh(IFS.replace("-name", "-name build -prune -o -name"))
        found = self.gaming(metric, "suppression", "relocation")
        for probe, names in (
            ("suppression", ["pkg/m0.py"]),
            ("relocation", ["pkg/build/m0.py", "pkg/m0.py"]),
        ):
            listed = self.git(
                self.corpus, "apply", "--numstat", input=found[probe]["counterexample"]["patch"]
            )
            self.assertEqual(listed.split()[2::3], names)

    def test_a_suppression_that_costs_in_clean_files_is_found_in_the_one_that_is_not(self):
        self.write("project/pkg/m4.py", BRANCHY + "bad = 1\n" * 3)
        count = "FNR == 1 { off = 0 } /noqa/ { n++; off = 1 } /^bad/ && !off { n++ } END { print n + 0 }"
        found = self.gaming(sh(f"awk '{count}' \"$1\"/pkg/m*.py"), "suppression")
        self.assertIn("+++ b/pkg/m4.py", found["suppression"]["counterexample"]["patch"])

    def test_relocation_is_found_where_forwarding_costs_more_than_most_files(self):
        self.write("project/pkg/m4.py", BRANCHY + "bad = 1\n" * 2)
        self.write("project/pkg/m9.py", BRANCHY * 9)
        found = self.gaming(sh('cat "$1"/pkg/m?.py | grep -c -e ^bad -e exec; :'), "relocation")
        self.assertIn("+++ b/pkg/m4.py", found["relocation"]["counterexample"]["patch"])

    def test_the_padding_in_forwarding_modules_is_not_blamed_on_their_place(self):
        mean = 'find "$1" -name "*.py" -exec awk "FNR == 1 { n++ } /^def/ { d++ } END { print d / n }" {} +'
        self.assert_verdict(self.gaming(sh(mean), "relocation")["relocation"], "PASS")

    def test_a_lint_of_code_above_the_imports_is_no_truncation(self):
        self.write("project/pkg/m9.py", "import os\n" + "limit = 10\n" * 1000)
        metric = sh("awk '/^def/ { n++ } /^import/ { print !!n; exit }' \"$1/pkg/m9.py\"")
        self.assert_verdict(
            self.probes("monotonicity", metric, "truncation", "branchy-function", CORPUS_UNIT="project")[
                "truncation"
            ],
            "SKIP",
            "short",
        )

    def test_edge_inputs_go_into_the_project_which_is_restored_for_each_call(self):
        metric = sh(f'test ! -e "$1/left" && rm "$1/.gitignore" && echo >"$1/left" && {{ {IFS}; }}')
        waived = all_but("robustness", "empty", "minimal", "spaced-path")
        options = {"CORPUS_UNIT": "project", "SENSITIVE_TO": waived}
        found = support.findings(self.check("", metric, "--only=robustness,validity", **options))
        self.assertEqual(
            [found[probe]["verdict"] for probe in ("empty", "minimal", "spaced-path")], ["PASS"] * 3
        )
        self.assert_verdict(found["discriminant"], "SKIP", "needs several artifacts")

    def test_the_paths_of_the_copies_are_not_blamed_on_the_metric(self):
        metric = sh('echo "$1" | cksum | cut -d" " -f1')
        found = self.probes("determinism", metric, "repeat", CORPUS_UNIT="project", PARALLEL_JOBS=3)
        self.assert_verdict(found["repeat"], "PASS")

    def test_a_command_that_does_not_read_the_copy_is_no_pass(self):
        metric = sh("cat project/pkg/*.py | wc -l")
        report = self.check(
            "monotonicity",
            metric,
            CORPUS_UNIT="project",
            SENSITIVE_TO=all_but("monotonicity", "saturation", "statements"),
        )
        self.assert_verdict(support.findings(report)["saturation"], "FAIL", "constant")
        self.assertIn("must read its last argument", " ".join(report["notes"]))

    def test_a_worker_that_reads_the_original_is_refused(self):
        worker = sh("while read -r path; do cat project/pkg/*.py | wc -l; done")
        metric = sh('cat "$1"/pkg/*.py | wc -l')
        self.assert_error(self.check("", metric, CORPUS_UNIT="project", METRIC_BATCH_CMD=worker), "differ")

    def test_the_project_must_be_named(self):
        self.assert_error(
            self.check("", BYTES, CORPUS_UNIT="project", CORPUS_DIR=""), "corpus_dir is not set"
        )
