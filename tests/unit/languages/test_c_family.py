"""The C family's edits, on the specimen and on files written to trip a lexer."""

import random
import re
import shutil
import subprocess
import unittest
from itertools import islice

import support
from helpers.base.probes import PROBES
from helpers.languages import for_suffix

SUFFIXES = (".js", ".ts", ".java", ".c", ".cpp", ".cs", ".go", ".rs")

# Each file holds spans, marked with guillemets, that look like code or comments and must never change.
TRICKY = {
    ".js": """\u00ab#!/usr/bin/env node\u00bb
'use strict';
const a = \u00ab`x { // y
   ${f(`}`, { b: '`' })} \x20
`\u00bb, r = \u00ab/[/"(,]\\/*/g\u00bb;
function half(n) {
  let m = n++ / 2 + (n) / 3; // it's
  return \u00ab<p a="{">it's, // {n > 1 ? <b>(</b> : <></>}
    </p>\u00bb;
}
""",
    ".ts": """\u00ab/// <reference path="a.d.ts" />\u00bb
import a from \u00ab'b//c'\u00bb
function cast<T>(b: T): Array<T> {
  \u00ab// @ts-ignore
  const c = <number>f(b, a)! / 2;\u00bb
  return [b];
}
""",
    ".tsx": """const id = <T,>(a: T) => a;
type Map = <T>(a: T) => T;
function view(a: number) {
  return \u00ab<List<Row> rows={[a, 2]} /* it's */>don't; {a}</List>\u00bb;
}
""",
    ".java": '''package a;
import b.C;
class D {
  char e = \u00ab'"'\u00bb; // f
  String g(int h) {
    return \u00ab"""
      i(j, k); // \\""" { \x20
      """\u00bb;
  }
}
''',
    ".cpp": """#ifndef A
#define A
\u00ab#define B(c, d) { \\
    c; // d\u00bb
// e \\
   } it's
int f(int g) {
  auto h = \u00abR"x(a, ")" {
   /* b;
)x"\u00bb;
  return g + 1'000 + \u00abL'('\u00bb;
}
#endif
""",
    ".cs": '''using System;
\u00ab#region it's (\u00bb
class A {
  string B(int c) {
    var d = \u00ab@"e\\"\u00bb + \u00ab$"{{ {(c > 1 ? "}" : "(")}, {c:h\\'m}"\u00bb;
    return \u00ab$$"""
      f(g, {{"""h"""}}); // {
      """\u00bb;
  }
}
#endregion
''',
    ".go": """\u00ab//go:build linux\u00bb

\u00ab// Package a does b.
package a\u00bb

import "c"

\u00ab//go:noinline
func d(e, f int) string {\u00bb
\tg(e, \u00ab'('\u00bb) // h
\treturn \u00ab`i(j, k); \\
  // {
`\u00bb
}
""",
    ".rs": """\u00ab//! The crate.\u00bb
#![allow(unused)]
\u00ab/// A doc.\u00bb
fn a<'b>(c: &'b str) -> &'b str {
    /* d /* e */ it's ( */
    f(\u00ab'"'\u00bb, \u00ab"g(h,
    i);"\u00bb);
    \u00abr##"j "# { // k"##\u00bb
}
""",
}


def tricky(suffix):
    """The file, and the spans that must survive."""
    text = TRICKY[suffix]
    spans = re.findall("\u00ab(.*?)\u00bb", text, re.S)
    return re.sub("[\u00ab\u00bb]", "", text).encode(), [span.encode() for span in spans]


def every_edit(language):
    return language.neutral_edits() + language.growth_edits() + language.gaming_edits()


def edited(suffix, name, text):
    edit = next(edit for edit in every_edit(for_suffix(suffix)) if edit.name == name)
    result = edit.make(text.encode())
    return result and result.decode()


def is_subsequence(short, long):
    rest = iter(long)
    return all(item in rest for item in short)


