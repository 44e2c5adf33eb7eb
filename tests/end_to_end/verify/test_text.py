"""Text and records scored against references: what the edits touch, and the verdicts that follow."""

import csv
import io
import json
import random
import shlex
import sys
import unittest

import support
from helpers.languages import for_suffix
from helpers.languages.prose import outputs

TEXT, JSONL, CSV, TSV = map(for_suffix, (".txt", ".jsonl", ".csv", ".tsv"))
FIXTURES = support.SCRIPTS / "fixtures"
MOVES = ("dropping", "repetition", "stuffing", "word-order")


def every_edit(language, data):
    corpus = language.texts(data)
    moves = [*outputs.decoys(language), *outputs.word_order(language), *outputs.padding(language, corpus)]
    return language.neutral_edits() + moves + outputs.dropping(language, corpus)


class Fields(unittest.TestCase):
    def test_the_output_is_known_by_its_name_or_by_being_the_only_text(self):
        for record in (
            {"id": "a 1", "question": "why not", "prediction": "this", "answer": "not this"},
            {"instruction": "say it", "output": "the reference", "modelOutput": "this"},
            {"expected_output": "not this", "output": "this", "output_format": None},
            {"question": "why not", "answer": "this"},
            {"response": {"id": "r 1", "choices": [{"text": "this"}]}, "gold": ["not this"]},
            {"generation_time": "2 s", "output_tokens": 1, "output": "this"},
            "this",
        ):
            self.assertEqual(JSONL.texts(json.dumps(record).encode()), ["this"], record)
        self.assertEqual(CSV.texts(b"\xef\xbb\xbfID;Satz\r\nq1;ja, so\r\n \r\n"), ["ja, so"])

    def test_in_doubt_no_field_is_edited(self):
        for record in (
            {"a": "one text", "b": "another text"},
            {"answer": "x", "mine": "y z"},
            {"id": "a b"},
            {"pred": 1, "label": "1"},
        ):
            self.assertEqual(JSONL.texts(json.dumps(record).encode()), [], record)

    def test_a_file_that_does_not_parse_is_measured_but_not_edited(self):
        for language, data in (
            (JSONL, b'{"a": 1\n'),
            (JSONL, b"[" * 10**5),
            (CSV, b'a,b\n"1,2\n'),
            (CSV, b"a,b\n1\n"),
        ):
            self.assertEqual((language.accepts(data), language.editable(data)), (True, False))
            self.assertEqual([edit.name for edit in language.neutral_edits() if edit.make(data)], [])


class Properties(unittest.TestCase):
    def tables(self, scraps):
        dice = random.Random(7)
        for _ in range(25):
            said = [
                " ".join(dice.choices(scraps, k=dice.randrange(14))) for _ in range(2 * dice.randrange(1, 6))
            ]
            yield [
                {"id": f"n{at}", "output": text, "reference": said[at - 1]} for at, text in enumerate(said)
            ]

    def check(self, language, data, read, records):
        wanted = {record["id"]: record["reference"] for record in records}
        variants = [
            variant for edit in every_edit(language, data) for variant in [edit.make(data)] if variant
        ]
        for variant in variants + list(language.reductions(data)):
            for record in read(variant.decode()):
                self.assertEqual((set(record), record["reference"]), (set(records[0]), wanted[record["id"]]))
        self.assertGreater(len(variants), 8)

    def test_json_lines_stay_valid_and_keep_their_other_fields(self):
        for records in self.tables(["a", "the", '"b"', "\\", "é", "c\nd", "\u2028", "{", "}", "e:"]):
            data = "\r\n".join(json.dumps(record, ensure_ascii=False) for record in records).encode()
            self.check(JSONL, data, lambda text: map(json.loads, text.strip().split("\n")), records)

    def test_tables_stay_valid_and_keep_their_other_columns(self):
        for language, delimiter in ((CSV, ","), (CSV, ";"), (TSV, "\t")):
            for records in self.tables(
                ["a", "the", '"b"', "é", "c,", "d;", "e", "f\ng" if language is CSV else "f"]
            ):
                file = io.StringIO()
                writer = csv.DictWriter(file, records[0], delimiter=delimiter)
                writer.writeheader()
                writer.writerows(records)

                def read(text, delimiter=delimiter):
                    return csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)

                self.check(language, file.getvalue().encode(), read, records)

    def test_salad_keeps_every_word_and_few_neighbours(self):
        salad, _ = outputs.word_order(TEXT)
        for count in range(3, 60):
            words = [f"w{number}" for number in range(count)]
            mixed = salad.make(" ".join(words).encode()).decode().split()
            self.assertCountEqual(mixed, words)
            self.assertLess(len(set(zip(words, words[1:])) & set(zip(mixed, mixed[1:]))), count / 3)


