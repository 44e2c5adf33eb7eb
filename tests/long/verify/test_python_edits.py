"""Every Python edit is what it claims, by the independent oracles of bench/python_edits.py."""

import ast
import random
import sys
import unittest

import support  # noqa: F401
from bench.python_edits import BUNDLES, EDITS, KINDS, PYTHON, File, fault, library_files, trials
from helpers.base.probes import PROBES
from helpers.languages.python import rewriting

SPECIMEN = PYTHON.specimen()
AWKWARD = {
    "empty": b"",
    "only a comment": b"# alone",
    "only a shebang": b"#!/usr/bin/env python3",
    "only a docstring": b'"""Text."""',
    "shebang and cookie": b"#!/bin/python\n# coding: latin-1\ndef f(a):\n  b = '\xe9'  # \xe8\n",
    "cookie below a blank line": b"\n# coding: cp1252\nx = '\x80'\n",
    "a comment that only looks like a cookie": b"\n\n# coding: latin-1\nx = '\xc3\xa9'\n",
    "Shift JIS": "# coding: shift_jis\ndef f():\n    name = '\u8868'\n    return name\n".encode("shift_jis"),
    "BOM": b"\xef\xbb\xbfx = ('\xc3\xa9'); y = 2\nif x:\n    y = 3\n",
    "CRLF": SPECIMEN.replace(b"\n", b"\r\n"),
    "CR": b"def f(a):\r    text = '''x\ry'''\r\r    return text\r",
    "mixed line ends": b"def f(a):\r\n  total = a\n  if a:\r    total = (1,\r\n 2)\n  return total\r\n",
    "form feeds": b"def f():\n\x0c    total = 1\n\x0c\n    return total\n\x0c\n\x0cclass A: pass\n",
    "tabs and spaces": b"if a:\n\tdef f(b):\n\t    if b:\n\t    \treturn(b)\n",
    "backslashes": b"def f(a): \\\n  return a + \\\n  1\nx = 'a\\\n  b' \\\n  'c'\nclass \\\n  A: pass\n",
    "code in strings": b"x = '''\n  # no comment  \n\nif (:\n'''\ny = ''\"a\" r'\\'' \"#\"\n",
    "one-line blocks": b'def f(): "doc"; return 1\nclass A: x = 1; y = 2\nif f: f();\nelse: pass\n',
    "future": b'"doc"; from __future__ import annotations; import os\ndef f():\n  t = int\n  v: t = 1\n',
    "two strings": b'"one"\n"two"\ndef f():\n    "one"\n    "two"\n    return 1\n',
    "decorators": b"@a\n# why\n@b(1,\n  2)\nasync def f(x, /, *y, z=1, **k):\n    await x\n",
    "unfinished last line": b"class A:\n    def f(self):\n        return 1  # end",
    "values that need care": b"def f(a):\n  x = yield\n  y = (yield)\n  z = (n := 1)\n  return *a, x\n",
    "parses without compiling": b"return 1\nx = *a\n",
    "warnings": b"x = '\\d'\ny = x is 1\n",
}
if sys.version_info >= (3, 10):
    AWKWARD["match"] = (
        b"def f(a):\n rest = 1\n match a:\n  case [*rest]: a = 1\n  case _:\n   a = 2\n match = 3\n"
    )
if sys.version_info >= (3, 12):
    AWKWARD["nested f-strings"] = (
        b'def f(a):\n  x = f"{a["#"]:{"("}>#5} {{ \\N{BULLET} {f"{\n a # it\'s\n}"!r}"  # real\n'
        b'  assert"{"\n  if"{": y = rf\'\\{a}\\\'\'\n  return x\n'
    )


def edited(name, text):
    data = EDITS[name].make(text.encode())
    return data and data.decode()


