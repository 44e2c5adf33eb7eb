"""The judges that turn outcomes into findings, and findings into verdicts: a small table in, rows out."""

import random
import re

import support  # noqa: F401 (it puts the helpers on the path)
from helpers.base.numbers import readable
from test_judges import JudgeCase


def trial(subject, outcome="held", after="1", **more):
    """A variant of the probe `p`, whose control scored 1. A subject in capitals is built in."""
    status = "unreached" if outcome == "unreached" else "ok"
    row = {
        "subject": subject,
        "origin": "" if subject.isupper() else subject,
        "probes": "p",
        "relation": "eq",
    }
    result = {"status": status, "score": after, "exact": after, "detail": "no time" * (status != "ok")}
    return {
        **row,
        **result,
        "outcome": outcome,
        "reason": "up" * (outcome == "broken"),
        "what": "an edit",
        **more,
    }


def broken(subject="a", after="2", **more):
    return trial(subject, "broken", after, **more)


def unreached_repeat(of):
    return {"role": "repeat", "repeats": of, "status": "unreached"}


class OutcomeCase(JudgeCase):
    def findings_of(self, judge, rows, probes, before="1", **about):
        rows = [{"id": f"r{number}", "control": "c", **row} for number, row in enumerate(rows)]
        rows.append({"id": "c", "status": "ok", "score": before, "exact": before})
        usual = {
            "severity": "FAIL",
            "cause": "it",
            "held": "it held",
            "on_noise": "WARN",
            "on_untried": "SKIP",
        }
        given = {"probes": [{**usual, "probe": probe, **about} for probe in probes]}
        given.update(dict.fromkeys(("plan", "measured", "outcomes"), rows))
        return {finding["probe"]: finding for finding in self.judged(judge, given)}


class Blame(OutcomeCase):
    def expect(self, rows, verdict, words, columns=(), **about):
        found = self.findings_of("blame", rows, ["p"], **about)["p"]
        self.assertEqual(found["verdict"], verdict, found)
        self.assertIn(words, found["message"])
        self.assertEqual({name: found[name] for name in columns}, dict(columns))

    def test_counts_are_of_the_users_files_and_a_specimen_is_named(self):
        self.expect(
            [trial("a"), trial("a"), trial("b"), trial("S")], "PASS", "(3 trials on 2 files)", {"tested": "2"}
        )
        self.expect([trial("S")], "PASS", "(a built-in specimen only)", {"tested": "1"})
        self.expect(
            [broken("a"), trial("b"), broken("S")], "FAIL", "on 1 of 2 files;", {"failed": "1", "tested": "2"}
        )
        self.expect(
            [trial("a"), broken("S")],
            "FAIL",
            "on a built-in specimen, but on 0 of 1 file",
            {"failed": "1"},
        )

    def test_only_a_row_with_one_probe_can_fail_it(self):
        self.expect([broken(probes="p,q"), trial("b", probes="p,q")], "PASS", "(1 file)")
        self.expect([broken(probes="p,q")], "SKIP", "no edit", untried="no edit")

    def test_a_probe_that_lost_any_of_its_trials_does_not_pass(self):
        lost, cut = [trial(name, "unreached") for name in "xyz"], {"incomplete": "1"}
        self.expect([trial("a"), trial("b"), *lost], "WARN", "3 more not reached", cut)
        self.expect([trial("a"), trial("b"), lost[0]], "WARN", "1 more not reached", cut)
        self.expect(lost, "SKIP", "no time", cut)
        self.expect([trial("a", "unreached", probes="", role="p")], "SKIP", "no time", cut)
        self.expect([trial("a")], "WARN", "no time to edit the rest", cut, unmade=True)
        self.expect([trial("a")], "PASS", "it held", {"incomplete": "0"})
        self.expect([broken(noise="steady"), *lost], "FAIL", "1 -> 2", {"incomplete": ""})

    def test_a_difference_that_may_be_noise_is_not_a_failure(self):
        again = unreached_repeat("r0")
        self.expect([broken(noise="noise")], "WARN", "cannot tell", {"cause": "repeat"})
        self.expect([broken()], "WARN", "cannot tell", doubt=True)
        self.expect([broken(), broken(probes="repeat")], "WARN", "cannot tell")
        self.expect([broken(noise="apart"), again], "WARN", "cannot tell", doubt=True)
        self.expect([broken(), again], "WARN", "no time to rule out noise", {"incomplete": "1"})

    def test_a_difference_stands_if_it_was_repeated_or_the_metric_is_known_to_be_calm(self):
        self.expect([broken(noise="apart")], "FAIL", "1 -> 2", doubt=True)
        self.expect([broken(noise="steady"), unreached_repeat("r0")], "FAIL", "1 -> 2")
        self.expect([broken(), unreached_repeat("r0")], "FAIL", "1 -> 2", calm_calls=3)

    def test_noise_does_not_excuse_a_crash_on_an_edge_input(self):
        crash = broken(relation="finite", status="crash", reason="crash", detail="exited with code 1")
        self.expect([crash], "FAIL", "exited with code 1", doubt=True)

    def test_scores_are_short_in_the_message_and_whole_in_the_columns(self):
        third = repr(4 / 3)
        self.expect([broken(after=third)], "FAIL", "1 -> 1.333 after", {"observed": third})
        self.expect([broken(after="1.33334111")], "FAIL", "1.33333 -> 1.33334 after", before=third)

    def test_any_two_scores_that_differ_read_differently_and_as_python_shows_them(self):
        dice = random.Random(0)
        for _ in range(25):
            before = dice.uniform(1, 10) * 10.0 ** dice.randint(-3, 9)
            after = before * (1 + 10.0 ** -dice.uniform(0, 15))
            message = self.findings_of("blame", [broken(after=repr(after))], ["p"], repr(before))["p"][
                "message"
            ]
            shown = re.search(r"(\S+) -> (\S+)", message).groups()
            self.assertLess(*map(float, shown))
            self.assertEqual(shown, (readable(before, after), readable(after, before)))


