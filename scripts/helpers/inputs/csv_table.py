"""Find a table as a spreadsheet, a person or a loop saved it: its separator, header and rows."""

from __future__ import annotations

import csv
import re
from typing import Iterator, Sequence

from helpers.base.errors import HarnessError, clipped
from helpers.inputs.typed_numbers import narrow

LIMIT_MB = 100
_TITLE_LINES = 100
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"))


def trimmed(cell: str) -> str:
    return (cell if cell.isascii() else cell.translate(_INVISIBLE)).strip()


def bare_name(cell: str) -> str:
    """A header without its unit, case or punctuation."""
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", narrow(cell[:200]).lower())


def _heading(cell: str) -> str:
    return re.sub(r"[\s_-]+", " ", trimmed(cell).lstrip("#").strip("' *:")).casefold()


def _cells(line: str, separator: str) -> list[str]:
    """One line's cells. A quote that is never closed is text."""
    if separator == "  ":
        return re.split(r"\s{2,}", line.strip())
    try:
        [cells] = csv.reader([line], delimiter=separator, strict=True, skipinitialspace=True)
        return [trimmed(cell) for cell in cells]
    except csv.Error:
        return [trimmed(cell).strip('"') for cell in line.split(separator)]


class CsvTable:
    """A table whose header is the first row with the most of the `wanted` headers.

    A `loose` table was printed by a loop: its columns may be set with spaces, and its headers bear units.
    """

    def __init__(self, path: str, text: str, wanted: Sequence[str], loose: bool = False) -> None:
        self.path, self._lines = path, text.split("\n")
        self._name = bare_name if loose else _heading
        csv.field_size_limit(LIMIT_MB * 1_000_000)
        headings = set(map(self._name, wanted))
        # A table of one column is read as tab-separated, so that its cells may hold commas.
        candidates = [
            (number, separator, _cells(line[:100_000], separator))
            for number, line in enumerate(self._lines[:_TITLE_LINES], 1)
            for separator in ("\t", ",", ";", "|", *["  "] * loose)
            if line.strip()
        ]

        def fit(candidate: tuple[int, str, list[str]]) -> tuple[int, int]:
            number, _, cells = candidate
            found = len(headings.intersection(map(self._name, cells))) * (len(cells) > loose)
            return found, -number if found else sum(map(bool, cells))

        self.header_line, self.separator, self.header = max(candidates, key=fit, default=(0, "\t", []))

    def columns(self, name: str) -> list[int]:
        return [index for index, cell in enumerate(self.header) if self._name(cell) == self._name(name)]

    def error(self, line: int, problem: str) -> HarnessError:
        return HarnessError(f"{self.path}, line {line}: {problem}")

    def lines(self) -> Iterator[tuple[int, list[str]]]:
        """One row for each line. Loops do not quote descriptions, so a stray quote must not join rows."""
        for number, line in enumerate(self._lines[self.header_line :], self.header_line + 1):
            cells = _cells(line, self.separator)
            if any(cells) and cells != self.header:
                yield number, cells

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's line, and a cell for each header. A cell in quotes may hold line ends."""
        width, last = len(self.header), self.header_line
        lines = (line + "\n" for line in self._lines[last:])
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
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
        lines = self._lines[first - 1 : last]
        try:
            list(csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True))
        except csv.Error:
            problem = "a double quote opens a cell and is not closed; close or remove it"
            raise self.error(first, problem) from None
