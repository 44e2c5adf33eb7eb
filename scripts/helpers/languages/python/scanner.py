"""Find the strings, comments and logical lines of source that is known to parse.

The standard tokenizer would cost several times a metric's whole call. A mistake here cannot spoil
a verdict: it only yields an edit that fails its proof.
"""

from __future__ import annotations

import re
import sys
from typing import NamedTuple

_STRING = b"|".join(
    pattern.replace(b"Q", quote)
    for pattern in (rb"QQQ[^Q\\]*(?:(?:\\.|Q(?!QQ))[^Q\\]*)*QQQ", rb"Q[^Q\\\n]*(?:\\.[^Q\\\n]*)*Q")
    for quote in (b"'", b'"')
)
_WHOLE_STRING = re.compile(_STRING, re.DOTALL)
_OPENING = re.compile(rb"['\"#]")
_TEMPLATE_PREFIX = re.compile(rb"(?<![\w\x80-\xff])(?:[ft]r?|r[ft])\Z", re.IGNORECASE)
_IN_TEMPLATE = re.compile(rb"\\[^{}]|\{\{|['\"{]", re.DOTALL)
_IN_FIELD = re.compile(rb"#[^\n]*|['\"()\[\]{}:]")
_IN_FORMAT = re.compile(rb"[{}]")
# From 3.12 on, a field of an f-string may hold any code, the string's own quotes included.
_NESTED_QUOTES = sys.version_info >= (3, 12)
ROUND = bytes.maketrans(b"[]{}", b"()()")


class Line(NamedTuple):
    """A logical line, as offsets. It spans several physical ones where brackets or strings do."""

    start: int
    code: int  # past the indentation
    end: int  # past the last token, so before any trailing space or comment
    newline: int  # of its final line end, or the length of a text that lacks one
    depth: int  # how many blocks it is in


class Scan(NamedTuple):
    mask: bytes  # the text with every byte of a string turned to `"`, and of a comment to `#`
    strings: list[tuple[int, int]]  # from quote to quote, without the prefix
    lines: list[Line]


def scan(text: bytes) -> Scan:
    """The text is UTF-8 with LF line ends."""
    mask = bytearray(text)
    strings = []
    found = _OPENING.search(text)
    while found:
        start = found.start()
        if found.group() == b"#":
            end = text.find(b"\n", start)
            end = len(text) if end < 0 else end
            mask[start:end] = b"#" * (end - start)
        else:
            end = _string_end(text, start)
            mask[start:end] = b'"' * (end - start)
            strings.append((start, end))
        found = _OPENING.search(text, end)
    masked = bytes(mask)
    return Scan(masked, strings, _logical_lines(masked))


def _string_end(text: bytes, start: int) -> int:
    if _NESTED_QUOTES and _TEMPLATE_PREFIX.search(text, max(start - 2, 0), start):
        return _template_end(text, start)
    string = _WHOLE_STRING.match(text, start)
    return string.end() if string else len(text)


def _template_end(text: bytes, start: int) -> int:
    quote = text[start : start + 1]
    if text.startswith(quote * 3, start):
        quote *= 3
    found = _IN_TEMPLATE.search(text, start + len(quote))
    while found:
        if text.startswith(quote, found.start()):
            return found.start() + len(quote)
        # The braces of `\N{NAME}` pass for a field, which ends in the same place.
        position = _field_end(text, found.end()) if found.group() == b"{" else found.end()
        found = _IN_TEMPLATE.search(text, position)
    return len(text)


def _field_end(text: bytes, position: int) -> int:
    depth = 0
    found = _IN_FIELD.search(text, position)
    while found:
        token, position = found.group(), found.end()
        if token in b"'\"":
            position = _string_end(text, found.start())
        elif token in b"([{":
            depth += 1
        elif token in b")]}":
            if depth == 0:
                return position
            depth -= 1
        elif token == b":" and depth == 0:
            return _format_end(text, position)
        found = _IN_FIELD.search(text, position)
    return len(text)


def _format_end(text: bytes, position: int) -> int:
    found = _IN_FORMAT.search(text, position)
    while found and found.group() == b"{":
        found = _IN_FORMAT.search(text, _field_end(text, found.end()))
    return found.end() if found else len(text)


def _logical_lines(mask: bytes) -> list[Line]:
    lines = []
    columns = [0]
    position = brackets = start = 0
    code = -1
    for row in mask.translate(ROUND).split(b"\n"):
        content = row.rstrip(b"# \t\f")
        if content:
            if code < 0:
                width = len(content) - len(content.lstrip())
                start, code = position, position + width
                column = len(content[:width].rpartition(b"\f")[2].expandtabs())
                while column < columns[-1]:
                    columns.pop()
                if column > columns[-1]:
                    columns.append(column)
            brackets += content.count(b"(") - content.count(b")")
            if brackets == 0 and not content.endswith(b"\\"):
                lines.append(
                    Line(start, code, position + len(content), position + len(row), len(columns) - 1)
                )
                code = -1
        position += len(row) + 1
    return lines
