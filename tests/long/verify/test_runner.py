"""The runner, against metrics that misbehave."""

import os
import pty
import signal
import subprocess
import time

import support
from metrics import BYTES, CorpusCase, all_but, sh


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return bool(state.strip()) and not state.strip().startswith("Z")


class OneCall(CorpusCase):
    def score(self, metric, path="corpus/m0.py", **env):
        return support.run("run-metric.sh", "--", path, cwd=self.dir, METRIC_CMD=metric, **env)

    def test_a_path_is_an_argument_whatever_it_holds(self):
        name = "-a b'c\"$(touch hit);é\n.py"
        self.write(name, "12345")
        self.assertEqual(self.score(BYTES, name).stdout, "5\n")
        self.assertFalse((self.dir / "hit").exists())

    def test_the_metric_has_the_users_folder_and_environment_and_no_input(self):
        self.write("weight", "3")
        metric = "N=4 " + sh('cat; echo "$(cat weight)$N$MINE${LC_CTYPE+0}${PYTHONHASHSEED+0}"')
        env = {k: v for k, v in support.environment(MINE=5, LANG="C").items() if k[:3] not in ("LC_", "PYT")}
        command = support.command("run-metric.sh", "--metric-cmd", metric, "weight")
        done = subprocess.run(command, cwd=self.dir, env=env, input=b"9", capture_output=True)
        self.assertEqual(done.stdout, b"345\n")

    def test_a_broken_adapter_is_explained(self):
        for metric, words in [
            (sh("echo first >&2; echo second >&2; exit 3"), ["code 3", "first", "second"]),
            ("wc -l", ["not one finite number", "metric_extract"]),
            (sh("echo 5; exit 1"), ["metric_exit_ok to 0,1"]),
            (sh("yes"), ["flooded"]),
            (sh("sleep 60"), ["timed out"]),
            (sh(r'printf "\033[2J"'), [r"\x1b"]),
        ]:
            done = self.score(metric, METRIC_TIMEOUT=1)
            self.assertEqual((done.returncode, done.stdout), (2, ""), metric)
            for word in words:
                self.assertIn(word, done.stderr)

    def test_an_evaluator_can_be_read_as_it_is(self):
        metric = sh("""echo '{"pass": false, "score": 0.25}'; exit 1""")
        self.assertIn("json:score", self.score(metric).stderr)
        self.assertEqual(
            self.score(metric, METRIC_EXTRACT="json:score", METRIC_EXIT_OK="0,1").stdout, "0.25\n"
        )


