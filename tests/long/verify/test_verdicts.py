"""What the checks conclude, beyond the one flawed example for each probe that the selftest holds."""

import ast
import shutil
import subprocess

import support
from metrics import BRANCHY, BYTES, CorpusCase, all_but, sh

NOISE = "od -An -N2 -tu2 /dev/urandom"


class Demo(support.ScratchCase):
    def test_it_passes_with_no_set_up_and_says_that_it_is_a_demo(self):
        done = support.run("verify.sh", cwd=self.dir)
        lines = done.stdout.splitlines()
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertIn("DEMO", lines[0])
        self.assertRegex(lines[-1], "^RESULT: PASS.*demo")
        self.assertEqual(sum(line.startswith("PASS") for line in lines), 7, done.stdout)
        self.assertEqual(list(self.dir.iterdir()), [])


class Blame(CorpusCase):
    def test_a_counterexample_is_small_parses_and_has_the_stated_scores(self):
        self.write("corpus/m0.py", "".join(f"def f{n}(a):\n    return a + {n}\n\n\n" for n in range(60)))
        found = self.probes("invariance", "wc -l <", "comments", CORPUS_GLOB="m0.py")["comments"]
        example = found["counterexample"]
        self.assert_verdict(found, "FAIL", "a comment moved the score")
        self.assertEqual(ast.dump(ast.parse(example["before"])), ast.dump(ast.parse(example["after"])))
        scores = [example[side].count("\n") for side in ("before", "after")]
        self.assertEqual([example["score_before"], example["score_after"]], scores)
        self.assertLessEqual(scores[0], 2)

    def test_a_common_fault_does_not_hide_a_rare_one(self):
        for number in range(12):
            self.write(f"corpus/n{number}.py", "x = 1\n" * 20)
        self.write("corpus/rare.py", "rare = 1\n" * 90)
        metric = sh('echo $(($(grep -c "#" "$1") + $(grep -c "^rare[^#]* $" "$1")))')
        found = self.probes("invariance", metric, "comments", "trailing-space")
        self.assertEqual(
            [found[probe]["verdict"] for probe in ("comments", "trailing-space")], ["FAIL", "FAIL"]
        )
        self.assertEqual(found["trailing-space"]["subject"], "rare.py")

    def test_noise_fails_the_repeat_probe_and_is_blamed_on_nothing_else(self):
        waived = all_but("invariance", "comments", "quotes") + ",time"
        report = self.check("", sh(NOISE), "--only=determinism,invariance", SENSITIVE_TO=waived)
        found = support.findings(report)
        self.assertEqual([probe for probe in found if found[probe]["verdict"] == "FAIL"], ["repeat"])
        self.assert_verdict(found["comments"], "WARN", "identical calls")

    def test_an_effect_that_stands_clear_of_the_noise_still_fails(self):
        metric = sh(f'echo $(($(wc -l <"$1") * 1000000 + $({NOISE})))')
        found = self.probes("invariance", metric, "comments", "quotes")
        self.assertEqual([found[probe]["verdict"] for probe in ("comments", "quotes")], ["FAIL", "WARN"])

    def test_last_digits_point_to_the_tolerance_which_then_allows_them(self):
        metric = sh('echo "0.3000000000000$PYTHONHASHSEED"')
        found = self.probes("determinism", metric, "hash-seed")["hash-seed"]
        self.assert_verdict(found, "FAIL", "last digits", "metric_tolerance")
        self.assertEqual(found["rule"], "det-control-floating-point-and-accumulation")
        for tolerance in ("1e-9", "1%"):
            self.assert_verdict(
                self.probes("determinism", metric, "hash-seed", METRIC_TOLERANCE=tolerance)["hash-seed"],
                "PASS",
            )

    def test_integers_beyond_a_double_are_compared_exactly(self):
        metric = sh(f'if [ "$TZ" = EAST-14 ]; then echo {2**53 + 1}; else echo {2**53}; fi')
        found = self.probes("determinism", metric, "time-zone")["time-zone"]
        self.assertEqual((found["verdict"], found["expected"], found["observed"]), ("FAIL", 2**53, 2**53 + 1))

    def test_a_metric_that_passes_over_tests_depends_on_the_path(self):
        metric = sh('case $1 in */vendor/* | */test_*.py) echo 0 ;; *) wc -c <"$1" ;; esac')
        found = self.probes("determinism", metric, "folder", "file-name", CORPUS_GLOB="m0.py")
        self.assert_verdict(found["folder"], "FAIL", "vendor/tests/")
        self.assert_verdict(found["file-name"], "FAIL", "like a test")

    def test_noise_that_the_first_repeats_miss_is_not_blamed_on_the_wait(self):
        """Plain repeats leave out the largest file. Here only that one is noisy."""
        self.write("corpus/m2.py", BRANCHY + "largest = 1\n" * 9)
        metric = sh(f'if grep -q largest "$1"; then {NOISE}; else echo 1; fi')
        found = self.probes("determinism", metric, "repeat", "time", "mtime")
        self.assertEqual([found[probe]["verdict"] for probe in ("repeat", "time")], ["FAIL", "SKIP"])

    def test_a_steady_score_is_repeated_enough_by_the_calls_that_try_other_circumstances(self):
        logged = sh(f'echo "$PYTHONHASHSEED" >>{self.dir}/seeds; wc -c <"$1"')
        report = self.check("determinism", logged)
        self.assert_verdict(support.findings(report)["repeat"], "PASS")
        self.assertGreaterEqual(len(set((self.dir / "seeds").read_text().split())), 16)
        self.assertIn(report["metric_calls"], range(44, 2 * 44))

    def test_a_flake_during_other_circumstances_is_blamed_on_repeat_alone(self):
        calls = self.dir / "calls"
        metric = sh(f"echo >>{calls}; echo $(($(wc -l <{calls}) % 25 == 0))")
        found = self.probes("determinism", metric, PARALLEL_JOBS=1)
        self.assertEqual([probe for probe in found if found[probe]["verdict"] == "FAIL"], ["repeat"])

    def test_a_command_that_cannot_start_elsewhere_skips_that_probe(self):
        self.write("count.sh", 'cat "$1"')
        for metric in ("f() { sh count.sh $1 >/dev/null && echo 1; }; f", sh('sh count.sh "$1" | wc -c')):
            found = self.probes("determinism", metric, "working-directory", "folder")
            self.assertEqual(
                [found[probe]["verdict"] for probe in ("working-directory", "folder")], ["SKIP", "PASS"]
            )

    def test_direction_decides_what_growth_may_do(self):
        for direction, verdict in (("minimize", "PASS"), ("maximize", "FAIL")):
            found = self.probes("monotonicity", BYTES, "statements", METRIC_DIRECTION=direction)
            self.assert_verdict(found["statements"], verdict)

    def test_a_median_that_no_single_function_moves_is_still_diluted(self):
        self.write("corpus/m0.py", BRANCHY * 9)
        median = sh('echo $((2 * $(grep -c "if x < 0" "$1") > $(grep -c "^def" "$1")))')
        found = self.probes("monotonicity", median, "tiny-function", CORPUS_GLOB="m0.py")
        self.assert_verdict(found["tiny-function"], "FAIL", "adding 10 tiny functions")

    def test_a_constant_is_saturated(self):
        found = self.probes("monotonicity", sh("echo 7"))
        self.assert_verdict(found["saturation"], "FAIL", "constant", "metric_in_place")
        self.assert_verdict(found["sensitivity"], "WARN")


