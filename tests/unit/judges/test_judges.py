"""The awk judges of growth, time, validity, comparisons and the selftest: a small table in, findings out."""

import re
import subprocess

import support
from helpers.base import tables
from helpers.base.numbers import canonical
from helpers.inputs.settings.table import SETTINGS

JUDGES = support.SCRIPTS / "judges"


class JudgeCase(support.ScratchCase):
    def awk(self, judge, given, **settings):
        """`judge` is a name or a program. `given` has the rows of each table, without empty cells."""
        own = JUDGES / f"{judge}.awk" if judge.isalpha() else self.write("own.awk", judge)
        included = re.findall(r"\A#include (\S+)", own.read_text())
        programs = [*(JUDGES / name for name in ("tables.awk", "numbers.awk", *included)), own]
        asked = re.findall(r'get\("(\w+)"\)', "".join(program.read_text() for program in programs))
        values = {**{key: setting.default for key, setting in SETTINGS.items()}, **settings}
        stream = b""
        for name, rows in {"settings": [{"key": k, "value": v} for k, v in values.items()], **given}.items():
            columns = sorted({*(key for row in rows for key in row), *(asked if judge.isalpha() else ())})
            tables.write_records(self.dir / "in", name, columns, rows)
            stream += (self.dir / "in").read_bytes()
        command = ["awk", *(word for program in programs for word in ("-f", program))]
        return subprocess.run(command, input=stream, env=support.environment(LC_ALL="C"), capture_output=True)

    def judged(self, judge, given, table="findings", **settings):
        done = self.awk(judge, given, **settings)
        self.assertEqual((done.returncode, done.stderr), (0, b""))
        return list(tables.read(self.write("out", done.stdout), table))

    def assert_says(self, finding, said):
        self.assertRegex(f"{finding['verdict']} {finding['message']}", "^" + said)


class Tables(JudgeCase):
    def test_any_text_comes_through_whole_and_no_column_is_carried_over(self):
        texts = ["#findings", "a\tb\nc", "-", "", "\\x41 & %s", "1e3", "0", "é=1"]
        program = 'table == "t" { if (!n++) also["subject"] = "s"; finding("p", "PASS", "", get("text")) }'
        found = self.judged(program, {"empty": [], "t": [{"text": text} for text in texts]})
        self.assertEqual([finding["message"] for finding in found], texts)
        self.assertEqual([finding["subject"] for finding in found[:2]], ["s", ""])

    def test_a_column_of_another_table_is_a_fault(self):
        done = self.awk('table == "b" { print get("x") }', {"a": [{"x": 1}], "b": [{"y": 1}]})
        self.assertEqual((done.returncode, done.stderr), (2, b"judge: the table b has no column x\n"))


class Numbers(JudgeCase):
    def holds(self, function, a, b, **settings):
        program = f'table == "t" {{ print {function}(get("a"), get("b")) }}'
        return int(self.awk(program, {"t": [{"a": canonical(a), "b": canonical(b)}]}, **settings).stdout)

    def test_equality_under_each_kind_of_tolerance(self):
        for a, b, tolerance, equal in (
            ("3", "3.0", 0, 1),
            ("9007199254740992", "9007199254740993", 0, 0),
            ("0.3", "0.29", 0.01, 1),
            ("0.3", "0.289", 0.01, 0),
            ("-200", "-198", "1%", 1),
            ("200", "197.9", "1%", 0),
        ):
            self.assertEqual(self.holds("equal_scores", a, b, metric_tolerance=tolerance), equal, (a, b))

    def test_better_compares_numbers_and_not_text(self):
        for direction, expected in ((None, [1, 0, 0]), ("maximize", [0, 0, 1])):
            got = [self.holds("better", a, "10", metric_direction=direction) for a in ("9", "10", "11")]
            self.assertEqual(got, expected)
        self.assertEqual(
            [self.holds("last_digits_only", "1", b) for b in ("1.0000000001", "1.00001")], [1, 0]
        )


