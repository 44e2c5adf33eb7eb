"""The selftest's table is complete, and the selftest notices each way in which a harness can go wrong."""

import os
import shutil
import signal
import subprocess
import time
import unittest

import support
from helpers.base.probes import PROBES, probes_of
from helpers.commands.selftest.choice import CASES

FLAWED = support.SCRIPTS / "examples" / "flawed"


class Table(unittest.TestCase):
    def test_every_probe_has_a_case_that_must_trip_it_for_a_stated_reason(self):
        for script, probes in (
            ("verify.sh", PROBES),
            ("check-evaluator.sh", probes_of("evaluator")),
            ("check-change.sh", probes_of("change")),
        ):
            alarms = [
                {**case.fails, **case.warns} for case in CASES if case.arguments("")[0].endswith(script)
            ]
            self.assertEqual({probe for alarm in alarms for probe in alarm if alarm[probe]}, set(probes))

    def test_every_cheat_has_a_mended_twin_and_every_evaluator_is_used(self):
        cheats = {name for name, probe in probes_of("evaluator").items() if probe.family}
        self.assertEqual(cheats - {probe for case in CASES for probe in case.clears}, set())
        folders = {f"evaluators/{path.name}" for path in (FLAWED.parent / "evaluators").iterdir()}
        self.assertEqual(folders - {case.example for case in CASES}, set())

    def test_names_are_unique(self):
        self.assertEqual(len({case.name for case in CASES}), len(CASES))

    def test_every_flawed_example_is_used_and_states_its_fault(self):
        used = {case.example.split()[0] for case in CASES if case.fails or case.warns}
        for path in filter(os.path.isfile, FLAWED.iterdir()):
            self.assertIn(f"flawed/{path.name}", used)
            self.assertIn("\n# Fault: ", path.read_text())


class Script(support.ScratchCase):
    def test_runs_the_named_cases_whatever_the_users_settings(self):
        config = self.write("config.json", "{not json")
        settings = {
            "HARNESS_CONFIG": config,
            "SENSITIVE_TO": "layout",
            "METRIC_TOLERANCE": 99,
            "STRICT_MODE": 1,
        }
        done = support.run("selftest.sh", "indent-depth", "floods", cwd=self.dir, TMPDIR=self.dir, **settings)
        self.assertEqual(done.stdout.splitlines()[2:], ["2 passed, 0 failed", "RESULT: PASS"], done.stdout)
        self.assertEqual((done.returncode, os.listdir(self.dir)), (0, ["config.json"]))

    def test_an_unknown_case_is_an_error(self):
        done = support.run("selftest.sh", "flods")
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stdout.splitlines()[-1], "^RESULT: ERROR")
        self.assertIn("did you mean floods?", done.stderr)

    def test_lists_its_cases(self):
        listed = [line.split()[0] for line in support.run("selftest.sh", "--list").stdout.splitlines()]
        self.assertEqual(listed[: len(CASES)], [case.name for case in CASES])

    def test_notices_a_miss_a_wrong_reason_a_false_alarm_and_an_error(self):
        scripts = self.dir / "scripts"
        shutil.copytree(support.SCRIPTS, scripts)
        self.write("config.json", "{not json")
        for name, body in {
            "mean_line_length.sh": "echo 1",
            "floods_output.sh": '[ -s "$1" ] && echo 1',
            "unquoted_path.sh": '[ -s "$1" ] && ls $1 >/dev/null && echo 1',
            "waits_for_content.sh": "no-such-command",
        }.items():
            self.write(f"scripts/examples/flawed/{name}", body)
        done = support.run(scripts / "selftest.sh", "divides-by-zero", "floods", "unquoted-path", "hangs")
        self.assertEqual(done.returncode, 1)
        for text in (
            "empty should FAIL, but gave PASS",
            'empty should mention "flooded"',
            "empty should raise no alarm, but gave FAIL",
            "ERROR: ",
            "0 passed, 4 failed\nRESULT: FAIL",
        ):
            self.assertIn(text, done.stdout)

    def test_an_interrupt_leaves_no_process_and_no_file(self):
        scratch = self.dir / "tmp"
        scratch.mkdir()
        command, env = support.command("selftest.sh", "hangs", "clock"), support.environment(TMPDIR=scratch)
        # A test runner in the background hands on an ignored INT, which bash could not trap.
        options = {
            "start_new_session": True,
            "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        }
        with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, **options) as selftest:
            while selftest.poll() is None and not any(
                folder.endswith("copies") for folder, _, _ in os.walk(scratch)
            ):
                time.sleep(0.02)
            os.killpg(selftest.pid, signal.SIGINT)
        self.assertEqual((selftest.returncode, os.listdir(scratch)), (130, []))
        self.assertNotIn(str(scratch), subprocess.check_output(["ps", "-Aww", "-o", "args"], text=True))


class KeepAlive(support.ScratchCase):
    def test_each_path_gets_one_line_and_fresh_variables(self):
        script = self.write(
            "metric.py",
            "import sys\nassert 'size' not in globals()\nsize = len(open(sys.argv[1]).read())\n"
            "print(size, end='\\n\\n')\nif size == 2:\n    sys.exit(1)\n",
        )
        paths = [self.write("a", "abc"), self.dir / "missing", self.write("b", "ab"), self.write("c d", "a")]
        done = support.run(
            "helpers/commands/selftest/keep_alive.py", script, stdin="".join(f"{p}\n" for p in paths)
        )
        self.assertEqual(done.stdout.splitlines(), ["3", "no score", "no score", "1"])
