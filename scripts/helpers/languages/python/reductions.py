"""Smaller files for the shrinker, ordered so that a few dozen tries lead to a few lines.

Most faults show on any small function, so those come first. A fault that needs one particular place
is then cornered by keeping a quarter at a time, and what is left is trimmed, the largest cuts first.
"""

from __future__ import annotations

import ast
import re
from itertools import chain
from typing import Iterator, List

from helpers.languages.python import comments, layout, pieces, trees
from helpers.languages.python.rewriting import Splices, in_order, well_formed
from helpers.languages.python.source import PythonSource, Splice, editable_source

Cut = List[Splice]
Suite = List[ast.stmt]
_CLAUSE = re.compile(rb"(?:elif|else|except|finally|case)\b|@")


def reductions(data: bytes) -> Iterator[bytes]:
    if pieces.is_large(data):
        yield pieces.head_of(data)
        return
    source = editable_source(data)
    if source is None:
        return
    seen = set()
    for cut in chain(_small_functions(source), _quarters(source), _trims(source)):
        # Without its declaration, a file in a legacy encoding would mean something else.
        first = 0 if source.encoding == "utf-8" else source.head
        patches = in_order([(max(start, first), end, text) for start, end, text in cut if end > first])
        smaller = source.patched(patches)
        if len(smaller) < len(data) and smaller not in seen:
            seen.add(smaller)
            if well_formed(source, smaller, Splices(patches)):
                yield smaller


def _size(source: PythonSource, suite: Suite) -> int:
    return source.end(suite[-1]) - source.start(suite[0])


def _span(source: PythonSource, suite: Suite) -> tuple[int, int]:
    """Statements, with the comments and blank lines above them."""
    start, end = source.span(suite[0], suite[-1])
    first = bool(source.lines) and start == source.lines[0].start
    return 0 if first else source.past(source.line_at(start - 1)), end


def _dedent(source: PythonSource, suite: Suite, indent: bytes) -> Cut:
    old = source.indent(source.first_line(suite[0]))
    rows = re.compile(b"^" + old, re.MULTILINE).finditer(source.mask, *_span(source, suite))
    return [(*row.span(), indent) for row in rows if old != indent]


def _only(source: PythonSource, statement: ast.stmt) -> Cut:
    start, end = source.span(statement, statement)
    return [(0, start, b""), *_dedent(source, [statement], b""), (end, len(source.text), b"")]


def _prose(source: PythonSource) -> list[Cut]:
    """Docstrings, comments and blank lines."""
    strings = [
        (*source.span(suite[0], suite[0]), b"")
        for suite in _suites(source)
        if len(suite) > 1 and trees.is_string(suite[0]) and source.starts_line(suite[1])
    ]
    return [strings, comments.removed(source), layout.blank_lines_removed(source)]


def _suites(source: PythonSource) -> list[Suite]:
    suites = [source.tree.body, *(suite for s in source.statements for suite in trees.suites_of(s))]
    return [suite for suite in suites if suite and source.starts_line(suite[0])]


def _small_functions(source: PythonSource) -> Iterator[Cut]:
    """Cuts that keep one function: first the smallest with a branch, then ones that more edits apply to."""
    functions = [f for f in source.functions if trees.without_docstring(f.body)]
    functions.sort(key=lambda f: (not trees.branch_count(f), _size(source, trees.without_docstring(f.body))))
    if not functions:
        return
    yield _only(source, functions[0]) + list(chain(*_prose(source)))
    for function in functions:
        code = source.mask[source.start(function) : source.end(function)]
        if b"#" in code and b'"' in code and b" = " in code:
            yield _only(source, function)
            break


def _parts(source: PythonSource, suite: Suite, count: int) -> list[Suite]:
    """Runs of about equal size in bytes, split only where a line starts."""
    share = _size(source, suite) / count
    parts = [[suite[0]]]
    for statement in suite[1:]:
        if source.starts_line(statement) and source.end(statement) - source.start(parts[-1][0]) > 1.2 * share:
            parts.append([])
        parts[-1].append(statement)
    return parts


def _quarters(source: PythonSource) -> Iterator[Cut]:
    """Cuts that keep a quarter of the first block that is not almost all one statement."""
    suite = source.tree.body
    around: Cut = []
    while suite and source.starts_line(suite[0]):
        largest = max(suite, key=lambda statement: _size(source, [statement]))
        inner = trees.suites_of(largest)
        start, end = _span(source, suite)
        if not inner or _size(source, [largest]) < 0.8 * _size(source, suite):
            for part in _parts(source, suite, 4):
                first, last = _span(source, part)
                yield [*around, (start, first, b""), (last, end, b"")]
            return
        suite = max(inner, key=lambda each: _size(source, each))


def _trims(source: PythonSource) -> Iterator[Cut]:
    prose = _prose(source)
    cuts = [list(chain(*prose)), *prose, *_clauses(source), *_rows(source)]
    for suite in _suites(source):
        cuts += _deletions(source, suite)
    cuts.sort(key=lambda cut: sum(len(text) - (end - start) for start, end, text in cut))
    yield from cuts


def _deletions(source: PythonSource, suite: Suite) -> Iterator[Cut]:
    if suite is not source.tree.body:
        yield [(*_span(source, suite), source.indent(source.first_line(suite[0])) + b"pass\n")]
    for count in (2, 4, len(source.text)):
        parts = _parts(source, suite, count)
        if len(parts) > 1:
            yield from ([(*_span(source, part), b"")] for part in parts)
    for statement in suite:
        start, end = _span(source, [statement])
        for inner in trees.suites_of(statement):
            if source.starts_line(inner[0]):
                first, last = _span(source, inner)
                hoisted = _dedent(source, inner, source.indent(source.first_line(statement)))
                yield [(start, first, b""), *hoisted, (last, end, b"")]


def _clauses(source: PythonSource) -> Iterator[Cut]:
    """Cuts that remove a decorator, or a clause such as `else` with its block."""
    lines = source.lines
    for index, line in enumerate(lines):
        if _CLAUSE.match(source.mask, line.code):
            last = index
            while last + 1 < len(lines) and lines[last + 1].depth > line.depth:
                last += 1
            yield [(line.start, source.past(lines[last]), b"")]


def _rows(source: PythonSource) -> Iterator[Cut]:
    """Cuts that remove the middle rows of one long statement, such as a table or a long string."""
    for line in source.lines:
        ends = [line.code + found.end() for found in re.finditer(b"\n", source.text[line.code : line.end])]
        if len(ends) > 1:
            middle = ends[len(ends) // 2]
            yield from ([(ends[0], ends[-1], b"")], [(ends[0], middle, b"")], [(middle, ends[-1], b"")])
