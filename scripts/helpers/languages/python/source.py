"""One parsed file, with all that the edits ask about it, each worked out at most once."""

from __future__ import annotations

import ast
import re
from bisect import bisect_left, bisect_right
from codecs import BOM_UTF8
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Iterable, Tuple

from helpers.languages.python import parsing, trees
from helpers.languages.python.scanner import Line, Scan, scan

# Replace text[start:end] with these bytes.
Splice = Tuple[int, int, bytes]
_SHEBANG = re.compile(rb"#!.*")


class PythonSource:
    """Offsets count the bytes of `text`: UTF-8 like the tree's columns, with LF line ends and no BOM.

    `patched` gives back the file's own encoding, BOM and line ends.
    """

    def __init__(self, data: bytes, tree: ast.Module) -> None:
        self.data = data
        self.whole = data  # the whole file, of which `data` is only the head if it is large
        self.tree = tree
        self.encoding = parsing.declared_encoding(data)
        self._bom = BOM_UTF8 if data.startswith(BOM_UTF8) else b""
        self._utf8 = data[len(self._bom) :].decode(self.encoding).encode("utf-8", "surrogatepass")
        self.text = self._utf8.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        self.line_end = max((b"\n", b"\r\n", b"\r"), key=self._line_end_count)
        self._mentions: dict[str, bool] = {}

    def _line_end_count(self, line_end: bytes) -> int:
        pairs = self._utf8.count(b"\r\n")
        return pairs if line_end == b"\r\n" else self._utf8.count(line_end) - pairs

    def patched(self, patches: Iterable[Splice]) -> bytes:
        """The file with these splices applied. They must be in order, and must not overlap."""
        if b"\r" in self._utf8:
            patches = self._with_own_line_ends(patches)
        pieces: list[bytes] = []
        position = 0
        for start, end, replacement in patches:
            pieces += (self._utf8[position:start], replacement)
            position = end
        text = b"".join(pieces) + self._utf8[position:]
        return self._bom + text.decode("utf-8", "replace").encode(self.encoding, "replace")

    def _with_own_line_ends(self, patches: Iterable[Splice]) -> Iterable[Splice]:
        pairs = [found.start() - index for index, found in enumerate(re.finditer(b"\r\n", self._utf8))]
        for start, end, replacement in patches:
            replacement = replacement.replace(b"\n", self.line_end)
            yield start + bisect_left(pairs, start), end + bisect_left(pairs, end), replacement

    @cached_property
    def round_trips(self) -> bool:
        """Whether the file survives decoding and encoding.

        Some legacy encodings spell a character two ways.
        """
        try:
            return self.encoding == "utf-8" or self.patched(()) == self.data
        except UnicodeError:
            return False

    @cached_property
    def compiles(self) -> bool:
        return parsing.compiles(self.data)

    @cached_property
    def scan(self) -> Scan:
        return scan(self.text)

    @property
    def mask(self) -> bytes:
        return self.scan.mask

    @property
    def lines(self) -> list[Line]:
        return self.scan.lines

    @cached_property
    def outline(self) -> trees.FlatTree:
        return trees.outline(self.tree)

    @cached_property
    def statements(self) -> list[ast.stmt]:
        return list(trees.statements_in(self.tree.body))

    @cached_property
    def functions(self) -> list[trees.Function]:
        return [node for node in self.statements if isinstance(node, trees.FUNCTIONS)]

    @cached_property
    def outer_functions(self) -> list[trees.Function]:
        return trees.outer_functions(self.tree)

    @cached_property
    def head(self) -> int:
        """Where the shebang and the encoding declaration end. They are not comments to be edited."""
        found = parsing.COOKIE.match(self.text) or _SHEBANG.match(self.text)
        return min(found.end() + 1, len(self.text)) if found else 0

    @cached_property
    def indent_unit(self) -> bytes:
        """The white space that indents any line of this file by one more level."""
        return b"\t" if re.search(rb"(?m)^ *\t", self.mask) else b"    "

    @cached_property
    def _row_starts(self) -> list[int]:
        return [0, 0, *accumulate(len(row) + 1 for row in self.text.split(b"\n"))]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [line.start for line in self.lines]

    def start(self, node: ast.stmt | ast.expr) -> int:
        return self._row_starts[node.lineno] + node.col_offset

    def end(self, node: ast.stmt | ast.expr) -> int:
        return self._row_starts[node.end_lineno or node.lineno] + (node.end_col_offset or 0)

    def line_at(self, offset: int) -> Line:
        return self.lines[bisect_right(self._line_starts, offset) - 1]

    def first_line(self, statement: ast.stmt) -> Line:
        """Decorators count as part of a definition."""
        decorators = getattr(statement, "decorator_list", None)
        return self.line_at(self.start(decorators[0] if decorators else statement))

    def starts_line(self, statement: ast.stmt) -> bool:
        """Whether a statement starts its line. It does not after a semicolon, or as the body of `if a: b`."""
        return self.first_line(statement).code >= self.start(statement) or bool(trees.suites_of(statement))

    def past(self, line: Line) -> int:
        return min(line.newline + 1, len(self.text))

    def span(self, first: ast.stmt, last: ast.stmt) -> tuple[int, int]:
        """The whole lines that hold a run of statements."""
        return self.first_line(first).start, self.past(self.line_at(self.end(last) - 1))

    def indent(self, line: Line) -> bytes:
        return self.text[line.start : line.code].rpartition(b"\f")[2]

    def insertion(self, offset: int, block: bytes, indent: bytes = b"") -> Splice:
        """Put whole lines at the start of a line, or at the end of the file."""
        if indent:
            block = b"".join(indent + row if row.strip() else row for row in block.splitlines(True))
        unterminated = offset == len(self.text) and self.text[-1:] not in (b"", b"\n")
        return offset, offset, b"\n" + block if unterminated else block

    def above(self, line: Line, block: bytes) -> Splice:
        return self.insertion(line.start, block, self.indent(line))

    def mentions(self, word: str) -> bool:
        """Whether the file holds the word anywhere, in either case, even within a name or a string."""
        if word not in self._mentions:
            self._mentions[word] = word in self._folded
        return self._mentions[word]

    def fresh(self, word: str) -> str:
        """A prefix for new names, which nothing in the file contains."""
        while self.mentions(word):
            word += "x"
        return word

    @cached_property
    def _folded(self) -> str:
        return as_identifiers(self.text if self.whole is self.data else self.whole).lower()


def as_identifiers(text: bytes) -> str:
    """Python reads names in NFKC form, so that differently spelled ones can be the same."""
    if text.isascii():
        return text.decode()
    import unicodedata

    return unicodedata.normalize("NFKC", text.decode("utf-8", "replace"))


# A planner asks several things in a row about the same bytes.
@lru_cache(maxsize=4)
def analyse(data: bytes) -> PythonSource | None:
    tree = parsing.parse(data)
    return None if tree is None else PythonSource(data, tree)


def editable_source(data: bytes) -> PythonSource | None:
    source = analyse(data)
    return source if source and source.round_trips else None
