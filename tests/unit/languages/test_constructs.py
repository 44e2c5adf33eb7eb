"""The constructs that tools misread, and the probes that write files from them."""

import ast
import random
import shlex
import shutil
import subprocess
import sys
import unittest

import support
from bench.parsers_accept import written
from helpers.base.probes import PROBES
from helpers.languages import for_suffix
from helpers.languages.python import pieces

SUFFIXES = (".py", ".js", ".tsx", ".java", ".c", ".cpp", ".cs", ".go", ".rs")
KINDS = {
    "statement",
    "definition",
    "marker",
    "common",
    "decision",
    "twin",
    "holder",
    "annotated",
    "either",
    "plain",
    "closer",
}
PYTHON = for_suffix(".py")


class Tables(support.ScratchCase):
    def test_every_language_has_every_kind_and_its_own_lexer_reads_them(self):
        for suffix in SUFFIXES:
            language = for_suffix(suffix)
            rows = language.grammar().constructs
            self.assertEqual({row.kind for row in rows} | {"twin", "annotated"}, KINDS, suffix)
            self.assertEqual(len({(row.kind, row.what) for row in rows}), len(rows), suffix)
            for what, data in written(language.grammar()):
                self.assertTrue(language.editable(data), (suffix, what))

    def test_both_orders_hold_the_same_lines(self):
        for suffix in SUFFIXES:
            grammar = for_suffix(suffix).grammar()
            for row in grammar.of("statement"):
                early, late = (grammar.placed(row, first).splitlines() for first in (True, False))
                self.assertNotEqual(early, late)
                self.assertEqual(sorted(early), sorted(late))

    @unittest.skipUnless(shutil.which("cc"), "needs a C compiler")
    def test_a_c_compiler_takes_them(self):
        files = [
            self.write(f"{n}.c", data) for n, (_, data) in enumerate(written(for_suffix(".c").grammar()))
        ]
        large = [file for file in files if file.stat().st_size > 3000]
        self.assertEqual(len(large), 4)
        subprocess.run(["cc", "-w", "-fsyntax-only", *large], check=True)


class Verdicts(support.ScratchCase):
    def verdicts(self, source, probes, name="a.py", text="def f(a):\n    return a\n", checks="robustness"):
        self.write(f"corpus/{name}", text)
        script = self.write("metric.py", "import re, sys, zlib\ntext = open(sys.argv[1]).read()\n" + source)
        keep_alive = support.SCRIPTS / "helpers/commands/selftest/keep_alive.py"
        others = [name for name in PROBES if PROBES[name].check in checks and name not in probes]
        report = support.report(
            "verify.sh",
            f"--only={checks}",
            METRIC_CMD=shlex.join([sys.executable, "-S", str(script)]),
            METRIC_BATCH_CMD=shlex.join([sys.executable, "-S", str(keep_alive), str(script)]),
            CORPUS_DIR=self.dir / "corpus",
            SENSITIVE_TO=",".join(others),
        )
        found = support.findings(report)
        return [found[probe]["verdict"] if probe in found else None for probe in probes]

    def test_compression_is_not_accused_of_misreading(self):
        source, probes = "print(len(zlib.compress(text.encode())))", ["swallowed-code", "comment-markers"]
        self.assertEqual(self.verdicts(source, probes, checks="robustness,invariance"), ["SKIP", "SKIP"])

    def test_a_maximum_shows_what_one_construct_swallows(self):
        source = (
            "code = re.sub(r\"(?s)//[^\\n]*|'.*?'\", '', "
            "re.sub(r'(?s)/\\*.*?\\*/|\"(\\\\.|.)*?\"', '', text))\n"
            "print(max(part.count('if (') for part in code.split('static inline')) + 1)"
        )
        self.assertEqual(self.verdicts(source, ["swallowed-code"], "a.cpp", "int a;\n"), ["FAIL"])

    def test_giving_up_in_either_order_is_found(self):
        source = "print(1 if 'lambda' in text else 1 + text.count(' if '))"
        self.assertEqual(self.verdicts(source, ["swallowed-code"]), ["FAIL"])

    def test_output_may_have_to_keep_its_lines_but_not_its_words(self):
        text = "one two\nthree four\nfive six\n"
        source = "lines = text.splitlines()\nassert len(lines) == 3\nprint(1 / (len(lines[0].split()) - %d))"
        self.assertEqual(self.verdicts(source % 0, ["excerpts"], "a.txt", text), ["PASS"])
        self.assertEqual(self.verdicts(source % 1, ["excerpts"], "a.txt", text), ["FAIL"])

    def test_a_cut_of_an_unknown_format_may_be_refused(self):
        source = "assert text.endswith('end\\n')\nprint(len(text))"
        self.assertEqual(self.verdicts(source, ["excerpts"], "a.cfg", "begin here\nend\n"), ["PASS"])


class LargePython(unittest.TestCase):
    statements = (
        "x = 1\n",
        "@a\n\n@b\ndef f():\n    pass\n",
        "if a:\n    pass\n# c\nelse:\n    pass\n",
        'y = """\nimport\n"""\n',
        "z = [\nq,\n]\n",
        "w = 1 + \\\nv\n",
        "# " + "filler " * 300 + "\n",
    )
    data = "".join(random.Random(1).choices(statements, k=1000)).encode()

    def test_it_is_accepted_in_pieces_unless_one_is_broken(self):
        self.assertTrue(pieces.is_large(self.data))
        table = b"# rows\nROWS = [\n" + b"    (1, 'a row of the table'),\n" * 9000 + b"]\n"
        for data in (self.data, b"\xef\xbb\xbf" + self.data.replace(b"\n", b"\r\n"), table):
            self.assertTrue(PYTHON.editable(data))
            for fault in (b"a b\n", b"(\n"):
                self.assertFalse(PYTHON.accepts(data + fault) or PYTHON.accepts(fault + data))

    def test_edits_reach_its_head_and_its_end_and_keep_the_rest(self):
        edits = PYTHON.neutral_edits()
        for bundle in ("expand", "compress"):
            edited, applied = PYTHON.combine(self.data, [edit for edit in edits if edit.bundle == bundle])
            self.assertGreater(len(applied), 2)
            self.assertEqual(ast.dump(ast.parse(edited)), ast.dump(ast.parse(self.data)))
        heavy = {edit.name: edit.make for edit in PYTHON.growth_edits()}
        added = heavy["heavy-end"](b"")
        self.assertEqual(heavy["heavy-end"](self.data), self.data + added)
        self.assertEqual(heavy["heavy-start"](self.data).replace(added, b""), self.data)


class Parts(unittest.TestCase):
    def test_a_bulk_edit_can_shrink_to_a_few_lines(self):
        for suffix in SUFFIXES:
            language = for_suffix(suffix)
            data = language.specimen()
            padding = [move for move in language.gaming_edits() if move.probe == "padding"]
            for edit in language.growth_edits() + padding:
                made = filter(None, (each.make(data) for each in (edit, *edit.parts)))
                added = min(variant.count(b"\n") for variant in made) - data.count(b"\n")
                if "copies" not in edit.name:  # those shrink with the file
                    self.assertLess(
                        added, 36 if "heavy" in edit.name or "branchy" in edit.name else 12, edit.name
                    )