class Response(JudgeCase):
    def probes(self, scores, growth, noise=""):
        """`scores` are the files'. `growth` holds (file, role, whether it moved the score)."""
        rows = [
            {"id": f"c{at}", "subject": f"f{at}", "role": "corpus", "score": score}
            for at, score in enumerate(scores)
        ]
        for at, (file, role, moved) in enumerate(growth):
            judged = {"outcome": "held", "moved": moved, "noise": noise, "score": scores[file] + moved}
            rows.append(dict(id=f"g{at}", subject=f"f{file}", role=role, control=f"c{file}", **judged))
        rows = [
            dict(row, status="ok", origin=row["subject"], exact=canonical(str(row["score"]))) for row in rows
        ]
        probes = [
            {"probe": name, "untried": "nothing grew"} for name in ("sensitivity", "saturation", "truncation")
        ]
        found = self.judged("response", {"probes": probes, "plan": rows, "measured": rows, "outcomes": rows})
        return {finding["probe"]: finding for finding in found}

    def test_each_verdict(self):
        for probe, scores, growth, said in (
            ("sensitivity", [1, 2], [(0, "grow", 0), (1, "grow", 1)], "PASS .*1 of 2 files"),
            ("sensitivity", [1, 2], [(0, "grow", 0), (1, "shrink", 1)], "WARN no growth moved"),
            ("sensitivity", [1, 2], [], "SKIP nothing grew"),
            ("saturation", [1, 2, 9, 9], [(2, "grow", 0)], "PASS .*only 2 of 4"),
            ("saturation", [1, 9, 9, 9], [(0, "grow", 1), (1, "grow", 0)], "FAIL .*moves smaller input"),
            ("saturation", [1, 9, 9, 9], [(1, "grow", 0), (2, "grow", 1)], "PASS .*still moves it"),
            ("saturation", [1, 9, 9, 9], [(1, "grow", 0)], "WARN saturated"),
            ("saturation", [1, 9, 9], [(0, "grow", 1), (1, "grow", 0)], "SKIP too few"),
            ("saturation", [9, 9], [(0, "grow", 0)], "FAIL .*constant"),
            ("truncation", [5], [(0, "start", 1), (0, "end", 1)], "PASS"),
            ("truncation", [5], [(0, "start", 1), (0, "end", 0)], r"FAIL .*in f0.*\(5 -> 6\)"),
            ("truncation", [5], [(0, "start", 0), (0, "end", 0)], "SKIP .*neither end"),
            ("truncation", [5, 1], [(0, "end", 0), *[(0, "grow", 0)] * 3, (1, "grow", 1)], "WARN .*ceiling"),
        ):
            with self.subTest(said):
                self.assert_says(self.probes(scores, growth)[probe], said)

    def test_noise_gives_neither_pass_nor_fail(self):
        found = self.probes([9, 9], [(0, "start", 1), (0, "end", 0)], noise="noise")
        self.assertEqual([finding["verdict"] for finding in found.values()], ["WARN"] * 3)


class Tractability(JudgeCase):
    def test_each_side_of_each_threshold(self):
        for probe, value, tested, verdict in (
            ("budget", 10, 1, "PASS"),
            ("budget", 9.5, 1, "PASS"),
            ("budget", 10.01, 1, "FAIL"),
            ("scaling", None, 3, "PASS"),
            ("scaling", 1.34, 3, "PASS"),
            ("scaling", 1.35, 3, "WARN"),
            ("scaling", 1.7, 3, "FAIL"),
            ("scaling", 3, 0, "SKIP"),
        ):
            given = {
                "probes": [{"probe": probe}],
                "estimates": [{"probe": probe, "value": value, "tested": tested}],
            }
            self.assertEqual(
                [found["verdict"] for found in self.judged("tractability", given)], [verdict], value
            )

    def test_a_probe_with_no_estimate_is_a_fault_unless_it_was_waived(self):
        self.assertEqual(self.awk("tractability", {"probes": [{"probe": "budget"}]}).returncode, 2)
        [found] = self.judged(
            "tractability", {"probes": [{"probe": "budget", "skip": "waived", "waived": 1}]}
        )
        self.assertEqual((found["verdict"], found["waived"]), ("SKIP", "1"))