class Reporting(CorpusCase):
    def test_strict_mode_fails_what_was_skipped_but_not_what_was_waived(self):
        report = self.check("", BYTES, "--only=gaming", "--strict-mode", SENSITIVE_TO="padding")
        found = support.findings(report)
        self.assertEqual(
            (report["exit"], found["hiding"]["verdict"], found["padding"]["verdict"]), (1, "FAIL", "SKIP")
        )

    def test_a_misspelt_waiver_is_an_error(self):
        self.assert_error(self.check("", BYTES, SENSITIVE_TO="coments"), "did you mean comments?")

    def test_text_stays_short_when_nearly_everything_fails(self):
        from helpers.base.probes import CHECKS, PROBES
        from helpers.reports.text import as_text

        example = {
            "before": "a\n" * 999,
            "after": ("\x1b[2J" * 99 + "\n") * 999,
            "score_before": 1,
            "score_after": 2,
        }
        usual = {
            "verdict": "FAIL",
            "message": "m" * 999,
            "subject": "s" * 999,
            "counterexample": example,
            "low": None,
            "remedy": "r" * 999,
            "cause": None,
            "incomplete": True,
            "applies": True,
        }
        checks = [
            {
                "name": check,
                "category": category,
                "verdict": "FAIL",
                "findings": [
                    {**usual, "probe": p.name, "rule": p.rule} for p in PROBES.values() if p.check == check
                ],
            }
            for check, category in CHECKS.items()
        ]
        report = {
            "verdict": "FAIL",
            "demo": False,
            "about": {"metric": "x" * 9999},
            "notes": ["n" * 9999] * 50,
        }
        text = as_text(
            {
                **report,
                "not_run": [],
                "tables": [],
                "out_of_time": True,
                "demo_metric": False,
                "environment": [],
                "next": "n" * 999,
                "checks": checks,
            }
        )
        self.assertLess(len(text), 8000)
        self.assertNotIn("\x1b", text)
        self.assertEqual([name for name in PROBES if name not in text], [])
        self.assertRegex(text.splitlines()[-1], "^RESULT: FAIL")

    def test_a_stage_that_dies_is_an_error_and_the_other_checks_still_run(self):
        shutil.copytree(support.SCRIPTS, self.dir / "scripts")
        self.write("scripts/helpers/checks/invariance.py", "import os\nos._exit(9)\n")
        env = support.environment(
            METRIC_CMD=BYTES, CORPUS_DIR=self.corpus, SENSITIVE_TO=all_but("robustness", "empty")
        )
        command = ["bash", str(self.dir / "scripts/verify.sh"), "--only", "invariance,robustness"]
        done = subprocess.run(command, env=env, capture_output=True, text=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn("PASS  robustness", done.stdout)
        self.assertRegex(done.stdout.splitlines()[-1], "^RESULT: ERROR.*invariance")