class Misbehaviour(CorpusCase):
    def test_a_command_that_never_gives_a_number_is_an_error(self):
        self.assert_error(self.check("", "no-such-metric"), "does not start", "no-such-metric")
        self.assert_error(self.check("", sh("echo nan")), "never gave a number", "nan", "metric_in_place")

    def test_a_metric_that_rewrites_its_input_fails_and_harms_nothing(self):
        before = {path: path.read_bytes() for path in self.corpus.iterdir()}
        metric = sh('echo 1; echo spoilt >"$1"')
        self.assert_verdict(
            self.probes("determinism", metric, "repeat", "read-only")["read-only"], "FAIL", "modified"
        )
        self.assert_error(self.check("robustness", metric, METRIC_IN_PLACE=1), "must not get the real files")
        self.assertEqual({path: path.read_bytes() for path in self.corpus.iterdir()}, before)

    def test_hangs_are_a_finding_and_only_a_few_are_waited_for(self):
        for number in range(12):
            self.write(f"corpus/hang{number}.py", "slow = 1\n" * 100)
        for number in range(10):
            self.write(f"corpus/quick{number}.py", "x = 1\n")
        metric = sh('if grep -q slow "$1"; then echo >>hangs; sleep 60; fi; echo 1')
        found = self.probes("robustness", metric, "corpus", METRIC_TIMEOUT=1, PARALLEL_JOBS=2)
        self.assert_verdict(found["corpus"], "FAIL", "timed out")
        self.assertLessEqual(len((self.dir / "hangs").read_text()), 4)

    def test_children_left_behind_are_a_finding_and_are_killed(self):
        found = self.probes("robustness", sh("sleep 60 & echo $! >>pids; echo 1"), "corpus", "leftovers")
        self.assert_verdict(found["leftovers"], "FAIL", "child processes")
        self.assertEqual([pid for pid in (self.dir / "pids").read_text().split() if is_running(pid)], [])

    def test_a_check_whose_helper_dies_is_an_error_and_the_next_one_runs(self):
        metric = 'echo >>calls; [ "$(wc -l <calls)" -ne 6 ] || kill -9 $PPID; ' + BYTES
        waived = all_but("determinism", "repeat") + "," + all_but("robustness", "empty")
        report = self.check("", metric, "--only=determinism,robustness", SENSITIVE_TO=waived, PARALLEL_JOBS=1)
        self.assertEqual((report["exit"], report["verdict"]), (2, "ERROR"))
        self.assert_verdict(support.findings(report)["empty"], "PASS")

    def test_a_disk_without_named_pipes_only_costs_time(self):
        fake = self.write("bin/mkfifo", "#!/bin/sh\nexit 1\n", executable=True)
        found = self.probes(
            "robustness", BYTES, "empty", PATH=f"{fake.parent}:{support.environment()['PATH']}"
        )
        self.assert_verdict(found["empty"], "PASS")

    def test_a_signal_leaves_no_process_and_no_scratch_file(self):
        # The first calls answer, so that the signal finds the run inside a check.
        metric = sh(
            "echo >>calls; if [ $(wc -l <calls) -gt 5 ]; then sleep 60 & echo $! >>pids; wait; fi; echo 1"
        )
        for number, to_group in ((signal.SIGTERM, False), (signal.SIGINT, True)):
            home = self.dir / str(number)
            (home / "tmp").mkdir(parents=True)
            env = support.environment(METRIC_CMD=metric, CORPUS_DIR=self.corpus, TMPDIR=home / "tmp")
            harness = subprocess.Popen(
                support.command("verify.sh"),
                cwd=home,
                env=env,
                start_new_session=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
            while not (home / "pids").exists() and harness.poll() is None:
                time.sleep(0.02)
            (os.killpg if to_group else os.kill)(harness.pid, number)
            self.assertEqual(harness.wait(30), 128 + number)
            self.assertEqual([pid for pid in (home / "pids").read_text().split() if is_running(pid)], [])
            self.assertEqual(list((home / "tmp").iterdir()), [])


class Workers(CorpusCase):
    def batch(self, body, **env):
        worker = sh(f"echo >>starts; n=0; while IFS= read -r p; do n=$((n + 1)); {body}; done")
        metric = sh('echo >>singles; wc -c <"$1"')
        for number in range(12):
            self.write(f"corpus/more{number}.py", "x = 1\n" * (number + 30))
        self.write(
            "labels.csv",
            "path,accepted\n"
            + "".join(f"corpus/{p.name},{p.stat().st_size}\n" for p in self.corpus.iterdir()),
        )
        return self.check(
            "validity", metric, METRIC_BATCH_CMD=worker, LABELS_CSV="labels.csv", PARALLEL_JOBS=1, **env
        )

    def assert_right_scores(self, report):
        convergent = support.findings(report)["convergent"]
        self.assertEqual(convergent["tested"], 15)
        self.assertAlmostEqual(convergent["observed"], 1.0)

    def test_a_worker_saves_the_processes(self):
        self.assert_right_scores(self.batch('wc -c <"$p"'))
        self.assertEqual([len((self.dir / name).read_text()) for name in ("starts", "singles")], [2, 4])

    def test_a_worker_that_disagrees_is_refused(self):
        self.assert_error(self.batch('wc -l <"$p"'), "metric_batch_cmd and metric_cmd differ")

    def test_no_score_lands_on_the_wrong_file(self):
        for fault in ("exit 1", "sleep 60", "echo 0; sleep 0.2"):
            report = self.batch(
                f'size=$(wc -c <"$p"); if [ $n = 6 ]; then {fault}; fi; echo $size', METRIC_TIMEOUT=1
            )
            self.assert_right_scores(report)
            self.assertIn("so metric_cmd was used", " ".join(report["notes"]), fault)


class StoppedCalls(support.ScratchCase):
    def test_their_cpu_time_tells_work_from_waiting(self):
        from helpers.runner import process

        busy, idle = (process.call(process.shell(line), 0.5) for line in ("while :; do :; done", "sleep 9"))
        self.assertEqual((busy.ended, idle.ended), ("timeout", "timeout"))
        self.assertGreater(busy.cpu, 2 * idle.cpu)


class Pace(CorpusCase):
    def test_a_budget_gives_a_whole_report_in_which_the_rest_is_skipped(self):
        report = self.check("", sh('sleep 0.3; wc -c <"$1"'), "--only=determinism,robustness", TIME_BUDGET=5)
        self.assertEqual([check["name"] for check in report["checks"]], ["determinism", "robustness"])
        skipped = [found for found in support.findings(report).values() if found["verdict"] == "SKIP"]
        self.assertTrue(any("time_budget" in found["message"] for found in skipped), report)
        self.assertTrue(report["out_of_time"])
        self.assertLess(report["metric_calls"], 17 * report["settings"]["parallel_jobs"])

    def test_findings_do_not_depend_on_the_number_of_jobs(self):
        one, eight = (
            self.probes("invariance", BYTES, "comments", "quotes", PARALLEL_JOBS=jobs) for jobs in (1, 8)
        )
        self.assertEqual(one["comments"]["verdict"], "FAIL")
        self.assertEqual(one, eight)

    def test_progress_and_colour_are_for_terminals_only(self):
        settings = {
            "METRIC_CMD": sh("sleep 0.06; echo 1"),
            "CORPUS_DIR": self.corpus,
            "SENSITIVE_TO": all_but("robustness", "modern-syntax"),
            "TERM": "xterm",
            "PARALLEL_JOBS": 2,
        }

        def on_terminal(**more):
            reader, writer = pty.openpty()
            env = support.environment(**settings, **more)
            child = subprocess.Popen(
                support.command("check-robustness.sh"), env=env, stdout=writer, stderr=writer
            )
            os.close(writer)
            shown = b""
            with open(reader, "rb", buffering=0) as terminal:
                try:
                    for chunk in iter(lambda: terminal.read(4096), b""):
                        shown += chunk
                except OSError:  # how Linux ends a terminal's input
                    pass
            child.wait()
            return shown

        shown = on_terminal(NO_COLOR="")
        self.assertIn(b"s left", shown)
        self.assertIn(b"\x1b[32mPASS", shown)
        self.assertNotIn(b"\x1b[32m", on_terminal(NO_COLOR=1))
        done = support.run("check-robustness.sh", **settings)
        self.assertNotIn("\x1b", done.stdout + done.stderr)


class Baseline(support.ScratchCase):
    def test_the_built_in_count_is_that_of_the_bundled_command(self):
        from examples.metric_loc import score
        from helpers.runner.calls import _lines_in

        for data in (b"", b"a\n \n\tb", b"\xef\xbb\xbf\r\na\r\n", "a\n\nb\n".encode("utf-16")):
            path = str(self.write("file", data))
            self.assertEqual(_lines_in(path), score(path), data)