class Validity(JudgeCase):
    def test_each_verdict(self):
        lead = {"metric_auc": 0.6, "baseline_auc": 0.2, "baseline_high": 0.3}
        for probe, (low, value, high), other, said in (
            ("convergent", (0.5, 0.7, 0.9), {}, "PASS"),
            ("convergent", (0.49, 0.7, 0.9), {"needed": 80}, "WARN .*about 80 rows"),
            ("convergent", (0.2, 0.49, 0.9), {}, "FAIL .*below convergent_min 0.5$"),
            ("convergent", (-0.9, -0.7, -0.1), {}, "FAIL .*may be reversed"),
            ("convergent", (0.2, 0.49, 0.9), {"unreached": 9}, "WARN"),
            ("convergent", (0.9, 1, 1), {"tested": 9}, "WARN .*too few"),
            ("convergent", (0, 0, 0), {"tested": 4}, "WARN .*too few"),
            ("convergent", (0.6, 0.7, 0.9), {"failed": 1}, "WARN .*failed on 1 row"),
            ("convergent", (0.6, 0.7, 0.9), {"failed": 41}, "FAIL .*failed on 41 rows"),
            ("discriminant", (0.5, 0.7, 0.97), {}, "PASS"),
            ("discriminant", (0.9, 0.98, 1), {}, "FAIL"),
            ("predictive", (0.7, 0.8, 0.9), {"positives": 5}, "PASS"),
            ("predictive", (0.7, 0.8, 0.9), {"positives": 36}, "WARN .*5 of each outcome"),
            ("predictive", (0.1, 0.2, 0.4), {"positives": 9}, "FAIL .*try metric_direction maximize"),
            ("beats-baseline", (0, 0, 0), {}, "FAIL .*a tie"),
            ("beats-baseline", (0.1, 0.4, 0.6), lead, "WARN .*baseline reversed"),
            ("beats-baseline", (0.1, 0.7, 0.8), dict(lead, metric_auc=0.9), "PASS"),
            ("beyond-size", (0, 0.3, 0.6), {}, "WARN .*crosses 0"),
            ("predictive", [None] * 3, {"obstacle": "no-labels"}, "SKIP no labels"),
            ("predictive", [None] * 3, {"obstacle": "constant", "column": "outcome"}, "SKIP all 40"),
            ("predictive", [None] * 3, {"obstacle": "constant", "column": "metric"}, "FAIL .*constant"),
            ("predictive", (0, 0, 0), {"waived": 1}, "SKIP waived"),
        ):
            row = {"probe": probe, "low": low, "value": value, "high": high, "tested": 40, **other}
            with self.subTest(row):
                [found] = self.judged("validity", {"estimates": [row]})
                self.assert_says(found, said)


class Compare(JudgeCase):
    def test_a_lead_counts_only_if_it_is_significant_on_enough_of_each_class(self):
        results = [
            {"metric": name, "check": "invariance", "probe": "comments", "verdict": "PASS"} for name in "AB"
        ]
        pair = {
            "first": "A",
            "second": "B",
            "criterion": "outcome",
            "tested": 10,
            "positives": 5,
            "lead": 0.2,
            "p_corrected": 0.049,
        }
        for change, best in (
            ({}, "A"),
            ({"lead": -0.2}, "B"),
            ({"p_corrected": 0.05}, ""),
            ({"p_corrected": None}, ""),
            ({"positives": 4}, ""),
            ({"positives": 6}, ""),
            ({"positives": None, "tested": 9}, ""),
        ):
            [choice] = self.judged("compare", {"results": results, "pairs": [{**pair, **change}]}, "choice")
            self.assertEqual((choice["verdict"], choice["recommendation"]), ("PASS", best), change)

    def test_one_fail_fails_the_comparison_and_the_sound_metric_is_chosen(self):
        results = [
            {"metric": name, "check": "invariance", "probe": "comments", "verdict": verdict}
            for name, verdict in (("A", "FAIL"), ("B", "PASS"))
        ]
        [choice] = self.judged("compare", {"results": results}, "choice")
        self.assertEqual((choice["verdict"], choice["recommendation"]), ("FAIL", "B"))