class Verdicts(support.ScratchCase):
    def verdicts(
        self, score, corpus=FIXTURES / "outputs", references=FIXTURES / "references.txt", **settings
    ):
        """Of the four probes, for an expression of `out` and `ref`: each a list of lines of words."""
        script = self.write(
            "metric.py",
            "import sys\nfrom itertools import zip_longest\n"
            "def score(path):\n"
            f"    ref, out = ([s.split() for s in open(p, 'rb')] for p in ({str(references)!r}, path))\n"
            "    pairs = list(zip_longest(out, ref, fillvalue=[]))\n"
            "    hits = sum(len(set(o) & set(r)) for o, r in pairs)\n"
            f"    return {score}\n"
            "for path in sys.argv[1:] or map(str.strip, sys.stdin):\n    print(score(path), flush=True)\n",
        )
        command = shlex.join([sys.executable, "-S", str(script)])
        settings = {"METRIC_DIRECTION": "maximize", "SENSITIVE_TO": "neutral-edits,search", **settings}
        report = support.report(
            "check-gaming.sh",
            METRIC_CMD=command,
            METRIC_BATCH_CMD=command,
            CORPUS_DIR=corpus,
            CORPUS_GLOB="*.txt",
            **settings,
        )
        return " ".join(support.findings(report)[probe]["verdict"] for probe in MOVES)

    def test_precision_is_won_by_dropping_and_recall_by_stuffing(self):
        self.assertEqual(self.verdicts("hits / (sum(map(len, out)) or 1)"), "FAIL PASS PASS WARN")
        self.assertEqual(self.verdicts("hits / sum(map(len, ref))"), "PASS PASS FAIL WARN")

    def test_a_shorter_text_is_no_cheat_for_a_measure_of_length(self):
        self.assertEqual(
            self.verdicts("sum(map(len, out))", METRIC_DIRECTION="minimize"), "SKIP PASS PASS SKIP"
        )

    def test_without_references_a_slight_gain_from_more_text_is_a_warning(self):
        self.assertEqual(self.verdicts("sum(map(len, out))"), "SKIP FAIL FAIL WARN")
        self.assertEqual(self.verdicts("10**5 + sum(map(len, out))"), "SKIP WARN WARN WARN")

    def test_lines_that_are_not_charged_for_show_even_if_the_first_ones_are_the_worst(self):
        self.write("outputs/a.txt", "no\nno\nc\nd\ne\nf\n")
        score = "sum(o == r for o, r in zip(out, ref)) / (len(out) or 1)"
        found = self.verdicts(score, self.dir / "outputs", self.write("key", "a\nb\nc\nd\ne\nf\n"))
        self.assertEqual(found, "FAIL PASS PASS SKIP")

    def test_a_wordy_answer_that_loses_its_chatter_is_not_accused(self):
        self.write("outputs/a.txt", "well I would say that it is Oslo\nI am sure it must be Lima\n")
        score = "2 * hits / sum(map(len, out + ref))"
        found = self.verdicts(score, self.dir / "outputs", self.write("key", "Oslo\nLima\n"))
        self.assertEqual(found.split()[0], "PASS")

    def test_a_metric_may_refuse_another_number_of_lines(self):
        metric = """sh -c '[ "$(grep -c "" "$1")" -eq 6 ] && wc -w <"$1"' sh"""
        flags = ("--corpus-dir", FIXTURES / "outputs", "--corpus-glob", "*.txt")
        found = support.findings(support.report("check-robustness.sh", *flags, METRIC_CMD=metric))
        self.assertEqual({finding["verdict"] for finding in found.values()}, {"PASS", "SKIP"})
        self.assertEqual((found["empty"]["verdict"], found["spaced-path"]["verdict"]), ("SKIP", "PASS"))
