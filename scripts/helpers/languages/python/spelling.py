"""Plans that spell the same expression another way."""

from __future__ import annotations

import ast
from typing import Iterator

from helpers.languages.python.rewriting import Plan
from helpers.languages.python.source import PythonSource, Splice

_NEED_PARENTHESES = (ast.Yield, ast.YieldFrom, ast.NamedExpr)


def quoted_with(quote: bytes) -> Plan:
    """Change strings to this quote. Those with a quote inside are left, so that no escape has to change."""

    def plan(source: PythonSource) -> list[Splice]:
        text, mask = source.text, source.mask
        patches = []
        for start, end in source.scan.strings:
            old = text[start : start + 1]
            # Two strings that touch, as in ''"a", could fuse into a triple quote.
            if old == quote or b'"' in mask[start - 1 : start] + mask[end : end + 1]:
                continue
            width = 3 if text.startswith(old * 3, start) else 1
            content = text[start + width : end - width]
            if old not in content and quote not in content:
                patches += [(start, start + width, quote * width), (end - width, end, quote * width)]
        return patches

    return plan


def _whole_expressions(source: PythonSource) -> Iterator[ast.expr]:
    """Conditions, and values that are assigned or returned."""
    for statement in source.statements:
        if isinstance(statement, (ast.If, ast.While)):
            yield statement.test
        elif isinstance(statement, (ast.Assign, ast.AugAssign, ast.Return)):
            value = statement.value
            if value is not None and not isinstance(value, ast.Starred):
                yield value


def parentheses_added(source: PythonSource) -> list[Splice]:
    patches = []
    for expression in _whole_expressions(source):
        start, end = source.start(expression), source.end(expression)
        patches += [(start, start, b"("), (end, end, b")")]
    return patches


def parentheses_removed(source: PythonSource) -> list[Splice]:
    mask = source.mask
    patches = []
    for expression in _whole_expressions(source):
        start, end = source.start(expression), source.end(expression)
        enclosed = mask[start - 1 : start] == b"(" and mask[end : end + 1] == b")"
        if enclosed and b"\n" not in mask[start:end] and not isinstance(expression, _NEED_PARENTHESES):
            after_keyword = mask[start - 2 : start - 1].isalpha()
            patches += [(start - 1, start, b" " if after_keyword else b""), (end, end + 1, b"")]
    return patches
