"""The Python files that the harness writes itself: edge inputs, shapes and reductions."""

import ast
import sys
import unittest
from itertools import islice

import support  # noqa: F401
from bench.python_edits import PYTHON, File, library_files
from helpers.base.probes import PROBES
from helpers.languages.constructs import constructs_in


class EdgeInputs(unittest.TestCase):
    inputs = PYTHON.edge_inputs()

    def test_each_is_valid_python(self):
        for edge in self.inputs:
            with self.subTest(edge.what):
                self.assertIsNotNone(File(edge.data).code)
                self.assertEqual(PROBES[edge.probe].check, "robustness")

    def test_another_encoding_holds_the_same_code_in_as_many_characters(self):
        pairs = [edge for edge in self.inputs if edge.same_as]
        self.assertEqual([edge.probe for edge in pairs], ["bom", "encoding"])
        for edge in pairs:
            self.assertNotEqual(edge.data, edge.same_as)
            self.assertEqual(File(edge.data).dump, File(edge.same_as).dump)
            self.assertEqual(len(PYTHON.show(edge.data).lstrip("\ufeff")), len(PYTHON.show(edge.same_as)))

    def test_an_extension_keeps_all_of_what_it_extends(self):
        extensions = [edge for edge in self.inputs if edge.extends]
        self.assertTrue(extensions)
        for edge in extensions:
            self.assertTrue(edge.data.startswith(edge.extends.rstrip()), edge.what)

    def test_nothing_is_left_out_but_syntax_that_this_python_lacks(self):
        newer = {(3, 9): 2, (3, 10): 2, (3, 11): 3, (3, 12): 4, (3, 13): 1, (3, 14): 2}
        lacking = sum(count for version, count in newer.items() if version > sys.version_info)
        left_out = set(constructs_in("python")) - set(PYTHON.grammar().constructs)
        self.assertEqual(len(left_out), lacking, left_out)
        self.assertEqual([edge.probe for edge in self.inputs].count("extremes"), 4)

    def test_the_large_file_has_the_branches_that_it_claims(self):
        (large,) = (edge for edge in self.inputs if edge.probe == "large")
        self.assertIn(f"{File(large.data).nodes[0][ast.If]:,} branches", large.what)


class Shapes(unittest.TestCase):
    def test_each_is_valid_and_grows_about_linearly(self):
        for shape in PYTHON.shapes():
            with self.subTest(shape.probe):
                self.assertIsNotNone(File(shape.make(min(shape.limit, 500))).code)
                half, whole = (len(shape.make(size)) for size in (shape.limit // 2, shape.limit))
                self.assertTrue(1.9 < whole / half < 2.25, whole / half)
                self.assertLess(whole, 4_200_000)

    def test_a_realistic_file_has_about_the_lines_asked_for(self):
        for lines in (300, 2000):
            data = PYTHON.realistic(lines)
            self.assertIsNotNone(File(data).code)
            self.assertAlmostEqual(data.count(b"\n") / lines, 1, delta=0.1)


def shrunk(data, fails):
    """Four candidates at a time and forty in all, going on from the smallest that still fails."""
    tried = set()
    for _ in range(10):
        batch = list(islice((each for each in PYTHON.reductions(data) if each not in tried), 4))
        tried.update(batch)
        data = min(filter(fails, batch), key=len, default=data)
    return data


class Reductions(unittest.TestCase):
    long_file = PYTHON.realistic(2000)

    def test_every_candidate_is_smaller_new_and_compiles(self):
        contents = [path.read_bytes() for path in library_files(sample=15, seed=2, largest=8000)]
        for data in [PYTHON.specimen(), *(each for each in contents if File(each).code)]:
            candidates = list(islice(PYTHON.reductions(data), 40))
            self.assertEqual(len(set(candidates)), len(candidates))
            for candidate in candidates:
                self.assertLess(len(candidate), len(data))
                self.assertIsNotNone(File(candidate).code, candidate)

    def test_a_fault_on_any_branch_shrinks_to_a_few_lines(self):
        smallest = shrunk(self.long_file, lambda data: b"def " in data and b" if " in data)
        self.assertLessEqual(smallest.count(b"\n"), 3)

    def test_a_fault_in_one_place_is_cornered(self):
        self.assertEqual(
            shrunk(self.long_file, lambda data: b"total_37 +=" in data), b"self.total_37 += amount\n"
        )

    def test_one_long_statement_loses_its_rows(self):
        (table,) = (shape.make(64) for shape in PYTHON.shapes() if shape.probe == "long-statement")
        self.assertEqual(shrunk(table, lambda data: b"row 41" in data), b'ROWS = [\n    (41, "row 41"),\n]\n')

    def test_the_encoding_and_the_line_ends_survive(self):
        data = b"# coding: latin-1\r\nimport os\r\nclass A:\r\n  def f(a):\r\n    return '\xe9'\r\n"
        self.assertEqual(
            shrunk(data, lambda each: b"\xe9" in each),
            b"# coding: latin-1\r\ndef f(a):\r\n  return '\xe9'\r\n",
        )