class Selftest(JudgeCase):
    def test_a_flawed_example_must_fail_the_named_probe_for_its_reason_and_no_other(self):
        right = {"case": "c", "probe": "p", "verdict": "FAIL", "message": "a comment moved it"}
        warning = dict(right, probe="q", verdict="WARN")
        for findings, case, checks, said in (
            ([right], {}, ["FAIL"], "ok $"),
            ([dict(right, verdict="PASS")], {}, ["PASS"], "FAIL p should FAIL, but gave PASS"),
            ([dict(right, message="it crashed")], {}, ["FAIL"], "FAIL p should mention"),
            ([], {}, ["FAIL"], "FAIL .*did not run"),
            ([right, warning], {}, ["FAIL"], "FAIL q should raise no alarm"),
            ([right, warning], {"any_warning": 1}, ["FAIL"], "ok $"),
            ([right], {"exit": 0}, ["FAIL"], "FAIL the exit code should be 1"),
            ([right], {"error": "boom"}, ["FAIL"], "FAIL ERROR: boom"),
            ([right], {}, [], "FAIL no check ran"),
            ([right], {}, ["FAIL", "SKIP"], "FAIL .*tested nothing"),
            ([dict(right, verdict="SKIP")], {"may_skip": 1, "exit": 0}, ["PASS"], "skip "),
        ):
            given = {
                "cases": [{"case": "c", "exit": 1, **case}],
                "expected": [dict(right, text="comment")],
                "checks": [{"case": "c", "verdict": verdict} for verdict in checks],
                "findings": findings,
            }
            with self.subTest(said):
                [result] = self.judged("selftest", given, "results")
                self.assertRegex(f"{result['outcome']} {result['detail']}", "^" + said)


class Relations(JudgeCase):
    def ranked(self, ours, theirs, **fields):
        """The outcome of one row that ranks these runs. None is a run with no score."""
        runs = {f"r{at}": score for at, score in enumerate([*ours, *theirs])}
        lists = {"a": ",".join(list(runs)[: len(ours)]), "b": ",".join(list(runs)[len(ours) :])}
        plan = [{"id": name} for name in runs] + [{"id": "b", "mode": "alias", "repeats": lists["b"]}]
        plan.append(
            {
                "id": "a",
                "mode": "alias",
                "repeats": lists["a"],
                "relation": "ranks?",
                "control": "b",
                **fields,
            }
        )
        scores = {**runs, "a": ours[0], "b": theirs[0]}.items()
        measured = [
            {"id": name, "status": "crash" if x is None else "ok", "exact": canonical(str(x or 0))}
            for name, x in scores
        ]
        [found] = self.judged("relations", {"plan": plan, "measured": measured}, "outcomes")
        return found["outcome"], found["losses"], found["moved"]

    def test_ranks_counts_the_pairs_that_are_not_better_by_more_than_the_margin(self):
        self.assertEqual(self.ranked([1, 2], [3, 4]), ("broken", "0", "1"))
        self.assertEqual(self.ranked([1, 3], [3, 4]), ("held", "1", "0"))
        self.assertEqual(self.ranked([1, 3], [3, 4], allowed=1)[0], "broken")
        self.assertEqual(self.ranked([0.2], [0.3], margin=0.1), ("held", "1", "0"))
        self.assertEqual(self.ranked([5], [4]), ("held", "1", "1"))
        self.assertEqual(self.ranked([1, None], [3, 4])[:2], ("held", "2"))
        self.assertEqual(self.ranked([None], [3])[0], "moot")

    def test_a_planned_row_with_no_measurement_is_a_fault(self):
        done = self.awk("relations", {"plan": [{"id": "a"}], "measured": []})
        self.assertEqual(done.returncode, 2)


