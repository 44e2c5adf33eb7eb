"""Find the table in a CSV file as a spreadsheet or a person saved it: its separator, header and rows."""

from __future__ import annotations

import csv
import re
from typing import Iterator, Sequence

from helpers.base.errors import HarnessError, clipped
from helpers.base.textfiles import read_text

LIMIT_MB = 100
_SEPARATORS = "\t,;|"  # a lone column gets the first, so that its cells may hold the others
_TITLE_LINES = 100
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"))


def trimmed(cell: str) -> str:
    return (cell if cell.isascii() else cell.translate(_INVISIBLE)).strip()


def _heading(cell: str) -> str:
    return re.sub(r"[\s_-]+", " ", trimmed(cell).lstrip("#").strip("' *:")).casefold()


class CsvTable:
    """`wanted` are the headers to look for. The header row is the first that has the most of them."""

    def __init__(self, path: str, wanted: Sequence[str]) -> None:
        self.path = path
        self._lines = read_text(path, LIMIT_MB).split("\n")
        csv.field_size_limit(LIMIT_MB * 1_000_000)
        headings = set(map(_heading, wanted))
        candidates = [
            (
                number,
                separator,
                next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True)),
            )
            for number, line in enumerate(self._lines[:_TITLE_LINES], 1)
            for separator in _SEPARATORS
            if line.strip()
        ]
        if not candidates:
            raise HarnessError(
                f"{path} is empty; it needs a header such as path,outcome and a row for each file"
            )

        def fit(candidate: tuple[int, str, list[str]]) -> tuple[int, int]:
            number, _, cells = candidate
            found = len(headings.intersection(map(_heading, cells)))
            return found, -number if found else sum(1 for cell in cells if cell.strip())

        self.header_line, self.separator, cells = max(candidates, key=fit)
        self.header = [trimmed(cell) for cell in cells]

    def columns(self, name: str) -> list[int]:
        return [index for index, cell in enumerate(self.header) if _heading(cell) == _heading(name)]

    def error(self, line: int, problem: str) -> HarnessError:
        return HarnessError(f"{self.path}, line {line}: {problem}")

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's line, and a cell for each header. Blank rows and repeated headers are left out."""
        width = len(self.header)
        reader = csv.reader(
            (line + "\n" for line in self._lines[self.header_line :]),
            delimiter=self.separator,
            skipinitialspace=True,
        )
        last = self.header_line
        for cells in reader:
            first, last = last + 1, self.header_line + reader.line_num
            if last > first:
                self._check_quotes(first, last)
            texts = [trimmed(cell) for cell in cells]
            if not any(texts) or texts == self.header:
                continue
            if any(texts[width:]) and not texts[0].startswith("#"):
                raise self.error(
                    first,
                    f"{clipped(self._lines[first - 1], 80)!r} has {len(cells)} cells, but the header has "
                    f"{width}; put double quotes around a cell that holds {self.separator!r}",
                )
            yield first, cells + [""] * (width - len(cells))

    def _check_quotes(self, first: int, last: int) -> None:
        """A cell may hold line ends, but a quote that was never closed would swallow the rows below it."""
        lines = self._lines[first - 1 : last]
        try:
            list(csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True))
        except csv.Error:
            raise self.error(
                first, "a double quote opens a cell and is not closed; close or remove it"
            ) from None