class Soundness(unittest.TestCase):
    def assert_sound(self, data):
        self.assertTrue(PYTHON.editable(data))
        self.assertEqual([(name, found) for name, found in trials(data) if found], [])

    def test_every_edit_and_bundle_applies_to_the_specimen(self):
        self.assertEqual(dict(trials(SPECIMEN)), dict.fromkeys([*EDITS, *BUNDLES]))

    def test_awkward_files(self):
        for name, data in AWKWARD.items():
            with self.subTest(name):
                self.assert_sound(data)

    def test_awkward_files_are_still_edited(self):
        for name, data in AWKWARD.items():
            for bundle in ("expand", "grow"):
                with self.subTest(name, bundle=bundle):
                    self.assertIsNotNone(rewriting.apply_bundle(data, BUNDLES[bundle]))

    def test_a_sample_of_the_standard_library(self):
        contents = [path.read_bytes() for path in library_files(sample=20, seed=1, largest=8000)]
        accepted = list(filter(PYTHON.accepts, contents))
        self.assertGreater(len(accepted), 10)
        for data in accepted:
            with self.subTest(data[:60]):
                self.assert_sound(data)

    def test_edits_work_on_what_other_edits_make(self):
        chance = random.Random(4)
        edits = [
            e for e in EDITS.values() if e.probe != "broken-syntax" and not e.name.startswith(("hu", "he"))
        ]
        for _ in range(25):
            data = SPECIMEN
            for edit in chance.sample(edits, 5):
                result = edit.make(data)
                if result is not None:
                    self.assertIsNone(fault(File(data), result, [edit]), (edit.name, data))
                    data = result

    def test_the_oracles_catch_bad_edits(self):
        before = b'def f(a):\n    "doc "\n    low = 1\n    high = 2\n    return low\n'
        for name, after in (
            ("trailing-space-removed", before.replace(b"doc ", b"doc")),
            ("shorter-names", before.replace(b"low", b"b").replace(b"high", b"b")),
            ("shorter-names", before.replace(b"return low", b"return b")),
            ("statements-inside", before.replace(b":\n", b":\n    new = 1\n")),
            ("bodies-under-if", before.replace(b"high = 2", b"pass")),
            ("broken-end", before + b"pass\n"),
        ):
            with self.subTest(name):
                self.assertIsNotNone(fault(File(before), after, [EDITS[name]]))

    def test_a_plan_that_changes_the_tree_is_refused(self):
        for old, new in ((b"1", b"1.0"), (b"1", b"True"), (b"a", b"b"), (b"'x'", b"b'x'"), (b"+", b"-")):
            data = b"y = a + 1, 'x'\n"
            patch = (data.index(old), data.index(old) + len(old), new)
            self.assertIsNone(rewriting.patching(lambda source, patch=patch: [patch])(data))

    def test_a_bundle_keeps_the_edits_that_can_be_proved(self):
        data = AWKWARD["a comment that only looks like a cookie"].replace(b"\xc3\xa9", b"e")
        bundle = [EDITS["blank-lines-removed"], EDITS["final-newline"]]
        self.assertEqual(PYTHON.combine(data, bundle), (data[:-1], bundle[1:]))

    def test_what_does_not_parse_is_neither_accepted_nor_edited(self):
        for data in (b"def f(:\n", b"x = 1\0\n", b"# \xe9\n", b"# coding: nonsense\n", b"# coding: hex\n"):
            with self.subTest(data):
                self.assertFalse(PYTHON.accepts(data))
                self.assertEqual([edit.name for edit in EDITS.values() if edit.make(data) is not None], [])
                self.assertEqual(PYTHON.combine(data, BUNDLES["expand"]), (data, []))
                self.assertEqual(list(PYTHON.reductions(data)), [])

    def test_each_edit_has_its_own_name_and_a_probe_of_its_check(self):
        self.assertEqual(len(EDITS), sum(map(len, KINDS.values())))
        for kind, check in (("neutral", "invariance"), ("growth", "monotonicity"), ("moves", "gaming")):
            self.assertEqual({PROBES[edit.probe].check for edit in KINDS[kind]}, {check})


