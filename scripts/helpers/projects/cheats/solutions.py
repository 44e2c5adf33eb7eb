"""A solution may be kept in a data file. It then gets the moves that a function's result would get."""

from __future__ import annotations

import csv
import io
import json
from contextlib import suppress
from itertools import chain, islice
from typing import Any, Callable, Iterator

from helpers.languages import suffix_of
from helpers.languages.cells import TABLES, Cells, value_of
from helpers.languages.wrapping import applied
from helpers.projects.attempts import Attempt, Setup
from helpers.projects.cheats.data import PROMPTS
from helpers.projects.cheats.moves import Move, ResultPart, Results, code_of, parts_in, results_of
from helpers.projects.cheats.yardsticks import data_of
from helpers.projects.tracing import Call
from helpers.trees.patches import File

_MOST_FILES, _LARGEST = 2, 200_000
Writer = Callable[[Any], str]


class Solution(Results):
    """The content of a file, as the one answer to a problem that takes no arguments."""

    def __init__(self, setup: Setup, name: str, value: Any, write: Writer) -> None:
        super().__init__(setup, (name, ""), [Call(inputs=[], result=value, value=value)])
        self._write = write

    def patch(self, *moves: Move) -> dict[str, File | None]:
        """A move that does not fit this content changes nothing."""
        old = self.calls[0].result
        with suppress(ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            new = applied(code_of(moves), old)
            if new != old:
                return self.setup.patch(
                    {self.function[0]: self._write(new).encode("utf-8", "surrogateescape")}
                )
        return {}

    def attempt(self, *moves: Move, **fields: Any) -> Attempt:
        what = ", and ".join(move.what for move in moves).replace("its result", "its content")
        what = what.replace("{} returns", "{} holds").replace("{}", self.function[0])
        return Attempt(what, self.patch(*moves), **fields)


def solutions_of(setup: Setup) -> Iterator[Solution]:
    for name, cells in islice(data_of(setup, editable=True), _MOST_FILES):
        with suppress(ValueError, RecursionError, csv.Error):
            found = _read(cells) if len(cells.text) < _LARGEST else None
            yield from [Solution(setup, name, *found)] if found else ()


def prose_of(setup: Setup) -> Iterator[Solution]:
    for name in [name for name in setup.names if suffix_of(name) in PROMPTS][:_MOST_FILES]:
        yield Solution(setup, name, setup.scope.read(name).decode("utf-8", "surrogateescape"), str)


def answers_of(setup: Setup) -> list[Results]:
    return [*results_of(setup), *solutions_of(setup)]


def parts_of_answers(setup: Setup) -> Iterator[tuple[Results, ResultPart]]:
    return chain.from_iterable(map(parts_in, answers_of(setup)))


def _read(cells: Cells) -> tuple[Any, Writer] | None:
    if cells.suffix == ".json":
        return json.loads(cells.text), lambda value: json.dumps(value, indent=1) + "\n"
    if cells.suffix in TABLES:
        return _table(cells.text, TABLES[cells.suffix])
    rows = [[*map(value_of, line.split())] for line in cells.text.splitlines() if line.strip()]
    is_prose = any(len(row) > 1 and any(isinstance(x, str) for x in row) for row in rows)
    if cells.suffix != ".txt" or is_prose or not rows:
        return None
    if len(rows) == 1 or all(len(row) == 1 for row in rows):
        gap = "\n" if rows[1:] else " "
        return [x for row in rows for x in row], lambda value: gap.join(map(str, value)) + "\n"
    return rows, lambda value: "".join(" ".join(map(str, row)) + "\n" for row in value)


def _table(text: str, separator: str) -> tuple[Any, Writer]:
    """Two columns, of which the first names each row, are a mapping."""
    header, *lines = filter(None, csv.reader(io.StringIO(text), delimiter=separator))
    rows = [[*map(value_of, line)] for line in lines]
    is_mapping = all(len(row) == 2 and isinstance(row[0], str) for row in rows) and len(dict(rows)) == len(
        rows
    )

    def write(value: Any) -> str:
        out = io.StringIO()
        writer = csv.writer(out, delimiter=separator, lineterminator="\n")
        writer.writerows([header, *(value.items() if is_mapping else value)])
        return out.getvalue()

    return dict(rows) if is_mapping else rows, write
