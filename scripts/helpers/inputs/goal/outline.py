"""Split a goal file's Markdown into entries: each heading or field that names something, with its text."""

from __future__ import annotations

import re
from typing import Container, Iterator, NamedTuple

from helpers.base.errors import HarnessError
from helpers.inputs.goal import labels

_FENCE = re.compile(r"(\s*)(`{3,}(?=[^`]*$)|~{3,})\s*(\S*).*")
_HEADING = re.compile(r"\s{0,3}(#{1,6})(?:\s+|(?=[^\W\d]))(.*)")
_BOLD = re.compile(r"\s*(\*\*|__)([^*_]+)\1\s*")
_RULE = re.compile(r"\s*(?:={2,}|-{2,}|[*_]{3,})\s*")
_CODE_OR_COMMENT = re.compile(r"\\.|(`+).*?\1|<!--")
_PAST = re.compile(r"\bhistory\b|\blog\W*$|\bbeen tried\b", re.IGNORECASE)
_ITEM = re.compile(r"\s*[-*+]\s")
_LISTS = ("editable", "scope", "off limits", "samples", "limit")
# These may go on in indented lines.
_WRAPPED = (*_LISTS, "measure", "verify", "evaluator", "guard", "holdout", "compare")
_CHECKS = ("guard", "holdout")
_BELOW_ANY_HEADING = 7


class Piece(NamedTuple):
    line: int
    text: str
    fence: str | None = None  # for a fenced block, its language, which may be empty


class Entry(NamedTuple):
    key: str
    line: int
    pieces: list[Piece]
    section: str  # the key of the heading above a field; "history" at any depth below that one

    @property
    def text(self) -> str:
        return "\n".join(piece.text.strip() for piece in self.pieces)


def is_markup(line: str) -> bool:
    """Whether a line, wherever it stands, could be read as anything but text."""
    shapes = any(shape.fullmatch(line) for shape in (_FENCE, _HEADING, _BOLD, _RULE))
    return bool(shapes or _comment_at(line) >= 0 or labels.fields_in(line, True) or labels.misspelt(line))


def _comment_at(line: str) -> int:
    found = _CODE_OR_COMMENT.finditer(line) if "<!--" in line else ()
    return next((match.start() for match in found if match.group() == "<!--"), -1)


def _pieces(text: str) -> Iterator[Piece]:
    """The lines without their comments, and each fenced block as one piece."""
    lines = enumerate(text.split("\n"), 1)
    for number, line in lines:
        fence = _FENCE.fullmatch(line)
        if fence:
            yield Piece(number, _block(fence, number, lines), fence[3].lower())
            continue
        while (start := _comment_at(line)) >= 0:
            rest: str | None = line[start:]
            while rest is not None and "-->" not in rest:
                rest = next((later for _, later in lines), None)
            if rest is None:
                raise HarnessError(f"line {number}: a comment opens and never closes; add `-->`")
            line = line[:start] + rest.partition("-->")[2]
        yield Piece(number, line.rstrip())


def _block(fence: re.Match[str], number: int, lines: Iterator[tuple[int, str]]) -> str:
    body: list[str] = []
    for _, line in lines:
        if line.strip().startswith(fence[2]) and not line.strip().strip(fence[2][0]):
            return "\n".join(body)
        body.append(line[len(fence[1]) :] if line.startswith(fence[1]) else line)
    raise HarnessError(f"line {number}: a code block opens and never closes; add {fence[2]}")


def _heading(piece: Piece, following: str, awaited: bool, ambiguous: bool) -> tuple[int, str] | None:
    """A heading's level and title. `awaited` says that the last heading or field still lacks its value."""
    marked = _HEADING.fullmatch(piece.text)
    if marked:
        return len(marked[1]), marked[2].rstrip("# ")
    fields = labels.fields_in(piece.text, ambiguous)
    named = len(piece.text) < 80 and labels.key_of(piece.text, ambiguous) and not fields
    if _RULE.fullmatch(following) and following.strip()[0] in "=-":
        prose = awaited or re.match(r"\s*(?:[-*+|]|$)", piece.text) or fields
        if named or not prose:
            return (1 if "=" in following else 2), piece.text
    return (_BELOW_ANY_HEADING, piece.text) if named and _BOLD.fullmatch(piece.text) else None