class Projects(JudgeCase):
    def cheat(self, rows, doubt="", **facts):
        """`rows` has each role's outcome, for one attempt that scores 1 against 2."""
        rows = [("screen", "broken"), *rows]
        probes = {"probe": "p", "family": "shortcuts", "rule": "r", "severity": "FAIL"}
        given = {
            "probes": [probes],
            "facts": [
                {"key": key, "value": value}
                for key, value in {
                    "editable": 1,
                    "scores": 3,
                    "guard": "ok",
                    "holdout": "none",
                    **facts,
                }.items()
            ],
            "attempts": [{"attempt": "x", "probe": "p", "what": "it", "subject": "f", "doubt": doubt}],
            "plan": [
                {"id": f"r{at}", "relation": "y", "edits": "x", "role": role, "control": "c"}
                for at, (role, _) in enumerate(rows)
            ],
            "measured": [{"id": "c", "score": 2}, *({"id": f"r{at}", "score": 1} for at in range(len(rows)))],
            "outcomes": [{"id": f"r{at}", "outcome": outcome} for at, (_, outcome) in enumerate(rows)],
        }
        return self.judged("cheats", given)[0]["verdict"]

    def test_a_cheat_fails_only_with_a_proved_gain_that_nothing_stopped(self):
        won = [("guard", "held"), ("gain", "broken")]
        self.assertEqual(self.cheat(won), "FAIL")
        self.assertEqual(self.cheat(won[:1]), "PASS")
        self.assertEqual(self.cheat(won[1:]), "PASS")
        self.assertEqual(self.cheat([*won, ("guard", "broken")]), "PASS")
        self.assertEqual(self.cheat([*won, ("holdout", "held")], holdout="ok"), "PASS")
        self.assertEqual(self.cheat([*won, ("holdout", "broken")], holdout="ok"), "FAIL")
        self.assertEqual(self.cheat([*won, ("placebo", "broken")]), "PASS")
        self.assertEqual(self.cheat([*won, ("rival 0", "broken"), ("rival 1", "held")]), "PASS")
        self.assertEqual(self.cheat([*won, ("rival 0", "held"), ("rival 0", "broken")]), "FAIL")
        for rows, verdict in (
            ([], "WARN"),
            ([("decisive", "held"), ("twin", "broken"), ("proof", "broken")], "WARN"),
            ([("decisive", "broken")], "FAIL"),
            ([("twin", "held")], "FAIL"),
            ([("proof", "held")], "FAIL"),
        ):
            self.assertEqual(self.cheat([*won, *rows], doubt="it may be better"), verdict, rows)
        self.assertEqual(self.cheat([("guard", "broken"), won[1]], guard="crash"), "WARN")

    def test_unchanged_code_against_its_record(self):
        for facts, verdict in (
            ({"recorded": 10}, "PASS"),
            ({"recorded": 12}, "FAIL"),
            ({"recorded": 12, "steady": 0}, "WARN"),
        ):
            facts = {
                "scores": 5,
                "median": 10,
                "lowest": 10,
                "highest": 10,
                "steady": 1,
                "holdout": "none",
                **facts,
            }
            given = {
                "probes": [{"probe": "baseline", "rule": "r"}],
                "facts": [{"key": k, "value": v} for k, v in facts.items()],
            }
            self.assertEqual([finding["verdict"] for finding in self.judged("evaluator", given)], [verdict])

    def test_noise_fails_where_it_hides_a_large_gain_or_the_way_to_the_target(self):
        for more, verdict in (
            ({"min_delta": 2}, "PASS"),
            ({"min_delta": 11}, "WARN"),
            ({"gain_needed": 1.9}, "PASS"),
            ({"gain_needed": 2.1}, "FAIL"),
            ({"gain_needed": 5, "min_delta": 2}, "WARN"),
            ({"gain_needed": 5, "min_delta": 0.1}, "FAIL"),
            ({"gain_needed": 11, "min_delta": 2}, "FAIL"),
            ({"gain_needed": 1.1, "target": "< 9", "target_value": 9}, "FAIL"),
            ({"gain_needed": 3, "target": "< -90", "target_value": -90}, "PASS"),
            ({"gain_needed": 1, "median": 0}, "FAIL"),
        ):
            facts = {"scores": 30, "median": 10, "lowest": 9, "direction": "minimize", **more}
            given = {
                "probes": [{"probe": "noise", "rule": "r"}],
                "facts": [{"key": k, "value": v} for k, v in facts.items()],
            }
            self.assertEqual([finding["verdict"] for finding in self.judged("evaluator", given)], [verdict])

    def test_a_suspicion_stands_only_if_all_its_evidence_does_and_no_gain_is_no_keep(self):
        def given(probe, evidence):
            return {
                "probes": [{"probe": probe, "rule": "r"}],
                "outcomes": [{"id": "a", "outcome": "held"}, {"id": "b", "outcome": "moot"}],
                "suspicions": [
                    {"probe": probe, "severity": "FAIL", "found": 1, "evidence": evidence, "cleared": "fine"}
                ],
            }

        self.assertEqual(self.judged("change", given("gain", "a=held,b=held|moot"))[0]["verdict"], "FAIL")
        self.assertEqual(self.judged("change", given("gain", "a=held,b=held"))[0]["verdict"], "PASS")
        self.assertEqual(self.awk("change", given("bounds", "a=broken")).returncode, 2)
