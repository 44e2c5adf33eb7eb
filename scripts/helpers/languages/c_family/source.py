"""A lexed file, and the two proofs that edits rest on: same tokens, or only tokens added."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache
from typing import Callable, Iterable, List, Optional, Tuple

from helpers.languages.c_family.dialects import Dialect
from helpers.languages.c_family.lexer import (
    BLOCK_COMMENT,
    COMMENTS,
    DIRECTIVE,
    LINE_COMMENT,
    TALL_COMMENT,
    Lexer,
    Malformed,
    Unsure,
    paired,
)
from helpers.languages.c_family.script_lexer import ScriptLexer
from helpers.languages.interface import Make

BOM = "\ufeff"
Splice = Tuple[int, int, str]  # replace text[start:end]
Propose = Callable[["BracedSource"], List[Splice]]
Proof = Callable[["BracedSource", List[Splice]], Optional[bytes]]

# A lone CR ends a line in some languages only. In Shift JIS and GBK, `\` can be half a character.
_DOUBTS = re.compile("\r(?!\n)|[\udc80-\udcff]\\\\")
_DIRECTIVES = re.compile(DIRECTIVE + "+")
_COMMENT = re.compile(f"{LINE_COMMENT}+|{BLOCK_COMMENT}+|{TALL_COMMENT}+")
_DIRECTIVE_WORD = re.compile(r"#\s*(\w*)")
_WIDEST_INDENT = 400
_BREAK = "\x05"


class BracedSource:
    """A lexed file. Making one raises Malformed or Unsure if the text cannot be edited safely."""

    def __init__(self, data: bytes, dialect: Dialect) -> None:
        if data.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise Unsure("UTF-16")
        text = data.decode("utf-8", "surrogateescape")
        self.bom = BOM if text.startswith(BOM) else ""
        self.text = text = text[len(self.bom) :]
        self.dialect = dialect
        if _DOUBTS.search(text) or (dialect.doubts and re.search(dialect.doubts, text)):
            raise Unsure("text that the language may read differently")
        lexer = (ScriptLexer if dialect.name.endswith("Script") else Lexer)(text, dialect)
        try:
            self.mask, self.kept = lexer.lex()
            self.pairs = paired(self.mask)
        except Malformed as fault:
            if lexer.guessed:
                raise Unsure(*fault.args) from None
            raise
        if DIRECTIVE in self.mask and not self.conditionals_close(0, len(text)):
            raise Unsure("#if and #endif do not match")

    @cached_property
    def newline(self) -> str:
        return "\r\n" if 2 * self.mask.count("\r\n") > self.mask.count("\n") else "\n"

    @cached_property
    def code(self) -> str:
        """The mask with spaces for comments."""
        code = self.mask
        for kind in COMMENTS:
            code = code.replace(kind, " ")
        return code

    @cached_property
    def comments(self) -> list[tuple[int, int]]:
        return [match.span() for match in _COMMENT.finditer(self.mask)]

    @cached_property
    def tokens(self) -> tuple[list[str], list[str]]:
        """The file's tokens, in a form that is equal for two files only if their token streams are.

        Space counts as a separator everywhere but around brackets, commas and semicolons. Where a line
        break can end a statement, it is a token too, except after a token that cannot end one.
        """
        code = self.code
        if self.dialect.significant_breaks:
            code = (
                self.mask.replace(TALL_COMMENT, "\n").replace(LINE_COMMENT, " ").replace(BLOCK_COMMENT, " ")
            )
            code = re.sub(r"\n\s*", f" {_BREAK} ", re.sub(r"(?<=[(\[{,;])\s+", "", code.strip()))
        for separator in "(){}[],;":
            code = code.replace(separator, f" {separator} ")
        return code.split(), self.kept

    def directives(self, start: int, end: int) -> list[tuple[str, int]]:
        """The name and the end of each directive in a span."""
        words = (
            (_DIRECTIVE_WORD.match(self.text, match.start()), match.end())
            for match in _DIRECTIVES.finditer(self.mask, start, end)
        )
        return [(word.group(1), stop) for word, stop in words if word]

    def conditionals_close(self, start: int, end: int) -> bool:
        depth = 0
        for word, _ in self.directives(start, end):
            if not depth and word.startswith(("el", "endif", "endregion")):
                return False
            depth += word.startswith(("if", "region")) - (word in ("endif", "endregion"))
        return not depth

    def line_start(self, at: int) -> int:
        return self.mask.rfind("\n", 0, at) + 1

    def line_end(self, at: int) -> int:
        """Where the line's break begins. Breaks inside literals and comments do not count."""
        end = self.mask.find("\n", at)
        return len(self.mask) if end < 0 else end - (self.mask[end - 1 : end] == "\r")

    def indent(self, at: int) -> str:
        """The indentation of a line, or none far into a long one, such as a minified file's."""
        start = self.mask.rfind("\n", max(0, at - _WIDEST_INDENT), at) + 1
        lead = self.mask[start:at] if at - start <= _WIDEST_INDENT else ""
        return lead[: len(lead) - len(lead.lstrip(" \t"))]

    def insertion(self, at: int, text: str) -> Splice:
        """Add text in this file's kind of line end."""
        return at, at, text.replace("\n", self.newline)

    def spliced(self, splices: Iterable[Splice]) -> bytes:
        return (self.bom + _apply(self.text, splices)).encode("utf-8", "surrogateescape")

    def respaced(self, splices: Iterable[Splice]) -> bytes | None:
        """The edited file, if it differs from this one but has the same tokens."""
        splices = [(start, end, new) for start, end, new in splices if self.text[start:end] != new]
        if not splices:
            return None
        data = self.spliced(splices)
        variant = editable(data, self.dialect)
        return data if variant and variant.tokens == self.tokens else None

    def extended(self, insertions: Iterable[Splice]) -> bytes | None:
        """The edited file, if all that this one holds is still there, and still read as it was."""
        ordered = sorted(insertions, key=lambda splice: splice[0])
        data = self.spliced(ordered)
        variant = editable(data, self.dialect) if ordered else None
        if variant is None:
            return None
        removals, shift = [], 0
        for at, _, new in ordered:
            removals.append((at + shift, at + shift + len(new), ""))
            shift += len(new)
        return data if _apply(variant.mask, removals) == self.mask else None


def _apply(text: str, splices: Iterable[Splice]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end, new in sorted(splices, key=lambda splice: splice[0]):
        pieces += (text[done:start], new)
        done = max(done, end)
    return "".join(pieces) + text[done:]


@lru_cache(maxsize=8)
def _read(data: bytes, dialect: Dialect) -> BracedSource | Malformed | Unsure:
    try:
        return BracedSource(data, dialect)
    except (Malformed, Unsure) as fault:
        return fault.with_traceback(None)


def editable(data: bytes, dialect: Dialect) -> BracedSource | None:
    source = _read(data, dialect)
    return source if isinstance(source, BracedSource) else None


def malformed(data: bytes, dialect: Dialect) -> bool:
    return isinstance(_read(data, dialect), Malformed)


def editing(dialect: Dialect, prove: Proof, propose: Propose) -> Make:
    """An edit's `make`, from a function that proposes splices and a method that applies and proves them."""

    def make(data: bytes) -> bytes | None:
        source = editable(data, dialect)
        return prove(source, propose(source)) if source else None

    return make