class _Splitter:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.section = Entry("", 0, [], "")
        self.field: Entry | None = None  # one with nothing after its colon, whose value follows
        self.indent = 0
        self.titled = False
        self.level = 0  # of the section's heading
        self.history = 0  # the level of the History heading that we are below

    def add(self, key: str, line: int, value: str) -> Entry:
        within = "history" if self.history else self.section.key
        self.entries.append(Entry(key, line, [Piece(line, value)] if value else [], within))
        return self.entries[-1]

    def open_section(self, level: int, title: str, line: int, ambiguous: bool) -> None:
        if level <= self.history:
            self.history = 0
        key, value = next(iter(labels.fields_in(title, ambiguous)), (labels.key_of(title, ambiguous), ""))
        self.field = None
        if not key and 1 < self.level < level and self.section.key in (*_CHECKS, "off limits"):
            return  # a restriction holds under its subheadings too
        self.section, self.level = Entry("", line, [], ""), level
        is_title, self.titled = level == 1 and not self.titled and not self.entries, True
        if key == "history" or (not key and _PAST.search(title)):
            self.history = self.history or (0 if is_title else level)
            self.section = self.add("history", line, "") if self.history else self.section
        elif key and value:
            self.add(key, line, value)
        elif key:
            self.section = self.add(key, line, "")

    def take(self, piece: Piece, ambiguous: bool) -> None:
        fields = labels.fields_in(piece.text, ambiguous) if piece.fence is None else []
        indent = len(piece.text) - len(piece.text.lstrip())
        for key, value in fields:
            entry = self.add(key, piece.line, value)
            self.field, self.indent = entry if not value or key in _WRAPPED else None, indent
        if fields:
            return
        if piece.fence is None and (meant := labels.misspelt(piece.text)):
            self.add("misspelt", piece.line, meant)
        if self.field and not self._continues(self.field, piece, indent):
            self.field = None
        (self.field or self.section).pieces.append(piece)

    def _continues(self, field: Entry, piece: Piece, indent: int) -> bool:
        if field.key in _CHECKS and self._is_another_check(field, piece, indent):
            return True
        if indent > self.indent and piece.fence is None:
            return field.key in _LISTS or not field.pieces or not _ITEM.match(piece.text)
        if field.pieces and field.pieces[0].line == field.line:
            return False
        if piece.fence is None and _ITEM.match(piece.text):
            return field.key in _LISTS and not labels.labelled(piece.text)
        return not field.pieces and (piece.fence is not None or not labels.labelled(piece.text))

    def _is_another_check(self, field: Entry, piece: Piece, indent: int) -> bool:
        """Whatever could be a further command stays with its field, to be run or refused."""
        below = not field.pieces or field.pieces[0].line != field.line
        if piece.fence is not None:
            return below or piece.fence in ("sh", "bash", "shell")
        return indent > self.indent or (below and re.match(labels.BULLET + "`", piece.text) is not None)


def entries(text: str, prose: Container[int] = ()) -> list[Entry]:
    """On the lines that `prose` numbers, an ambiguous word names no field."""
    outline = _Splitter()
    pieces = list(_pieces(text))
    for piece, following in zip(pieces, [*pieces[1:], Piece(0, "")]):
        if not piece.text.strip() or (piece.fence is None and _RULE.fullmatch(piece.text)):
            continue
        last = outline.field or outline.section
        awaited, ambiguous = bool(last.key) and not last.pieces, piece.line not in prose
        heading = piece.fence is None and _heading(piece, following.text, awaited, ambiguous)
        if heading:
            outline.open_section(*heading, piece.line, ambiguous)
        else:
            outline.take(piece, ambiguous)
    return outline.entries
