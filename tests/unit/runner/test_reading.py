"""Reading numbers, and the tables that carry them."""

import random
import subprocess
import unittest
from decimal import Decimal

import support
from helpers.base import tables
from helpers.base.numbers import canonical
from helpers.inputs.corpus.artifacts import Artifact, spread
from helpers.runner.process import Finished
from helpers.runner.reading import NotANumber, read_score
from helpers.trees.globs import covers, matcher


class FailedBuilds(unittest.TestCase):
    def test_the_first_error_is_shown_however_much_follows_it(self):
        rest = "b.c:9:1: error: later\n" + "  more\n" * 1000 + "make: *** [all] Error 1\n"
        for stdout, stderr, first in (
            ("", "a.c:1:2: warning: w\na.c:3:5: error: no x\n" + rest, "a.c:3:5: error: no x"),
            ("", "error[E0308]: types\n --> a.rs:2:5\n" + rest, "error[E0308]: types --> a.rs:2:5"),
            ("", "# pkg\n./a.go:4:2: undefined: x\n" + rest, "./a.go:4:2: undefined: x"),
            ("a.ts(1,7): error TS2322: wrong\n", "", "a.ts(1,7): error TS2322: wrong"),
            ("", '  File "/p/a.py", line 3\n    x y\n      ^\nSyntaxError: bad\n', "in a.py, line 3"),
        ):
            trouble = Finished("exit", 1, stdout, stderr, 0, 0, False).trouble()
            self.assertEqual(trouble.split("; ")[1], "first error: " + first)


class Covering(unittest.TestCase):
    def test_a_pattern_covers_what_it_matches_and_all_below_that(self):
        for pattern, inside, outside in (
            ("src", "src/a/b.py", "src2/b.py"),
            ("**/*.py", "a/b/c.py", "../c.py"),
            ("[id].tsx", "[id].tsx", "x.tsx"),
            ("[!a].py", "b.py", "a.py"),
            ("[^a].py", "a.py", "b.py"),
            ("[z-a]", "[z-a]", "z"),
        ):
            self.assertEqual((covers(pattern, inside), covers(pattern, outside)), (True, False), pattern)


class Numbers(unittest.TestCase):
    def complaint(self, output, extract=None):
        with self.assertRaises(NotANumber) as caught:
            read_score(output, extract)
        return str(caught.exception)

    def test_what_is_a_number(self):
        for text in ("42", "-3.5", "+7", ".5", "1e-05", "3."):
            self.assertEqual(read_score(f" \t{text}\r\n"), text)
        for text in ("1 2", "1\n2", "1,5", "nan", "inf", "1e999", "0x1f", "1_000", "٣", "-", "."):
            self.assertIn(repr(text), self.complaint(text))
        self.assertEqual(self.complaint(" \n"), "printed nothing")

    def test_spellings_are_equal_exactly_when_their_values_are(self):
        dice = random.Random(1)
        parts = (
            ["", "-", "+"],
            ["0", "00", "1", "10", "12"],
            ["", ".", ".0", ".10", ".2"],
            ["", "e1", "E-1", "e+00"],
        )
        texts = ["".join(map(dice.choice, parts)) for _ in range(150)] + [str(2**53), str(2**53 + 1)]
        for one in texts:
            for other in texts:
                self.assertEqual(
                    canonical(one) == canonical(other), Decimal(one) == Decimal(other), (one, other)
                )

    def test_extraction(self):
        for output, extract, score in [
            ('{"pass": false, "score": 9007199254740993}', "json:score", "9007199254740993"),
            ('warming up\n{"a": [{"b": 1.50}]}\n', "json:a.0.b", "1.50"),
            ('{"/x/y.py": {"mi": 7}}', "json:*.mi", "7"),
            ("rated at -2.5/10 (was 3/10)", r"regex:rated at (\S+)/10", "-2.5"),
        ]:
            self.assertEqual(read_score(output, extract), score)
        self.assertIn("'true', not a number", self.complaint('{"score": true}', "json:score"))
        self.assertIn("'NaN', not a number", self.complaint('{"score": NaN}', "json:score"))
        self.assertIn("several different", self.complaint("n=1 n=2", r"regex:n=(\d)"))

    def test_a_score_alone_on_the_last_line_gets_a_pattern_that_reads_it(self):
        text = "72 rows\n865\n"
        self.assertEqual(read_score(text, self.complaint(text, None).split("'")[-2]), "865")

    def test_the_suggested_setting_reads_the_number(self):
        for output, score in [
            ('{"pass": true, "n": 3, "score": 0.5}', "0.5"),
            ('{"/a/b.py": {"mi": 70.1}}', "70.1"),
            ("Your code has been rated at 3.33/10", "3.33"),
            ("  12 /tmp/x1/a.py", "12"),
            ("Total (all): -4e-2.", "-4e-2"),
            ("a.py:1:8: F401\na.py:9:1: E711\nFound 2 errors.\n[*] 1 fixable with --fix.", "2"),
        ]:
            setting = self.complaint(output).rpartition("set metric_extract to ")[2].strip("'")
            self.assertEqual(read_score(output, setting), score, setting)


class Tables(support.ScratchCase):
    def test_any_text_survives_a_trip_through_awk(self):
        dice = random.Random(2)
        pieces = ["\t", "\n", "\r", "\\", "\\x09", "-", "#", "\0", "é", "\udcff", " ", "0e12", "%s", "&"]
        rows = [["".join(dice.choices(pieces, k=dice.randrange(4))) for _ in "ab"] for _ in range(500)]
        source, copy = str(self.dir / "in.tsv"), self.dir / "out.tsv"
        tables.write(source, "t", ["a", "b"], rows)
        program = self.write(
            "p.awk", 'BEGIN { print "#t\\na\\tb" } { print field_of(get("a")), field_of(get("b")) }'
        )
        command = ["awk", "-f", str(support.SCRIPTS / "judges/tables.awk"), "-f", str(program), source]
        copy.write_bytes(subprocess.check_output(command, env=support.environment(LC_ALL="C")))
        self.assertEqual([[row["a"], row["b"]] for row in tables.read(str(copy))], rows)


class Choosing(unittest.TestCase):
    def test_a_sample_is_seeded_and_spans_the_sizes(self):
        dice = random.Random(3)
        for _ in range(100):
            artifacts = [Artifact(f"f{n}", "", dice.randrange(50), "") for n in range(dice.randrange(2, 60))]
            count = dice.randrange(2, 70)
            sample = spread(artifacts, count, 7)
            self.assertEqual(len(set(sample)), min(count, len(artifacts)))
            sizes = sorted(artifact.size for artifact in artifacts)
            self.assertEqual((sample[0].size, sample[-1].size), (sizes[0], sizes[-1]))
            self.assertEqual(sample, spread(artifacts[::-1], count, 7))
        artifacts = [Artifact(f"f{n}", "", n, "") for n in range(1000)]
        self.assertNotEqual(spread(artifacts, 10, 1), spread(artifacts, 10, 2))
        self.assertEqual(len(spread(artifacts, 0, 1)), 1000)

    def test_globs(self):
        paths = ["a.js", "src/b.ts", "src/deep/c.ts", "d.json"]
        for glob, chosen in [
            ("*.js", ["a.js"]),
            ("*.js, *.json", ["a.js", "d.json"]),
            ("*.{js,ts}", paths[:3]),
            ("src/*.ts", ["src/b.ts"]),
            ("./src/**/*.ts", paths[1:3]),
            ("**/[!ab].*", paths[2:]),
        ]:
            self.assertEqual(list(filter(matcher(glob), paths)), chosen, glob)
