"""Settings: their rank, their files, and what a bad one is told."""

import json
import os
import shutil
import subprocess

import support
from helpers.base.errors import HarnessError
from helpers.inputs.settings.resolve import resolve
from helpers.inputs.settings.table import SCRIPTS, SETTINGS, flag_of


class Resolving(support.ScratchCase):
    def settings(self, *flags, config=None, **env):
        if config is not None:
            content = json.dumps(config) if isinstance(config, dict) else config
            env["HARNESS_CONFIG"] = str(self.write("conf/config.json", content))
        return resolve(flags, env)["settings"]

    def refusal(self, *flags, **options):
        with self.assertRaises(HarnessError) as caught:
            self.settings(*flags, **options)
        return str(caught.exception)

    def test_a_flag_outranks_the_environment_which_outranks_the_file(self):
        config = {"sample_size": 1, "sample_seed": 1, "metric_timeout": 1}
        got = self.settings("--sample-size=3", config=config, SAMPLE_SIZE="2", SAMPLE_SEED="2")
        self.assertEqual((got["sample_size"], got["sample_seed"], got["metric_timeout"]), (3, 2, 1))

    def test_empty_and_null_are_not_set_but_zero_is(self):
        config = {"declared_min": 0, "declared_max": None, "sample_size": "", "_note": ["anything"]}
        got = self.settings(config=config, DECLARED_MIN="")
        self.assertEqual((got["declared_min"], got["declared_max"], got["sample_size"]), (0, None, 100))

    def test_a_relative_path_starts_at_the_file_that_holds_it(self):
        self.write("conf/code/a.py", "")
        self.assertEqual(
            self.settings(config={"corpus_dir": "code"})["corpus_dir"], str(self.dir / "conf/code")
        )

    def test_a_file_reads_the_same_however_it_was_saved(self):
        text = '{\r\n "corpus_glob": "é*.py",\r\n "sensitive_to": ["comments", "names"]\r\n}'
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"):
            got = self.settings(config=text.encode(encoding))
            self.assertEqual(
                (got["corpus_glob"], got["sensitive_to"]), ("é*.py", ["comments", "names"]), encoding
            )

    def test_switches_take_a_value_or_none(self):
        self.assertTrue(self.settings("--strict-mode", "--sample-size", "1")["strict_mode"])
        self.assertFalse(self.settings("--strict-mode", "off", STRICT_MODE="1")["strict_mode"])

    def test_only_the_bundled_metric_has_a_direction_by_default(self):
        self.assertEqual(self.settings()["metric_direction"], "minimize")
        self.assertIsNone(self.settings(METRIC_CMD="x")["metric_direction"])

    def test_a_repeated_list_adds_up(self):
        got = self.settings("--sensitive-to", "comments", "--sensitive-to=names,layout")
        self.assertEqual(got["sensitive_to"], ["comments", "names", "layout"])
        got = resolve(["--editable", "My src,*.{c,h}", "--editable", "b.py"], {}, "audit")["settings"]
        self.assertEqual(got["editable"], ["My src", "*.{c,h}", "b.py"])

    def test_the_goals_settings_are_never_variables(self):
        env = {"TARGET": "x86", "BASE": "b", "LOG": "debug", "GUARD": "g", "ACCEPT": "no-loss"}
        request = resolve([], env, "change")
        self.assertEqual((request["sources"], request["checks"]), ({"accept": "ACCEPT"}, ["change"]))
        self.assertEqual(request["settings"]["metric_timeout"], 900)

    def test_a_flag_that_does_not_apply_is_refused_unless_it_was_once_taken(self):
        self.assertIn("--measure is for check-evaluator.sh and", self.refusal("--measure", "x"))
        self.assertNotIn("measure", self.settings(config={"measure": "x"}))
        request = resolve(["--declared-min=0", "--only", "gaming,noise", "--skip=cheat-a"], {}, "audit")
        self.assertEqual((request["only"], request["skip"]), (["noise"], ["cheat-a"]))
        self.assertRegex("\n".join(request["notes"]), "--declared-min does not apply.*\n.*ignored: gaming")

    def test_each_refusal_names_its_cause(self):
        self.assertIn("line 3", self.refusal(config='{\n"sample_size": 1,\n"x" 2}'))
        self.assertIn("did you mean metric_cmd?", self.refusal(config={"metrc_cmd": "x"}))
        self.assertIn("set twice", self.refusal(config='{"sample_size": 1, "sample_size": 2}'))
        self.assertIn("one object", self.refusal(config="[]"))
        self.assertIn("did you mean --corpus-dir?", self.refusal("--corpus"))
        self.assertIn("needs a value", self.refusal("--metric-cmd", "--strict-mode"))
        self.assertIn("(from CORPUS_DIR): no such folder", self.refusal(CORPUS_DIR="/no/such"))
        self.assertIn("is above declared_max", self.refusal(DECLARED_MIN="2", DECLARED_MAX="1"))
        self.assertIn("did you mean gaming?", self.refusal("--only", "gamin"))
        self.assertIn("without the final ;", self.refusal(METRIC_CMD="echo 1;"))
        for key, value in [
            ("metric_timeout", "0"),
            ("declared_min", "nan"),
            ("declared_max", "1,5"),
            ("parallel_jobs", "1.5"),
            ("metric_tolerance", "-1%"),
            ("metric_extract", "regex:("),
            ("metric_exit_ok", "0,x"),
            ("predictive_min", "65"),
            ("strict_mode", "maybe"),
        ]:
            self.assertIn(f"{key} (from {key.upper()}): expected", self.refusal(**{key.upper(): value}))


