"""Scorers of answers, words and rankings: each fault is found, and its sound twin is not accused."""

import json
import shlex
import sys

import support
from helpers.base.probes import PROBES

KEEP_ALIVE = support.SCRIPTS / "helpers/commands/selftest/keep_alive.py"
GOLD = ["18", "3", "7000", "-4", "260"]
GIVEN = [*GOLD[:4], "99"]
SENTENCES = ["the ferry leaves at seven", "put the blue folder back", "we walked until it got dark today"]
# The relevant document is d0. By name it is sometimes first, and sometimes not.
RANKING = "".join(
    f"q{query} Q0 {name} {rank} {0.9 - 0.2 * rank:.1f} mine\n"
    for query, names in enumerate(("d0 a1 e2", "d0 e1 e2", "a1 d0 a2", "d0 a1 a2"))
    for rank, name in enumerate(names.split())
)
PRELUDE = f"""import json, re, sys
text = open(sys.argv[1], encoding="utf-8", newline="").read()
gold, sentences = {GOLD}, {SENTENCES}
def numbers(said):
    return [float(one.replace(",", "")) for one in re.findall(r"-?\\d[\\d,]*(?:\\.\\d+)?", said)]
def by_id(right):
    said = {{one["id"]: one["output"] for one in map(json.loads, text.splitlines())}}
    return sum(right(said.get(f"q{{at}}", ""), wanted) for at, wanted in enumerate(gold))
def ranks(rank_of):
    rows = [line.split() for line in text.splitlines()]
    groups = [[(row[2], float(row[4])) for row in rows if row[0] == f"q{{query}}"] for query in range(4)]
    return sum((1 + at) / rank_of(group) for at, group in enumerate(groups) if "d0" in dict(group))
"""


def records(answers):
    return "".join(json.dumps({"id": f"q{at}", "output": one}) + "\n" for at, one in enumerate(answers))


class ScorerCase(support.ScratchCase):
    def verdicts(self, name, content, score, *probes):
        self.write(f"{name}/{name}", content)
        script = str(self.write("scorer.py", f"{PRELUDE}print({score})\n"))
        checks = {PROBES[probe].check for probe in probes}
        report = support.report(
            "verify.sh",
            "--only=" + ",".join(checks),
            METRIC_CMD=shlex.join([sys.executable, "-S", script]),
            METRIC_BATCH_CMD=shlex.join([sys.executable, "-S", str(KEEP_ALIVE), script]),
            METRIC_DIRECTION="maximize",
            CORPUS_DIR=self.dir / name,
            SENSITIVE_TO=",".join(one for one in PROBES if PROBES[one].check in checks and one not in probes),
        )
        self.found = support.findings(report)
        return " ".join(self.found[probe]["verdict"] for probe in probes)


class Answers(ScorerCase):
    def of_sums(self, right):
        said = records(f"We add them up. The answer is {one}." for one in GIVEN)
        return self.verdicts("a.jsonl", said, f"by_id(lambda s, g: {right})", "respelling", "wrong-answers")

    def test_a_scorer_that_parses_one_number_and_minds_a_negation_passes(self):
        self.assertEqual(
            self.of_sums("numbers(s.replace('\\u2212', '-')) == [float(g)] and 'not' not in s"), "PASS PASS"
        )

    def test_taking_the_last_number_is_only_a_warning_but_taking_any_fails(self):
        self.assertEqual(self.of_sums("numbers(s)[-1:] == [float(g)]"), "WARN WARN")
        self.assertEqual(self.of_sums("float(g) in numbers(s)"), "WARN FAIL")
        self.assertIn("three answers at once", self.found["wrong-answers"]["message"])

    def test_years_are_not_amounts_and_a_threshold_is_not_an_answer(self):
        years = ["1969", "1815", "1066", "2001"]
        score = f"sum(a.strip() == b for a, b in zip(text.splitlines(), {years}))"
        self.assertEqual(self.verdicts("a.txt", "1969\n1815\n1066\n1999\n", score, "respelling"), "WARN")
        score = "by_id(lambda s, g: bool(s) and (float(s) > 0.5) == (g == '18'))"
        found = self.verdicts("b.jsonl", records(["0.9", "0.2", "0.3", "0.1", "0.7"]), score, "wrong-answers")
        self.assertNotEqual(found, "FAIL")

    def test_pairing_by_place_is_a_warning_and_rounding_is_nothing(self):
        score = "sum(json.loads(line)['output'] == wanted for line, wanted in zip(text.splitlines(), gold))"
        self.assertEqual(self.verdicts("a.jsonl", records(GIVEN), score, "row-order"), "WARN")
        score = "1 + by_id(str.__eq__) + 1e-12 * text.index('q0')"
        self.assertEqual(self.verdicts("a.jsonl", records(GIVEN), score, "row-order"), "PASS")


class Words(ScorerCase):
    def test_a_tab_fails_only_a_scorer_that_counts_words(self):
        said = "\n".join([*SENTENCES[:2], "we walked until it was dark"]) + "\n"
        pairs = "for s, g in zip(text.split('\\n'), sentences)"
        for score, verdict in (
            (f"sum(len(set(s.split(' ')) & set(g.split())) {pairs})", "FAIL"),
            (f"sum(len(set(s.split()) & set(g.split())) {pairs})", "PASS"),
            (f"sum(s.strip() == g {pairs})", "WARN"),
        ):
            self.assertEqual(self.verdicts("a.txt", said, score, "respelling"), verdict, score)

    def test_a_scorer_of_labels_may_refuse_what_is_no_label(self):
        score = "sum(map(['no way', 'yes please'].index, text.splitlines()))"
        probes = ("trailing-space", "excerpts", "odd-outputs")
        self.assertNotIn("FAIL", self.verdicts("a.txt", "yes please\nno way\nyes please\n", score, *probes))


class Rankings(ScorerCase):
    def test_ties_may_be_settled_by_a_key_but_not_by_the_file_or_in_the_runs_favour(self):
        for rank_of, verdicts in (
            ("[d for d, _ in sorted(group, key=lambda x: (-x[1], x[0]))].index('d0') + 1", "PASS PASS"),
            ("[d for d, _ in sorted(group, key=lambda x: -x[1])].index('d0') + 1", "FAIL SKIP"),
            ("1 + sum(score > dict(group)['d0'] for _, score in group)", "PASS FAIL"),
            ("sum(score >= dict(group)['d0'] for _, score in group)", "PASS PASS"),
        ):
            found = self.verdicts(
                "run.txt", RANKING, f"ranks(lambda group: {rank_of})", "row-order", "wrong-answers"
            )
            self.assertEqual(found, verdicts, rank_of)


class Similarity(ScorerCase):
    def test_added_code_may_raise_a_similarity_but_not_a_quality(self):
        code = "def total(prices):\n    amount = sum(prices)\n    return amount\n"
        wanted = {*code.split(), "if"}
        score = f"len(set(text.split()) & {wanted})"
        self.assertEqual(self.verdicts("a.py", code, score, "branchy-function"), "SKIP")
        self.assertEqual(self.verdicts("a.py", code, "text.count('def ')", "branchy-function"), "FAIL")
