"""compare.sh, end to end. Line N of each artifact is the score of the metric `sed -n Np`."""

import json
import random
import subprocess
import unittest

import support
from helpers.base.errors import HarnessError
from helpers.commands.comparison.contenders import read_operand

SHARP, TURNED, NOISE, TWIN = (f"sed -n {line}p" for line in (1, 2, 3, 4))


class Comparison(support.ScratchCase):
    def label(self, header="path,outcome,other"):
        dice, lines = random.Random(0), [header]
        for index in range(30):
            outcome = index % 2
            sharp = dice.gauss(3 * outcome, 1)
            scores = [sharp, -sharp, index // 2, sharp + dice.gauss(0, 0.3)]
            size = index // 2 * 4 % 9
            self.write(f"corpus/{index}.dat", "".join(f"{score}\n" for score in scores + [0] * size))
            lines.append(f"corpus/{index}.dat,{outcome},{sharp + dice.gauss(0, 0.3)}")
        return self.write("labels.csv", "\n".join(lines))

    def compare(self, *arguments, **labels):
        return support.report("compare.sh", "--only", "validity", *arguments, LABELS_CSV=self.label(**labels))

    def test_a_clear_leader_is_recommended_under_its_own_direction(self):
        report = self.compare(NOISE, f"turned maximize: {TURNED}", "--report-dir", self.dir / "out")
        self.assertEqual((report["recommendation"], report["verdict"], report["exit"]), ("turned", "FAIL", 1))
        self.assertEqual(report["summary"], "Use turned: it predicts the outcome better than A.")
        self.assertEqual([pair["winner"] for pair in report["pairs"]], ["turned", None, "turned"])
        strongest = min(report["pairs"], key=lambda pair: pair["p"])
        self.assertAlmostEqual(strongest["p_corrected"] / strongest["p"], 3)
        self.assertTrue(all(metric["seconds_per_call"] > 0 for metric in report["metrics"]))
        self.assertEqual(json.loads((self.dir / "out/report.json").read_text())["pairs"], report["pairs"])

    def test_close_metrics_cannot_be_told_apart(self):
        done = support.run("compare.sh", SHARP, TWIN, "--only=validity", LABELS_CSV=self.label())
        self.assertIn("cannot be told apart", done.stdout)
        self.assertRegex(done.stdout, r"AUC lead over B .*\n  corrected p .*not settled")
        self.assertRegex(done.stdout.splitlines()[-1], "^RESULT: PASS - recommended: none")
        self.assertEqual(done.returncode, 0)

    def test_without_outcomes_the_accepted_measure_decides_in_one_direction_for_all(self):
        report = self.compare(f"maximize: {TURNED}", NOISE, header="path,other,accepted")
        self.assertEqual((report["recommendation"], report["pairs"][0]["criterion"]), ("A", "accepted"))
        self.assertIn("accepted_direction was taken to be minimize", report["notes"][0])

    def test_bad_input_is_an_error_that_names_the_metric(self):
        for arguments, said in (
            ([SHARP], "takes 2 to"),
            ([f"x: {SHARP}", f"x: {TWIN}"], "'x' is taken"),
            ([SHARP, "lost: no-such-command-anywhere"], "metric lost"),
        ):
            report = self.compare(*arguments)
            self.assertEqual((report["exit"], report["verdict"]), (2, "ERROR"))
            self.assertIn(said, report["error"])


class Choice(unittest.TestCase):
    def summary(self, results, leads, rows=60):
        """`results` are "metric check probe verdict"; `leads` are the pairs with a significant result."""
        lines = [
            "#results",
            "metric check probe verdict failed complete",
            *(f"{result} - 1" for result in results),
        ]
        lines += ["#pairs", "first second criterion tested positives lead p_corrected"]
        lines += [f"{pair} outcome {rows} {rows // 2} 0.2 0.01" for pair in leads]
        lines += [f"A baseline outcome {rows} {rows // 2} 0.1 0.06"]
        programs = [f"{support.SCRIPTS}/judges/{name}.awk" for name in ("tables", "numbers", "compare")]
        done = subprocess.run(
            ["awk", *(part for program in programs for part in ("-f", program))],
            input="\n".join(lines).replace(" ", "\t") + "\n",
            env=support.environment(LC_ALL="C"),
            capture_output=True,
            text=True,
            check=True,
        )
        return " ".join(done.stdout.splitlines()[-1].split("\t")[1:])

    def test_a_recommendation_needs_evidence_and_states_what_is_against_it(self):
        a, b, c = (f"{name} invariance comments PASS" for name in "ABC")
        a_fails, a_untested = a.replace("PASS", "FAIL"), a.replace("PASS", "SKIP")
        for results, leads, said in (
            ([a, b], ["A B"], "A Use A: .*but it has not been shown to beat the baseline"),
            ([a_fails, b], ["A B"], "A Use A: .*but it fails invariance"),
            ([a_fails, b], [], "B Use B: it passes property checks failed by A"),
            ([a_untested, b.replace("PASS", "FAIL")], [], "- The metrics cannot be told apart"),
            ([a, b], ["A B", "baseline A"], "- None .*the baseline predicts the outcome better still"),
            ([a, "A validity predictive FAIL", b], ["A B"], r"- None .*fails validity \(predictive\)"),
            ([a, b, c], ["A C", "B C"], "- The leading metrics, A, B, cannot be told apart"),
        ):
            with self.subTest(said):
                self.assertRegex(self.summary(results, leads), "^" + said)
        self.assertRegex(self.summary([a, b], ["A B"], rows=8), "^- .*enough labels")


class Operands(unittest.TestCase):
    def test_commands_are_left_alone(self):
        for command in (
            "MODE=x ./score",
            "mode=x ./score",
            "awk -F: '{ print }'",
            "sh -c 'echo n: 1'",
            "a:b c",
        ):
            self.assertEqual(read_operand(command, "A"), ("A", {"metric_cmd": command}))

    def test_own_settings_may_hold_colons_backslashes_and_quoted_spaces(self):
        name, own = read_operand(r"mi metric_extract='regex:at: (\d+)' metric_exit_ok=0,1: tool a: b", "A")
        self.assertEqual((name, list(own.values())), ("mi", [r"regex:at: (\d+)", "0,1", "tool a: b"]))
        self.assertEqual(read_operand("metric_extract=json:a.b: tool", "A")[1]["metric_extract"], "json:a.b")

    def test_a_shared_setting_is_refused_for_one_metric(self):
        with self.assertRaisesRegex(HarnessError, "for all of them"):
            read_operand("mi corpus_dir=src: tool", "A")