class Scripts(support.ScratchCase):
    def test_every_script_has_help(self):
        for script in sorted(support.SCRIPTS.glob("*.*")):
            done = support.run(script.name, "--help", cwd=self.dir)
            self.assertEqual(done.returncode, 0, script)
            self.assertIn("usage", done.stdout.lower(), script)

    def test_help_lists_the_settings_that_apply_and_no_others(self):
        for command, script in SCRIPTS.items():
            if (support.SCRIPTS / script).exists():
                text = support.run(script, "--help").stdout
                self.assertEqual(
                    [key for key in SETTINGS if f"\n  {flag_of(key)} " in text],
                    [key for key in SETTINGS if command in SETTINGS[key].commands],
                )
                self.assertEqual("--only, --skip" in text, command != "run-metric")

    def test_an_error_is_json_if_json_was_asked_for_and_a_result_line_if_not(self):
        done = support.run("verify.sh", "--nonsense", "--report-format", "json")
        self.assertEqual((done.returncode, json.loads(done.stdout)["verdict"]), (2, "ERROR"))
        done = support.run("check-invariance.sh", "--nonsense")
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stdout.splitlines()[-1], "^RESULT: ERROR.*--nonsense")

    def test_a_config_file_that_was_not_read_is_pointed_out(self):
        self.write("config.json", '{"metric_cmd": "wc -l <"}')
        self.assertIn("--config config.json", support.run("check-validity.sh", cwd=self.dir).stdout)

    def test_a_missing_python_or_awk_gets_one_line(self):
        for missing in ("python3", "awk"):
            self.write(f"{missing}/{missing}", "#!/bin/sh\nexit 127\n", executable=True)
            path = f"{self.dir / missing}:{support.environment()['PATH']}"
            done = support.run("verify.sh", PATH=path)
            self.assertEqual((done.returncode, done.stderr), (2, ""))
            self.assertRegex(done.stdout, rf"\ARESULT: ERROR.*{missing} is missing.*\n\Z")

    def test_the_bundle_works_from_an_awkward_path_and_writes_nothing_there(self):
        home = self.dir / "-a b'c\"d $e;é&"
        shutil.copytree(support.SCRIPTS, home / "scripts", ignore=shutil.ignore_patterns("__pycache__"))
        before = sorted(home.rglob("*"))
        target = self.write("a.py", "x = 1\n\ny = 2\n")
        env = {name: value for name, value in support.environment().items() if not name.startswith("PYTHON")}
        for quote in ("", "'", '"'):
            metric = f"python3 {quote}{{SKILL}}/scripts/examples/metric_loc.py{quote}"
            command = [
                "bash",
                os.path.join(home, "scripts/run-metric.sh"),
                "--metric-cmd",
                metric,
                str(target),
            ]
            self.assertEqual(subprocess.run(command, env=env, capture_output=True).stdout, b"2\n", quote)
        command = ["bash", str(home / "scripts/check-validity.sh")]
        self.assertEqual(subprocess.run(command, env=env, capture_output=True).returncode, 0)
        self.assertEqual(sorted(home.rglob("*")), before)