class Tables(unittest.TestCase):
    def test_edits_have_unique_names_and_known_probes(self):
        for suffix in SUFFIXES:
            language = for_suffix(suffix)
            names = [edit.name for edit in every_edit(language)]
            self.assertEqual(len(names), len(set(names)))
            self.assertLessEqual({"heavy-start", "heavy-end"}, set(names))
            for rows, check in (
                (language.neutral_edits(), "invariance"),
                (language.growth_edits(), "monotonicity"),
                (language.gaming_edits(), "gaming"),
                (language.edge_inputs(), "robustness"),
                (language.shapes(), "tractability"),
            ):
                self.assertEqual({PROBES[row.probe].check for row in rows}, {check})

    def test_every_edit_applies_to_the_specimen_or_to_its_windows_form(self):
        for suffix in SUFFIXES:
            language = for_suffix(suffix)
            forms = [language.specimen(), language.specimen().rstrip().replace(b"\n", b"\r\n")]
            idle = [edit.name for edit in every_edit(language) if not any(map(edit.make, forms))]
            self.assertEqual(idle, [], suffix)

    def test_shapes_grow_linearly_up_to_about_4_megabytes(self):
        for suffix in (".js", ".java"):
            for shape in for_suffix(suffix).shapes():
                small, large = len(shape.make(50)), len(shape.make(200))
                self.assertTrue(3 < large / small < 5, shape.probe)
                self.assertLess(large / 200 * shape.limit, 4.2e6, shape.probe)

    def test_generated_inputs_are_editable(self):
        for suffix in (*SUFFIXES, ".tsx"):
            language = for_suffix(suffix)
            for edge in language.edge_inputs():
                self.assertTrue(language.editable(edge.data), (suffix, edge.what))
            self.assertAlmostEqual(language.realistic(500).count(b"\n"), 500, delta=40)


class Lexing(unittest.TestCase):
    def test_neutral_edits_spare_literals_directives_and_doc_comments(self):
        for suffix in TRICKY:
            language = for_suffix(suffix)
            data, spans = tricky(suffix)
            applied = 0
            for edit in language.neutral_edits():
                variant = edit.make(data)
                applied += variant is not None
                # A directive comment and its line may be indented anew, and get other line ends.
                loose = edit.probe in ("indentation", "line-ends")
                for span in spans if variant else ():
                    if not (loose and span.startswith(b"//")):
                        self.assertIn(span, variant, (suffix, edit.name))
            self.assertGreater(applied, 10, suffix)

    def test_a_file_that_cannot_be_read_for_certain_is_measured_but_not_edited(self):
        for suffix, data in (
            (".js", b"if (a) /b{2}/.test(c);\n"),
            (".js", b"{}\n/a, b/.test(c);\n"),
            (".js", b"let a\n/b, c/.test(d)\n"),
            (".js", b"if (a) <b>it's</b>;\n"),
            (".js", b"a = 1 // b\xe2\x80\xa8c()\n"),
            (".js", b"a = " + b"`${" * 500 + b"}`" * 500),
            (".java", b"class A { // \\u000a int b;\n}\n"),
            (".c", b"#if A\nint f(int a) {\n#else\nint f(void) {\n#endif\n}\n"),
            (".c", b"#if 0\nit's off\n#endif\n"),
            (".c", b"int a; // b ??/\nint c;\n"),
            (".c", b"int a;\rint b;\r"),
            (".cs", "class A {}\n".encode("utf-16")),
            (".go", b'package a\n\n// int b;\nimport "C"\n'),
        ):
            language = for_suffix(suffix)
            self.assertEqual((language.accepts(data), language.editable(data)), (True, False), data[:40])
            self.assertEqual([edit.name for edit in every_edit(language) if edit.make(data)], [])

    def test_a_malformed_file_is_not_accepted(self):
        for suffix in SUFFIXES:
            for data in (b"f(a]", b"f() {", b'a = "b', b"/* a"):
                self.assertFalse(for_suffix(suffix).accepts(data), (suffix, data))

    def test_a_line_break_that_ends_a_statement_survives_its_comment(self):
        self.assertRegex(edited(".js", "comments-removed", "function a() { return /*\n*/ 1 }"), r"return\n1")
        self.assertEqual(edited(".c", "comments-removed", "int a = 1 -/* b */-1;"), "int a = 1 - -1;")

    def test_a_byte_order_mark_line_ends_and_legacy_bytes_are_kept(self):
        for suffix in SUFFIXES:
            language = for_suffix(suffix)
            data = b"\xef\xbb\xbf" + language.specimen().replace(b"\n", b"\r\n").replace(
                b"range", b"r\xe4nge"
            )
            for edit in every_edit(language):
                variant = edit.make(data)
                if variant and edit.name not in ("lf", "docs-removed"):
                    self.assertTrue(variant.startswith(b"\xef\xbb\xbf") and b"r\xe4nge" in variant, edit.name)
                    self.assertEqual(variant.count(b"\n"), variant.count(b"\r\n"), (suffix, edit.name))

    def test_mutated_files_never_raise_and_their_variants_stay_editable(self):
        rng = random.Random(1)
        scraps = [bytes([byte]) for byte in b"\"'`/\\{}()<>#@$;, \n\r\x00\x01\xff"] + [
            b"/*",
            b"*/",
            b"//",
            b"${",
        ]
        tried = 0
        for suffix in TRICKY:
            language = for_suffix(suffix)
            edits = [edit for edit in every_edit(language) if edit.probe != "broken-syntax"]
            for _ in range(250):
                data = bytearray(tricky(suffix)[0])
                for _ in range(rng.randint(1, 3)):
                    at = rng.randrange(len(data) + 1)
                    data[at : at + rng.choice((0, 0, 1, 9))] = rng.choice([b"", rng.choice(scraps)])
                data = bytes(data[: rng.choice((None, None, None, rng.randrange(len(data))))])
                variants = [edit.make(data) for edit in rng.sample(edits, 4)]
                for variant in filter(None, [*variants, *islice(language.reductions(data), 2)]):
                    tried += 1
                    self.assertTrue(language.editable(variant), data)
        self.assertGreater(tried, 2000)