class Form(unittest.TestCase):
    def test_removing_comments_keeps_the_shebang_the_cookie_and_strings(self):
        head = b"#!/bin/python\r\n# coding: latin-1\r\n"
        data = head + b"# gone\r\nx = '# \xe9'  # gone\r\n"
        self.assertEqual(EDITS["comments-removed"].make(data), head + b"x = '# \xe9'\r\n")
        self.assertIn("\xe9", PYTHON.show(data))

    def test_an_edit_leaves_mixed_line_ends_as_they_are(self):
        data = b"a = 1\r\nb = 2\nc = 3\rd = 4\r\n"
        self.assertEqual(
            EDITS["trailing-space-added"].make(data), b"a = 1  \r\nb = 2  \nc = 3  \rd = 4  \r\n"
        )

    def test_edits_with_two_directions_undo_each_other(self):
        text = "def f(a, b):\n  c = g(a, 'x')\n  b = [a, c]\n  return b\n"
        for there, back in (
            ("lines-wrapped", "lines-joined"),
            ("semicolons-added", "semicolons-removed"),
            ("parentheses-added", "parentheses-removed"),
            ("double-quotes", "single-quotes"),
            ("blank-lines-added", "blank-lines-removed"),
            ("trailing-space-added", "trailing-space-removed"),
            ("tab-indent", "narrow-indent"),
            ("trailing-comments", "comments-removed"),
            ("line-ends", "line-ends"),
            ("final-newline", "final-newline"),
        ):
            with self.subTest(there):
                self.assertEqual(edited(back, edited(there, text)), text)

    def test_a_placebo_differs_only_in_its_words(self):
        for move in (move for move in KINDS["moves"] if move.placebo):
            real, placebo = move.make(SPECIMEN), move.placebo(SPECIMEN)
            self.assertEqual(list(map(len, real.splitlines())), list(map(len, placebo.splitlines())))
            for comment in move.what.split("`")[1::2]:
                self.assertIn(comment.encode(), real)
                self.assertNotIn(comment.encode(), placebo)

    def test_heavy_growth_is_the_same_at_both_ends(self):
        start, end = (EDITS[name].make(SPECIMEN) for name in ("heavy-start", "heavy-end"))
        added = end[len(SPECIMEN) :]
        self.assertEqual(start.replace(added, b""), SPECIMEN)
        self.assertLess(start.index(added), start.index(b"import"))

    def test_growth_never_reuses_a_name(self):
        twice = edited("heavy-end", edited("heavy-end", ""))
        self.assertEqual(len({function.name for function in ast.parse(twice).body}), 20)


class Renaming(unittest.TestCase):
    def test_a_closure_follows_its_variable(self):
        self.assertEqual(
            edited("shorter-names", "def f(a):\n  total = a\n  return lambda: g(total=total).total + b\n"),
            "def f(a):\n  c = a\n  return lambda: g(total=c).total + b\n",
        )

    def test_names_that_something_could_see_are_kept(self):
        for line in (
            "return locals()",
            "return eval('1')",
            "return dir()",
            "return f'{total=}'",
            "import total.part",
            "def g(total): pass",
            "def g(a: total): pass",
            "class A: total = total",
            "def g(): global total",
            "def g(): nonlocal total",
            "try: pass\n  except E as total: pass",
            *["type total = int"] * hasattr(ast, "TypeAlias"),
        ):
            with self.subTest(line):
                self.assertIsNone(edited("longer-names", f"def f():\n  total = 1\n  {line}\n"))

    def test_self_keeps_its_name_even_as_a_local(self):
        text = "class A:\n  def __new__(cls):\n    self = object.__new__(cls)\n    self.size = 1\n"
        self.assertIsNone(edited("longer-names", text))

    def test_only_locals_are_renamed(self):
        for text in (
            "total = 1\nclass A:\n  total = 2\n",
            "def f(total):\n  total = 1\n",
            "def f():\n  global total\n  total = 1\n",
            "def f():\n  return [total for total in total]\n",
            "def f():\n  (total): int\n  return total\n",
        ):
            with self.subTest(text):
                self.assertIsNone(edited("longer-names", text))


PROGRAM = b'''
import asyncio
calls = 0
def __private(): return 1
def counted(first, /, *rest, key=2, **more):
    global calls
    calls += 1
    first += len(rest) + key + len(more) + __private()
    return first, """two
    lines"""
def numbers(limit):
    for number in range(limit):
        yield number
async def later(value):
    await asyncio.sleep(0)
    return value
class Base:
    def name(self):
        return "base"
class Child(Base):
    __secret = 5
    def name(self):
        prefix = super().name()
        return prefix, self.__secret
result = counted(1, 2, key=3, z=4), calls, list(numbers(3)), asyncio.run(later(7)), Child().name()
'''


class Behaviour(unittest.TestCase):
    def test_a_program_gives_the_same_result_after_any_edit(self):
        def result(data):
            variables = {"__name__": "program"}
            exec(data, variables)
            return variables["result"]

        expected = result(PROGRAM)
        for edit in EDITS.values():
            data = edit.make(PROGRAM)
            if edit.probe == "hiding":
                self.assertIsNotNone(data, edit.name)
            if data is not None and edit.probe not in ("broken-syntax", "redefinitions"):
                with self.subTest(edit.name):
                    self.assertEqual(result(data), expected)
