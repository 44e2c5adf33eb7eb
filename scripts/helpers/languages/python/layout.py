"""Plans that change white space, and where lines begin and end."""

from __future__ import annotations

import re

from helpers.languages.python import trees
from helpers.languages.python.rewriting import Plan, Splices
from helpers.languages.python.scanner import ROUND, Line
from helpers.languages.python.source import PythonSource, Splice

# Joining stops short of extreme lines, which the robustness check tries and only warns about.
_LONGEST_JOINED = 1000
_BLANK_ROW = re.compile(rb"^[ \t]*\n", re.MULTILINE)
_ROW_END = re.compile(rb"\n(?<!\\\n)")
_AFTER_SPACE = re.compile(rb"\n(?<=[ \t]\n)")
_BREAK = re.compile(rb"(?<![#\s\\])[ \t]*\\?\n\s*(?![#\s])")
_CALL = re.compile(rb"\((?<=\w\()(?!\s*\))")
_PUNCTUATION = re.compile(rb"[()]|,[ \t]*")
_SEMICOLON = re.compile(rb"(?<![ \t])[ \t]*;[ \t]*")


def blank_lines_added(source: PythonSource) -> list[Splice]:
    return [(line.start, line.start, b"\n") for line in source.lines]


def blank_lines_removed(source: PythonSource) -> list[Splice]:
    return [(*found.span(), b"") for found in _BLANK_ROW.finditer(source.mask)]


def trailing_space_added(source: PythonSource) -> list[Splice]:
    return [(found.start(), found.start(), b"  ") for found in _ROW_END.finditer(source.mask)]


def trailing_space_removed(source: PythonSource) -> list[Splice]:
    patches = []
    for found in _AFTER_SPACE.finditer(source.text):
        end = found.start()
        if source.mask[end] == ord("\n"):
            row = source.text[source.text.rfind(b"\n", 0, end) + 1 : end]
            patches.append((end - len(row) + len(row.rstrip(b" \t")), end, b""))
    return patches


def indented_with(unit: bytes) -> Plan:
    return lambda source: [
        (line.code - len(source.indent(line)), line.code, unit * line.depth)
        for line in source.lines
        if line.depth
    ]


def line_ends_switched(source: PythonSource) -> Splices:
    if b"\n" not in source.text:
        return Splices([])
    return Splices([], line_end=b"\r\n" if source.line_end == b"\n" else b"\n")


def final_newline_switched(source: PythonSource) -> list[Splice]:
    size = len(source.text)
    if source.text.endswith(b"\n"):
        return [(len(source.text.rstrip(b"\n")), size, b"")]
    return [(size, size, b"\n")] if size else []


def wrapped(source: PythonSource) -> list[Splice]:
    """Give each argument of a line's first call or signature a line of its own."""
    mask = source.mask
    brackets = mask.translate(ROUND)
    patches = []
    for line in source.lines:
        call = _CALL.search(mask, line.code, line.end)
        if call is None or mask.find(b"\n", line.code, line.end) >= 0:
            continue
        outer = b"\n" + source.indent(line)
        inner = outer + source.indent_unit
        patches.append((call.end(), call.end(), inner))
        depth = 0
        for found in _PUNCTUATION.finditer(brackets, call.start(), line.end):
            token = found.group()
            depth += (token == b"(") - (token == b")")
            if depth == 0:
                patches.append((found.start(), found.start(), outer))
                break
            if depth == 1 and token.startswith(b",") and brackets[found.end()] != ord(")"):
                patches.append((found.start() + 1, found.end(), inner))
    return patches


def joined(source: PythonSource) -> list[Splice]:
    """Undo wrapping, except around a comment."""
    mask = source.mask
    patches = []
    for line in source.lines:
        if mask.find(b"\n", line.code, line.end) >= 0 and line.end - line.code <= _LONGEST_JOINED:
            for found in _BREAK.finditer(mask, line.code, line.end):
                tight = mask[found.start() - 1] in b"([{" or mask[found.end()] in b")]}"
                patches.append((*found.span(), b"" if tight else b" "))
    return patches


def _simple_lines(source: PythonSource) -> set[Line]:
    """The lines that hold only simple statements, docstrings apart."""
    starts = {source.start(s) for s in source.statements if not trees.suites_of(s) and not trees.is_string(s)}
    return {line for line in source.lines if line.code in starts}


def _adjoins(source: PythonSource, line: Line, following: Line) -> bool:
    """Whether only a line end lies between the two lines, with no comment, blank line or semicolon."""
    return (
        following.start == line.newline + 1
        and source.mask[line.end - 1 : line.newline].strip(b" \t")[-1:] not in b"#;"
    )


def bodies_inlined(source: PythonSource) -> list[Splice]:
    """Put a block of one simple line behind its colon."""
    simple, lines = _simple_lines(source), source.lines
    depths_after = [line.depth for line in lines[2:]] + [0]
    return [
        (header.end, body.code, b" ")
        for header, body, after in zip(lines, lines[1:], depths_after)
        if header.depth < body.depth > after and body in simple and _adjoins(source, header, body)
    ]


def semicolons_added(source: PythonSource) -> list[Splice]:
    simple = _simple_lines(source)
    patches = []
    run_start = 0
    for line, following in zip(source.lines, source.lines[1:]):
        joinable = line.depth == following.depth and line in simple and following in simple
        if joinable and _adjoins(source, line, following) and following.end - run_start <= _LONGEST_JOINED:
            patches.append((line.end, following.code, b"; "))
        else:
            run_start = following.code
    return patches


def semicolons_removed(source: PythonSource) -> list[Splice]:
    return [
        (*found.span(), b"\n" + source.indent(line) if found.end() < line.end else b"")
        for line in _simple_lines(source)
        for found in _SEMICOLON.finditer(source.mask, line.code, line.end)
    ]
