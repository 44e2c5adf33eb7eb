"""A labels file as people save it reads like a clean one, or is refused with its line and the cause."""

import random
import unittest

import support
from helpers.base.errors import HarnessError
from helpers.base.run import Run
from helpers.inputs.labels import cells
from helpers.inputs.labels.reader import labelled_paths, read_labels
from helpers.inputs.settings.resolve import resolve

CLEAN = "path,outcome,accepted\nsrc/a.py,1,2.5\nsrc/é b.py,0,1200\n"
EXPECTED = [("src/a.py", True, 2.5), ("src/é b.py", False, 1200)]


class LabelsFiles(support.ScratchCase):
    def setUp(self):
        super().setUp()
        for name, _, _ in EXPECTED:
            self.write(name, "")

    def run_for(self, content, *flags):
        run = Run(str(self.dir))
        run.request = resolve(["--labels-csv", str(self.write("labels.csv", content)), *flags], {})
        return run

    def rows(self, content, *flags):
        rows = read_labels(self.run_for(content, *flags)).rows
        return [(row.path[len(str(self.dir)) + 1 :], row.outcome, row.accepted) for row in rows]

    def test_saved_forms_read_alike(self):
        for content in (
            CLEAN,
            *(CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
            CLEAN.replace("\n", "\r\n"),
            CLEAN.replace(",", "\t"),
            CLEAN.replace(",", " , "),
            CLEAN.replace("é", "e\u0301"),
            CLEAN.replace("src/", ".\\src\\"),
            CLEAN.replace("src/", f"{self.dir}/src/../src/"),
            CLEAN + CLEAN + "./src/a.py,yes,\n",
            "sep=;\nPath;Outcome;Accepted\nsrc/a.py;WAHR;2,5\nsrc/é b.py;FALSCH;1.200\n",
            'Bugs, by path\n\n,ACCEPTED , n,n,"Path",outcome\n'
            ',"2,5",1,2,src/a.py,7\n,,,\n,1200,,,src/é b.py,0.0,\n',
            'path,note,outcome,accepted\nsrc/a.py,"two\nlines",Yes,2.5\n'
            '# ignored\nsrc/é b.py,5" disk,no,"1,200"',
            "path,path,outcome,outcome,accepted\nant,src/a.py,1,true,2.5\nant,src/é b.py,,0,1.2e3\n",
        ):
            with self.subTest(content):
                self.assertEqual(self.rows(content), EXPECTED)

    def test_other_headers_can_be_chosen(self):
        content = CLEAN.replace("path,outcome,accepted", "File name,bug,Expert")
        flags = ("--path-column=file_name", "--outcome-column=BUG", "--accepted-column=expert")
        self.assertEqual(self.rows(content, *flags), EXPECTED)

    def test_blank_cells_and_absent_columns_are_kept_apart(self):
        labels = read_labels(self.run_for("path,outcome,bug\nsrc/a.py,N/A\n,1,1\nsrc/é b.py,1\n"))
        self.assertEqual([row.outcome for row in labels.rows], [None, True])
        self.assertEqual((labels.absent, labels.unused, labels.pathless), (["accepted"], ["bug"], [3]))

    def test_folders_are_labelled_when_they_are_the_unit(self):
        run = self.run_for("path\nsrc/\n./src\n", "--corpus-unit=dir")
        self.assertEqual(labelled_paths(run), [str(self.dir / "src")])

    def test_bad_files_are_refused_with_the_line_and_cause(self):
        for content, said, *flags in (
            ("", "is empty"),
            ("path,outcome\n\n", "no rows"),
            (b"PK\x03\x04\x00\x00\x81\x8d" + b"x" * 50, "not text"),
            ("file,outcome\nsrc/a.py,1\n", "line 1: no column is called 'path'.*path_column"),
            (CLEAN, "no column is called 'outcom'.*did you mean outcome", "--outcome-column=outcom"),
            (
                CLEAN + "\ngone.py,1,1\nlost.py,1,1\n",
                r"line 5: no such file: 'gone.py'.*'lost.py' \(line 6\)",
            ),
            ("id,path\n#1,gone.py\n#2,src/a.py\n", "line 2: no such file"),
            (CLEAN + "src,1,1\n", "line 4: .*corpus_unit to dir"),
            (CLEAN + "C:\\src\\a.py,1,1\n", "line 4: .*Windows drive"),
            (CLEAN + "./src/a.py,0,2.5\n", "line 4: 'src/a.py' is also on line 2, with another outcome"),
            (CLEAN.replace(",0,", ",2,"), "line 3: .*holds 1/2 and no 0"),
            (CLEAN.replace(",0,", ",-1,"), "line 3: .*'-1' is not an outcome"),
            (CLEAN.replace(",0,", ",0.4,"), "line 3: .*'0.4' is not an outcome"),
            (CLEAN.replace(",0,", ",maybe,"), "line 3: .*'maybe' is not an outcome"),
            (CLEAN.replace("2.5", "2,5"), "line 2: .*has 4 cells"),
            (CLEAN.replace("2.5", "inf"), "line 2: .*'inf' is not a number"),
            (CLEAN.replace("2.5", '"1,234"'), "line 2: .*decimal mark or a thousands separator"),
            ('path,note\nsrc/a.py,"open\nsrc/é b.py,x\n', "line 2: a double quote"),
            ("path,outcome,outcome\nsrc/a.py,1,0\n", "line 2: two columns"),
        ):
            with self.subTest(content), self.assertRaisesRegex(HarnessError, said):
                self.rows(content, *flags)

    def test_damaged_files_are_read_or_refused_but_never_crash(self):
        dice, refused = random.Random(0), 0
        for _ in range(200):
            data = bytearray(CLEAN.encode())
            for _ in range(dice.randint(1, 3)):
                data.insert(dice.randrange(len(data)), dice.choice(b'\0\n\r\t ",;.-\\/#%1e\xff'))
            try:
                self.assertTrue(self.rows(bytes(data)))
            except HarnessError:
                refused += 1
        self.assertTrue(0 < refused < 200)


class Numbers(unittest.TestCase):
    def test_a_column_survives_each_way_of_writing_numbers(self):
        dice = random.Random(0)
        for group, mark in (("", "."), (",", "."), (".", ","), ("", ","), ("\u202f", ","), ("'", ".")):
            values = [0.5] + [round(dice.uniform(-9, 9) * 10 ** dice.randrange(7), 3) for _ in range(200)]
            values += [1234, -999_000, 7.125]
            spelled = [f"{value:,}".translate({ord(","): group, ord("."): mark}) for value in values]
            self.assertEqual(cells.read_numbers(spelled, mark == ","), values)

    def test_a_doubtful_mark_is_accepted_only_where_the_order_is_the_same(self):
        self.assertEqual(cells.read_numbers(["1,250", "3,125", "0"], True), [1.25, 3.125, 0])
        self.assertEqual(cells.read_numbers(["1.250", "950", "12 %"], False), [1.25, 950, 0.12])
        with self.assertRaises(cells.BadCell):
            cells.read_numbers(["1.250", "950"], True)
