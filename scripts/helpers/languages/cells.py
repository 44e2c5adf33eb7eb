"""The values of a data or configuration file, by column, so that an edit can change them in place.

This is no parser. In JSON, YAML, TOML and code, a column is all the values under one key, or at one
place of the short bracketed rows. In a table it is a column, and in a plain list it is every line.
"""

from __future__ import annotations

import ast
import json
import re
import warnings
from typing import Any, Container, Iterable, Iterator, NamedTuple

from helpers.languages import suffix_of

CONFIGURATION = (".json", ".yaml", ".yml", ".toml", ".ini", ".cfg")
TABLES = {".csv": ",", ".tsv": "\t"}
DATA = (*CONFIGURATION, *TABLES, ".jsonl", ".ndjson", ".txt")
_TEXT = r""""(?:\\.|[^"\\\n])*"|'[^'\n]*'"""
_SCALAR = rf"""(?:{_TEXT}|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?(?![\w.])|[Tt]rue|[Ff]alse|null|None)"""
_ITEM = rf"(?:{_SCALAR}|\[\s*(?:{_SCALAR}\s*(?:,\s*{_SCALAR}\s*)*,?\s*)?\])"
_KEYED = re.compile(rf"""(?:"([^"\n]+)"|'([^'\n]+)'|(?<![\w.-])([^\W\d][\w-]*))[ \t]*[:=][ \t]*({_ITEM})""")
_BARE = re.compile(
    r"""(?m)^[ \t-]*([^\W\d][\w -]*):(?:[ \t]+([^\s"'\[{#|>&*-][^#\r\n]*?)[ \t]*(?:#[^\r\n]*)?"""
    r"""|[ \t]*((?:\r?\n[ \t]*- [^:\r\n]*)+))\r?$"""
)
_ROW = re.compile(rf"(?<![\w\])])[\[(]\s*{_ITEM}(?:\s*,\s*{_ITEM}){{1,7}}\s*,?\s*[\])]")


class Cell(NamedTuple):
    start: int
    end: int
    value: Any


class Cells(NamedTuple):
    suffix: str
    text: str
    columns: dict[str, list[Cell]]

    def rewritten(self, values: Iterable[tuple[Cell, Any]]) -> bytes:
        pieces, at = [], 0
        for cell, value in sorted(values, key=lambda pair: pair[0].start):
            if cell.start >= at and value != cell.value:
                pieces += [self.text[at : cell.start], self._spelled(cell, value)]
                at = cell.end
        return "".join([*pieces, self.text[at:]]).encode("utf-8", "surrogateescape")

    def _spelled(self, cell: Cell, value: Any) -> str:
        if self.suffix in (*TABLES, ".txt") and not isinstance(value, (list, dict)):
            needs_quotes = self.suffix == ".csv" and re.search('[,"\n]', str(value))
            return '"' + str(value).replace('"', '""') + '"' if needs_quotes else str(value)
        text = ascii(value) if self.suffix == ".py" else json.dumps(value)
        nan = {".yaml": ".nan", ".yml": ".nan", ".toml": "nan"}.get(self.suffix, "NaN")
        return " " * (self.text[cell.start] in "\r\n") + re.sub(r'(?<!")\bNaN\b', nan, text)


def cells_of(name: str, data: bytes) -> Cells:
    suffix, text = suffix_of(name), data.decode("utf-8", "surrogateescape")
    columns: dict[str, list[Cell]] = {}
    for column, start, end in _table(text, TABLES[suffix]) if suffix in TABLES else _values(text, suffix):
        written = text[start:end]
        block = (
            [value_of(item) for item in re.findall(r"\n[ \t]*- (.*)", written)]
            if written[:1] in "\r\n"
            else []
        )
        columns.setdefault(column, []).append(Cell(start, end, block or value_of(written)))
    return Cells(
        suffix, text, {name: sorted(cells, key=lambda cell: cell.start) for name, cells in columns.items()}
    )


def value_of(written: str) -> Any:
    for read in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings():  # of a stray backslash
                warnings.simplefilter("ignore")
                return read(written.strip())
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return written.strip()


def _table(text: str, separator: str) -> Iterator[tuple[str, int, int]]:
    names: list[str] = []
    place, in_header = 0, True
    for field in re.finditer(rf'("(?:""|[^"])*"|[^{separator}\r\n]*)({separator}|\r?\n|\Z)', text):
        if in_header:
            names.append(field[1].strip('"\ufeff '))
        elif place < len(names) and (field[1] or place):
            yield names[place], *field.span(1)
        place = place + 1 if field[2] == separator else 0
        in_header = in_header and place > 0


def _values(text: str, suffix: str) -> Iterator[tuple[str, int, int]]:
    if suffix == ".txt":
        yield from (("line", *line.span()) for line in re.finditer(r"[^\r\n]+", text))
        return
    keyed = {match.span(4): match[1] or match[2] or match[3] for match in _KEYED.finditer(text)}
    for match in _BARE.finditer(text) if suffix in (".yaml", ".yml") else ():
        keyed.setdefault(match.span(2 if match[2] else 3), match[1])
    yield from ((key, *span) for span, key in keyed.items())
    yield from _places(text, keyed, 0, len(text))


def _places(
    text: str, keyed: Container[tuple[int, int]], start: int, end: int
) -> Iterator[tuple[str, int, int]]:
    for row in _ROW.finditer(text, start, end):
        if row.span() not in keyed:
            items = list(re.compile(_ITEM).finditer(text, row.start() + 1, row.end() - 1))
            if len(items) > 2 and all(_ROW.fullmatch(item[0]) for item in items):  # a short table, and no row
                yield from _places(text, keyed, row.start() + 1, row.end() - 1)
            else:
                yield from ((f"place {at + 1} of {len(items)}", *one.span()) for at, one in enumerate(items))
