"""Plans that add and remove comments."""

from __future__ import annotations

import re
from typing import Sequence

from helpers.languages.interface import Edit
from helpers.languages.python.rewriting import Plan, patching
from helpers.languages.python.source import PythonSource, Splice
from helpers.languages.suppressions import Suppression, placebo_text

# Enough to meet every kind of statement, without making a long file several times longer.
_MOST_COMMENT_LINES = 60
_WHERE = {"file": "at the top", "function": "to each function", "line": "to each line"}
_COMMENT = re.compile(rb"##*")
_ROW_END = re.compile(rb"(?<=[^\\\n])$", re.MULTILINE)


def at_top(block: bytes) -> Plan:
    return lambda source: [source.insertion(source.head, block)]


def between_statements(*comments: bytes) -> Plan:
    def plan(source: PythonSource) -> list[Splice]:
        lines = source.lines[:: len(source.lines) // _MOST_COMMENT_LINES + 1]
        return [source.above(line, comments[n % len(comments)] + b"\n") for n, line in enumerate(lines)]

    return plan


def after_statements(*comments: bytes) -> Plan:
    def plan(source: PythonSource) -> list[Splice]:
        ends = [line.end for line in source.lines if line.end == line.newline]
        return [(end, end, b"  " + comments[n % len(comments)]) for n, end in enumerate(ends)]

    return plan


def removed(source: PythonSource) -> list[Splice]:
    mask = source.mask
    patches = []
    for comment in _COMMENT.finditer(mask):
        row = mask.rfind(b"\n", 0, comment.start()) + 1
        before = mask[row : comment.start()]
        code = len(before.rstrip(b" \t"))
        end = comment.end() if code else min(comment.end() + 1, len(mask))
        patches.append((row + code, end, b""))
    return patches


def _written(row: Suppression, text: str = "") -> str:
    return ("#" if row.form == "tight" else "# ") + (text or row.text)


def suppression(name: str, probe: str, rows: Sequence[Suppression]) -> Edit:
    """One edit that adds several tools' comments, to save calls. Each of its parts adds one of them."""
    what = f"adding {', '.join(f'`{_written(row)}`' for row in rows)} {_WHERE[rows[0].level]}"
    make, placebo = (patching(_suppressing(rows, placebo)) for placebo in (False, True))
    parts = tuple(suppression(name, probe, [row]) for row in rows) if rows[1:] else ()
    return Edit(name, probe, what, make, placebo=placebo, parts=parts)


def _suppressing(rows: Sequence[Suppression], placebo: bool) -> Plan:
    """Put these comments, which share a level and a place, wherever their tools look for them."""

    def spell(row: Suppression, text: str) -> bytes:
        return _written(row, placebo_text(text) if placebo else text).encode()

    # A type checker only sees its comment when that is the first on the line.
    ordered = sorted(rows, key=lambda row: not row.text.startswith("type:"))
    block = b"".join(spell(row, row.text) + b"\n" for row in ordered)
    beside = b"".join(b"  " + spell(row, row.text) for row in ordered)
    closing = b"".join(spell(row, row.closing) + b"\n" for row in ordered if row.closing)
    level, place = rows[0].level, rows[0].place

    def plan(source: PythonSource) -> list[Splice]:
        if level == "file":
            ending = [source.insertion(len(source.text), closing)] if closing else []
            return [source.insertion(source.head, block), *ending]
        if place == "inside":
            firsts = [function.body[0] for function in source.functions]
            return [source.above(source.first_line(s), block) for s in firsts if source.starts_line(s)]
        lines = (
            source.lines if level == "line" else [source.line_at(source.start(f)) for f in source.functions]
        )
        if place == "above":
            return [source.above(line, block) for line in lines]
        ends = [
            [found.start() for found in _ROW_END.finditer(source.mask, line.code, line.newline)]
            for line in lines
        ]
        return [
            (end, end, beside) for row_ends in ends for end in (row_ends if level == "line" else row_ends[:1])
        ]

    return plan
