"""Writes small pieces of code that compile in each language. Lines are lists of strings without ends."""

from __future__ import annotations

import re
from typing import Iterable, NamedTuple

from helpers.languages.constructs import Construct, constructs_in


def indented(lines: Iterable[str], indent: str = "    ") -> list[str]:
    return [indent + line if line else "" for line in lines]


def joined(lines: Iterable[str]) -> str:
    return "".join(line + "\n" for line in lines)


class Writer(NamedTuple):
    """One language's spelling of the same few constructs, as templates for `%`."""

    signature: str
    variable: str
    constant: str
    table: tuple[str, str]  # around the rows of a list of numbers
    sources: str  # its files in constructs/
    literals: tuple[str, str]  # the variables for a string and for a character
    condition: str = "if (%s) {"
    loop: str = "while (%s) {"
    end: str = ";"
    opening: str = ""  # what every file starts with
    holder: str = ""  # where functions cannot stand alone
    scope: tuple[str, str, str] | None = None  # around a second function of the same name, and its signature
    doc: str = "/** %s */"

    def constructs(self, *more: str) -> list[Construct]:
        """The language's constructs. Shared rows are written without types, and with semicolons."""

        def spelled(code: str) -> str:
            code = re.sub(
                r"(?m)^(text|more|letter)(?= = )", lambda at: self.literals[at[1] == "letter"] % at[1], code
            )
            if ": number" in self.signature:
                code = re.sub(r"(?<!switch )\(value\)(?= \{| =>)", "(value: number)", code)
            return re.sub(r"(?m);$", self.end, code)

        rows = (row for name in ("braced", *self.sources.split(), *more) for row in constructs_in(name))
        return [row._replace(code=spelled(row.code)) for row in rows]

    def declare(self, name: str, value: str) -> str:
        return self.variable % (name, value) + self.end

    def statements(self, count: int, total: str = "total") -> list[str]:
        return [f"{total} += {number % 89 + 1}{self.end}" for number in range(count)]

    def branch(self, test: str, body: list[str]) -> list[str]:
        return [self.condition % test, *indented(body), "}"]

    def branches(self, count: int, total: str = "total") -> list[str]:
        lines = []
        for number in range(count):
            lines += self.branch(f"{total} > {number + 2}", [f"{total} -= {number % 7 + 1}{self.end}"])
        return lines

    def mixed(self, seed: int) -> list[str]:
        """An ordinary body: a loop, nested branches and a compound condition."""
        inner = self.branch(f"total % {seed % 5 + 2} == 0 && value > {seed}", self.statements(1))
        inner[-1:] = ["} else {", f"    total += {seed % 11 + 2}{self.end}", "}"]
        return [self.loop % f"total < {seed + 40}", *indented(inner), "}", *self.branches(seed % 3 + 1)]

    def function(self, name: str, body: list[str], signature: str = "") -> list[str]:
        result = "return total" if body else "return value"
        lines = [self.declare("total", "value"), *body] if body else []
        return [(signature or self.signature) % name + " {", *indented([*lines, result + self.end]), "}"]

    def definitions(self, name: str, members: Iterable[list[str]]) -> list[str]:
        """Top-level code for some functions or constants, in a class called `name` if they need one."""
        lines = [line for member in members for line in ("", *member)][1:]
        return [self.holder % name, *indented(lines), "}"] if self.holder else lines

    def file(self, members: Iterable[list[str]]) -> str:
        return self.opening + joined(self.definitions("Specimen", members))


_JAVASCRIPT = Writer(
    "function %s(value)",
    "let %s = %s",
    "const %s = %d;",
    ("const table = [", "];"),
    "c_like javascript",
    ("const %s", "const %s"),
    scope=("class %s {", "}", "static %s(value)"),
)
_C = Writer(
    "static inline int %s(int value)",
    "int %s = %s",
    "enum { %s = %d };",
    ("const int table[] = {", "};"),
    "c_like c c_only",
    ("const char *%s", "char %s"),
)
_JAVA = Writer(
    "static int %s(int value)",
    "int %s = %s",
    "static final int %s = %d;",
    ("static final int[] TABLE = {", "};"),
    "c_like java",
    ("String %s", "char %s"),
    holder="class %s {",
    scope=("class %s {", "}", ""),
)
WRITERS = {
    "JavaScript": _JAVASCRIPT,
    "TypeScript": _JAVASCRIPT._replace(
        signature="function %s(value: number): number",
        sources="c_like javascript typescript",
        scope=("class %s {", "}", "static %s(value: number): number"),
    ),
    "Java": _JAVA,
    "C": _C,
    "C++": _C._replace(sources="c_like c cpp", scope=("namespace %s {", "}", "")),
    "C#": _JAVA._replace(
        constant="const int %s = %d;",
        table=("static readonly int[] Table = {", "};"),
        sources="c_like csharp",
        literals=("var %s", "var %s"),
        doc="/// <summary>%s</summary>",
    ),
    "Go": Writer(
        "func %s(value int) int",
        "%s := %s",
        "const %s = %d",
        ("var table = []int{", "}"),
        "go",
        ("_%.0s", "_%.0s"),  # an unused variable is an error
        condition="if %s {",
        loop="for %s {",
        end="",
        opening="package specimen\n\n",
        scope=("type %s struct{}", "", "func (SCOPE) %s(value int) int"),
        doc="// %s",
    ),
    "Rust": Writer(
        "fn %s(value: i64) -> i64",
        "let mut %s: i64 = %s",
        "const %s: i64 = %d;",
        ("const TABLE: &[i64] = &[", "];"),
        "rust",
        ("let %s", "let %s"),
        condition="if %s {",
        loop="while %s {",
        scope=("mod %s {", "}", ""),
        doc="/// %s",
    ),
}