class Response(OutcomeCase):
    def test_a_ceiling_is_not_charged_where_growth_went_unmeasured(self):
        rows = [{**trial(name, ""), "role": "corpus"} for name in "abc"] + [trial(name) for name in "abc"]
        probes = ["sensitivity", "saturation", "truncation"]
        for more, expected in (([], ("FAIL", "0")), ([trial("a", "unreached")], ("WARN", "1"))):
            found = self.findings_of("response", rows + more, probes)["saturation"]
            self.assertEqual((found["verdict"], found["incomplete"]), expected)


class Ramps(JudgeCase):
    def test_one_that_was_cut_short_fails_or_warns_but_never_passes(self):
        for value, cut, verdict in (
            (1.0, False, "PASS"),
            (1.0, True, "WARN"),
            (None, True, "WARN"),
            (2.0, True, "FAIL"),
        ):
            estimate = {"probe": "p", "tested": 3, "value": value, "cut": cut}
            [found] = self.judged("tractability", {"probes": [{"probe": "p"}], "estimates": [estimate]})
            self.assertEqual((found["verdict"], found["incomplete"] == "1"), (verdict, verdict == "WARN"))


class Verdicts(JudgeCase):
    def overall(self, *findings, notes=(), **settings):
        rows = [{"probe": "p", "tested": 1, "verdict": verdict, **columns} for verdict, columns in findings]
        given = {"check": [{"name": "c"}], "findings": rows, "notes": notes}
        [check], [overall] = (
            self.judged("verdicts", given, name, **settings) for name in ("checks", "overall")
        )
        return check["verdict"], *overall.values()

    def test_a_check_has_its_worst_verdict_and_only_a_failure_fails_the_run(self):
        self.assertEqual(self.overall(("SKIP", {}), ("PASS", {})), ("PASS", "PASS", "1"))
        self.assertEqual(self.overall(("WARN", {}), ("PASS", {})), ("WARN", "PASS", "1"))
        self.assertEqual(self.overall(("FAIL", {}), ("WARN", {})), ("FAIL", "FAIL", "1"))

    def test_a_run_with_no_result_does_not_pass(self):
        self.assertEqual(self.overall(("SKIP", {}))[1], "SKIP")
        self.assertEqual(self.overall(("WARN", {"empty": 1}), ("SKIP", {}))[1], "EMPTY")
        for rows, why in (([{"verdict": "PASS", "tested": 0}], b"nothing measured"), ([], b"no findings")):
            done = self.awk("verdicts", {"check": [{"name": "c"}], "findings": rows})
            self.assertEqual((done.returncode, why in done.stderr), (2, True))

    def test_strict_mode_spares_a_skip_that_was_waived_or_does_not_apply(self):
        for columns, verdict in (({}, "FAIL"), ({"waived": 1}, "PASS"), ({"applies": 0}, "PASS")):
            self.assertEqual(
                self.overall(("PASS", {}), ("SKIP", columns), strict_mode=1), (verdict, verdict, "1")
            )

    def test_a_check_that_was_cut_too_early_cannot_pass(self):
        passed, cut = {"verdict": "PASS", "tested": 1}, {"verdict": "SKIP", "incomplete": 1}
        for given, verdict in (
            ({"check": [{"name": "gaming"}], "findings": [passed, cut]}, "PASS"),
            ({"check": [{"name": "gaming"}], "findings": [{**cut, "verdict": "WARN"}]}, "UNJUDGED"),
            ({"check": [{"name": "evaluator"}], "findings": [passed, cut]}, "UNJUDGED"),
            ({"check": [{"name": "change"}], "findings": [passed], "notes": [cut]}, "UNJUDGED"),
        ):
            self.assertEqual(self.judged("verdicts", given, "overall")[0]["verdict"], verdict)

    def test_require_complete_stops_a_pass_and_leaves_a_failure(self):
        cut, note = ("SKIP", {"incomplete": 1}), {"incomplete": 1}
        self.assertEqual(self.overall(("PASS", {}), cut)[1:], ("PASS", "0"))
        self.assertEqual(self.overall(("PASS", {}), notes=[note])[1:], ("PASS", "0"))
        self.assertEqual(self.overall(("PASS", {}), cut, require_complete=1)[1], "INCOMPLETE")
        self.assertEqual(self.overall(("FAIL", {}), cut, require_complete=1)[1], "FAIL")