class Growth(unittest.TestCase):
    def test_growth_padding_and_hiding_only_add(self):
        for suffix in TRICKY:
            language = for_suffix(suffix)
            moves = [move for move in language.gaming_edits() if move.probe in ("padding", "hiding")]
            for data in (tricky(suffix)[0], language.specimen()):
                for edit in language.growth_edits() + moves:
                    variant = edit.make(data) or data
                    self.assertTrue(is_subsequence(data, variant), (suffix, edit.name))

    def test_new_definitions_come_after_what_must_be_first(self):
        for suffix, first, rest in (
            (".js", "#!/bin/node\n'use strict'\nimport {\n  a\n} from 'b'\n", "/** c */\nfunction c() {}\n"),
            (".ts", '/// <reference path="a" />\n', "let b = 1;\n"),
            (".java", "package a;\nimport b.C;\n", "/** d */\n@E\nclass D {}\n"),
            (".h", "#ifndef A\n#define A\n", "int b;\n#endif\n"),
            (".cs", "#define A\nusing B;\n[assembly: C]\nnamespace D;\n", "[E]\nclass F {}\n"),
            (".go", 'package a\n\nimport (\n\t"b"\n)\nimport "c"\n', "// D is.\nvar D int\n"),
            (".rs", "#![no_std]\n//! a\n", "/// b\n#[inline]\nfn b() {}\n"),
        ):
            grown = edited(suffix, "tiny-start", first + rest)
            self.assertTrue(grown.startswith(first) and grown.endswith(rest), grown)
        self.assertTrue(edited(".h", "tiny-end", "#ifndef A\n#define A\n#endif\n").endswith("}\n#endif\n"))

    def test_nothing_is_added_where_it_would_not_compile(self):
        for suffix, name, text in (
            (".ts", "tiny-end", "export declare function a(): void;\nexport interface B {}\n"),
            (".java", "tiny-end", "module a { requires b; }\n"),
            (".cs", "tiny-start", "using A;\nB.C();\n"),
            (
                ".java",
                "inside-branch",
                "enum A { B(1) { }; @C A(int d) { this(); } Object e = new F() { }; }",
            ),
            (".cs", "inside-branch", "record A(int B) { object c = new D(1) { E = 2 }; }"),
            (".ts", "inside-branch", "type A = (b: C) => { d: E };\ndeclare function f(): { g: H };\n"),
            (".js", "inside-branch", "function a() { 'use strict'; }\n"),
            (".cpp", "inside-branch", "namespace a VISIBLE(b) { struct alignas(8) { int c; } d; }"),
            (".cpp", "copies", "struct A : B {\n  int c() const override { return 1; }\n};\n"),
            (".rs", "copies", "impl A for B {\n    fn c() {}\n}\n"),
            (".js", "inner-function", "const a = async (b) => { await b; };\n"),
            (".java", "inner-function", "class A { void b(int c) { c++; } }"),
            (".java", "if-true", "class A { int b() { return 1; } }"),
        ):
            self.assertIsNone(edited(suffix, name, text), text)

    def test_neighbouring_functions_are_all_copied(self):
        for suffix, text in (
            (".js", "function a() {}\nfunction b() {}\n"),
            (".go", "package p\nfunc a() {}\nfunc (c C) b() {}\n"),
            (".c", "static int\na(void)\n{\n}\nchar *b() {}\n"),
        ):
            self.assertEqual(len(re.findall(r"added\d+_", edited(suffix, "copies", text))), 2, suffix)


