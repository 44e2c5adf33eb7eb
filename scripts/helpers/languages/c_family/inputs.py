"""Whole files made from nothing: the specimen, edge inputs and the shapes of the size ramp."""

from __future__ import annotations

from functools import partial
from typing import Callable

from helpers.languages.c_family.dialects import Dialect
from helpers.languages.c_family.source import BOM
from helpers.languages.c_family.writer import WRITERS, Writer, indented, joined
from helpers.languages.constructs import TANGLE, Grammar
from helpers.languages.interface import EdgeInput, InputShape

# A function without a result, since some wrappers fit only those.
_PROCEDURES = {
    "JavaScript": "function %s(value)",
    "TypeScript": "function %s(value: number): void",
    "Go": "func %s(value int)",
    "Rust": "fn %s(value: i64)",
}


def specimen(dialect: Dialect) -> str:
    writer = WRITERS[dialect.name]
    signature = _PROCEDURES.get(dialect.name, "static void %s(int value)")
    steps = [f"total -= 1{writer.end} ", "settle(", f"    total){writer.end}"]
    procedure = [
        signature % "report" + " {",
        *indented(
            [writer.declare("total", "value") + " // the start", "", "// Small totals are left alone."]
        ),
        *indented(writer.branch("total > 3", steps)),
        "}",
    ]
    settle = [writer.doc % "settle brings a value into range.", *writer.function("settle", writer.mixed(1))]
    return writer.file([settle, procedure])


def _many_functions(writer: Writer, count: int) -> str:
    return writer.file(writer.function(f"step{number}", writer.mixed(number % 97)) for number in range(count))


def realistic(dialect: Dialect, lines: int) -> str:
    writer = WRITERS[dialect.name]
    members: list[list[str]] = []
    while lines > 0 or not members:
        number = len(members)
        body = ["// Step towards the limit.", *writer.mixed(number % 97), *writer.statements(number % 4)]
        members.append(
            [writer.doc % f"step{number} moves a value on.", *writer.function(f"step{number}", body)]
        )
        lines -= len(members[-1]) + 1
    return writer.file(members)


def _long_body(writer: Writer, count: int) -> str:
    return writer.file([writer.function("step", writer.branches(count))])


def _table(writer: Writer, count: int, separator: str = "\n    ") -> str:
    opening, closing = writer.table
    rows = "".join(f"{separator}{number}, {number % 7}, {number % 11}," for number in range(count))
    return writer.file([[opening + rows + separator[:1] + closing]])


def _nested(writer: Writer, depth: int) -> str:
    """Deeply nested code, without indentation, so that its size grows with the depth and not its square."""
    opening = [writer.condition % f"total > {level}" for level in range(depth)]
    return writer.file([writer.function("step", [*opening, *writer.statements(1), *["}"] * depth])])


def shapes(dialect: Dialect) -> list[InputShape]:
    def encoded(make: Callable[[Writer, int], str], count: int) -> bytes:
        return make(WRITERS[dialect.name], count).encode()

    return [
        InputShape("many-functions", "functions", partial(encoded, _many_functions), 10, 8_000),
        InputShape("long-body", "branches", partial(encoded, _long_body), 10, 50_000),
        InputShape("long-statement", "rows", partial(encoded, _table), 25, 150_000),
        # Clang's default limit is 256 brackets.
        InputShape("deep-nesting", "levels", partial(encoded, _nested), 4, 200),
    ]


def edge_inputs(dialect: Dialect) -> list[EdgeInput]:
    writer = WRITERS[dialect.name]
    plain = writer.file([writer.function("settle", writer.mixed(1))])

    def edge(probe: str, what: str, text: str, same_as: str = "", extends: str = "") -> EdgeInput:
        return EdgeInput(probe, what, text.encode(), same_as.encode() or None, extends.encode() or None)

    nothing = writer.opening.rstrip() + "\n" if writer.opening else ""
    foreign = writer.definitions(
        "Gr\u00f6\u00dfe", [writer.function("gr\u00f6\u00dfe_\u5024", writer.branches(1))]
    )
    rows = [
        edge("empty", "a file with only its package clause" if nothing else "an empty file", nothing),
        edge("minimal", "a file with one tiny function", writer.file([writer.function("same", [])])),
        edge("sparse", "a file with only comments", "// Nothing here yet.\n\n/* Nor here. */\n\n" + nothing),
        edge("sparse", "a file with no functions", writer.file([[writer.constant % ("LIMIT", 3)]])),
        edge("unterminated", "a file with no final newline", plain.rstrip(), extends=plain),
        edge(
            "unterminated",
            "a file that ends in a comment with no newline",
            plain + "// The end",
            extends=plain,
        ),
        edge(
            "non-ascii",
            "a file with non-ASCII comments",
            f"// Gr\u00f6\u00dfe \u5024 \U0001f642\n\n{plain}",
            extends=plain,
        ),
        edge("non-ascii", "a file with non-ASCII names", "\n".join([plain, *foreign, ""]), extends=plain),
        edge("large", "a file with 3,000 branches in 600 functions", _many_functions(writer, 600)),
        edge("large", "a function with 3,000 branches", _long_body(writer, 3000)),
        edge("extremes", "a file with 100 nested blocks", _nested(writer, 100)),
        edge("extremes", "a file with a line of 60,000 characters", _table(writer, 5000, " ")),
    ]
    if dialect.name != "Java":  # javac refuses one
        rows.append(edge("bom", "a file that starts with a byte-order mark", BOM + plain, plain, plain))
    return rows


def grammar(dialect: Dialect, suffix: str) -> Grammar:
    writer = WRITERS[dialect.name]

    def function(name: str, statements: str) -> str:
        lines = writer.function(name, statements.splitlines() or writer.statements(1))
        return joined(writer.definitions(name.title(), [lines]))

    doc = writer.doc % "first hands back the value as it came, whatever that may happen to be."
    first = writer.definitions("First", [[doc, *writer.function("first", [])]])
    loop = [writer.loop % "total > 0", *(f"    {step}{writer.end}" for step in TANGLE), "}"]
    return Grammar(
        writer.constructs("jsx") if suffix in (".jsx", ".tsx") else writer.constructs(),
        first=writer.opening + joined(first),
        gap="\n",
        function=function,
        branches=lambda count: joined(writer.branches(count)),
        step=joined(writer.statements(1)),
        body=joined(line[4:] for line in writer.function("any", writer.branches(3))[1:-1]),
        tangled=writer.file([writer.function("tangled", loop)]),
    )