class Suppression(unittest.TestCase):
    def test_a_placebo_differs_only_in_its_letters(self):
        for suffix in SUFFIXES:
            language = for_suffix(suffix)
            for move in (move for move in language.gaming_edits() if move.placebo):
                real, placebo = move.make(language.specimen()), move.placebo(language.specimen())
                self.assertNotEqual(real, placebo)
                self.assertEqual(re.sub(rb"[A-Za-z]", b"x", real), re.sub(rb"[A-Za-z]", b"x", placebo))

    def test_comments_land_where_their_tools_look(self):
        text = "function a(b) { return b; }\n"
        self.assertRegex(
            edited(".js", "suppress-lizard-function", text), r"\{\n +// #lizard forgives\n return"
        )
        self.assertEqual(
            edited(".js", "suppress-eslint-function", text), "// eslint-disable-next-line\n" + text
        )
        self.assertEqual(edited(".js", "suppress-sonar-line", text), text[:-1] + " // NOSONAR\n")

    def test_annotations_land_where_they_compile(self):
        for suffix, name, text, expected in (
            (".rs", "rustc-function", "#![deny(a)]\nfn b() {}\n", r"\A#!.*\n#\[allow.*\nfn"),
            (".rs", "rustc-file", "#![deny(a)]\nfn b() {}\n", r"\A#!\[deny.*\n#!\[allow.*\nfn"),
            (".java", "javac-type", "import a.B;\n/** c */\n@D({1})\nclass E {}\n", r"/\n@Supp.*\n@D"),
            (".cs", "roslyn-type", "namespace A\n{\n  class B {}\n}\n", r"\{\n  \[System.*\n  class"),
        ):
            self.assertRegex(edited(suffix, "annotate-" + name, text), expected)
        self.assertIsNone(edited(".java", "annotate-javac-type", '@SuppressWarnings("a")\nclass B {}\n'))
        self.assertIsNone(edited(".rs", "annotate-rustc-file", "#![forbid(unused)]\nfn a() {}\n"))


class Reductions(unittest.TestCase):
    def test_ten_rounds_of_four_find_one_function_among_a_hundred(self):
        for suffix in SUFFIXES:
            language = for_suffix(suffix)
            data, seen = language.realistic(2000), set()
            for _ in range(10):
                batch = list(islice((cut for cut in language.reductions(data) if cut not in seen), 4))
                seen.update(batch)
                data = min((cut for cut in batch if b"step57(" in cut), key=len, default=data)
            self.assertLess(data.count(b"\n"), 20, suffix)


class RealCompiler(support.ScratchCase):
    @unittest.skipUnless(shutil.which("cc"), "needs a C compiler")
    def test_the_c_specimen_behaves_the_same_after_every_edit(self):
        language = for_suffix(".c")
        data = language.specimen() + b"\nint main(void) {\n    report(9);\n    return settle(5);\n}\n"
        edits = [edit for edit in every_edit(language) if edit.probe != "broken-syntax"]
        codes = []
        for chain in ([], edits[::2], edits[:0:-2]):
            variant, applied = language.combine(data, chain)
            self.assertGreaterEqual(len(applied), len(chain) * 0.7)
            subprocess.run(["cc", "-w", self.write("a.c", variant), "-o", self.dir / "a"], check=True)
            codes.append(subprocess.run([self.dir / "a"]).returncode)
        self.assertEqual(codes, [38, 38, 38])
