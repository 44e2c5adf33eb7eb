"""Read labels_csv: which artifacts it names, and the outcome and the accepted measure of each."""

from __future__ import annotations

import os
import re
import unicodedata
from functools import lru_cache
from typing import Callable, Iterator, NamedTuple, Sequence, TypeVar

from helpers.base.errors import HarnessError, clipped, suggestion
from helpers.base.run import Run
from helpers.base.textfiles import read_text
from helpers.inputs.csv_table import LIMIT_MB, CsvTable, trimmed
from helpers.inputs.labels import cells

MAX_ROWS = 1_000_000
_ROLES = ("path", "outcome", "accepted")
_Value = TypeVar("_Value")


class Label(NamedTuple):
    path: str
    outcome: bool | None  # True is the bad outcome
    accepted: float | None
    line: int


class Labels(NamedTuple):
    rows: list[Label]
    absent: list[str]  # of outcome and accepted, the columns that the file lacks
    unused: list[str]  # its other headers
    pathless: list[int]  # the lines that were left out because their path is blank or starts with #
    repeats: int  # rows that were merged into an earlier one


def labelled_paths(run: Run) -> list[str]:
    return [label.path for label in read_labels(run).rows]


def read_labels(run: Run) -> Labels:
    names = {role: run.settings[role + "_column"] or role for role in _ROLES}
    path = run.settings["labels_csv"]
    table = CsvTable(path, read_text(path, LIMIT_MB), list(names.values()))
    if not table.header:
        raise HarnessError(f"{path} is empty; it needs a header such as path,outcome and a row for each file")
    columns = {role: table.columns(name) for role, name in names.items()}
    for role, name in names.items():
        if not columns[role] and (role == "path" or run.settings[role + "_column"]):
            headers = [header for header in table.header if header]
            raise table.error(
                table.header_line,
                f"no column is called {name!r} in {clipped(', '.join(headers), 200)!r}. Add a header such as "
                f"path,outcome,accepted, or choose one with {run.named(role + '_column')}"
                + suggestion(name, headers),
            )
    paths, lines, texts, pathless = _read_rows(run, table, columns)
    outcomes = _column(table, lines, "outcome", [texts[at] for at in columns["outcome"]], cells.read_outcomes)
    accepted = _column(
        table, lines, "accepted", [texts[at] for at in columns["accepted"]], cells.read_numbers
    )
    rows = _merged(table, map(Label, paths, outcomes, accepted, lines))
    used = {at for found in columns.values() for at in found}
    return Labels(
        rows,
        absent=[role for role in _ROLES if not columns[role]],
        unused=[header for at, header in enumerate(table.header) if header and at not in used],
        pathless=pathless,
        repeats=len(paths) - len(rows),
    )


def _read_rows(
    run: Run, table: CsvTable, columns: dict[str, list[int]]
) -> tuple[list[str], list[int], dict[int, list[str]], list[int]]:
    """The artifacts, their lines, the cells of each label column, and the lines without a path."""
    base = os.path.dirname(table.path)
    exists = os.path.isdir if run.settings["corpus_unit"] == "dir" else os.path.isfile
    paths: list[str] = []
    lines: list[int] = []
    texts: dict[int, list[str]] = {at: [] for at in columns["outcome"] + columns["accepted"]}
    pathless: list[int] = []
    missing: list[tuple[int, str]] = []
    for line, row in table.rows():
        if len(lines) + len(missing) >= MAX_ROWS:
            raise table.error(line, f"over the limit of {MAX_ROWS:,} rows; keep a random sample of them")
        written = [row[at] for at in columns["path"] if trimmed(row[at])]
        found = {next(filter(exists, _readings(base, text)), "") for text in written} - {""}
        if len(found) > 1:
            raise table.error(line, "the columns with the path's header name different files; rename one")
        if found:
            paths.append(found.pop())
            lines.append(line)
            for at, column in texts.items():
                column.append(trimmed(row[at]))
        elif not written or trimmed(written[0]).startswith("#"):
            pathless.append(line)
        else:
            missing.append((line, trimmed(written[0])))
    if missing:
        raise _not_found(run, table, missing)
    if not paths:
        raise HarnessError(f"{table.path} has a header but no rows with a path; add a row for each artifact")
    return paths, lines, texts, pathless


def _readings(base: str, cell: str) -> Iterator[str]:
    """The paths that a cell may mean, the most literal first."""
    text = trimmed(cell)
    yield _anchored(base, text)
    yield _anchored(base, cell)
    text = text.strip("'").replace("\\", "/")
    yield _anchored(base, os.path.expanduser(text))
    yield _anchored(base, unicodedata.normalize("NFC", text))
    yield _anchored(base, unicodedata.normalize("NFD", text))


def _anchored(base: str, text: str) -> str:
    path = os.path.join(base, text)
    # Behind a symbolic link, only the file system knows where .. leads.
    return _real(path) if ".." in text.split("/") else os.path.normpath(path)


def _real(path: str) -> str:
    folder, name = os.path.split(path)
    return os.path.normpath(os.path.join(_real_folder(folder), name))


@lru_cache(maxsize=None)
def _real_folder(folder: str) -> str:
    return os.path.realpath(folder)


def _not_found(run: Run, table: CsvTable, missing: list[tuple[int, str]]) -> HarnessError:
    line, text = missing[0]
    base, corpus = os.path.dirname(table.path), run.settings["corpus_dir"]
    kind, other = ("folder", "file") if run.settings["corpus_unit"] == "dir" else ("file", "folder")
    remedy = f"Paths are taken from {base}; correct or remove the row"
    if any(map(os.path.exists, _readings(base, text))):
        remedy = f"To label {other}s, set corpus_unit to {'dir' if other == 'folder' else 'file'}"
    elif corpus and any(map(os.path.exists, _readings(corpus, text))):
        remedy = f"It is in {corpus}, but paths are taken from the labels' own folder; move the labels there"
    elif re.match(r"[A-Za-z]:[\\/]", text):
        remedy = "That is a path on a Windows drive; write it relative to the labels' own folder"
    others = ", ".join(f"{clipped(name, 60)!r} (line {number})" for number, name in missing[1:5])
    more = f"; {len(missing) - 1} more: {others}{', ...' if len(missing) > 5 else ''}" if others else ""
    return table.error(line, f"no such {kind}: {clipped(text, 200)!r}{more}. {remedy}")


def _column(
    table: CsvTable,
    lines: list[int],
    role: str,
    copies: list[list[str]],
    read: Callable[[Sequence[str], bool], list[_Value | None]],
) -> list[_Value | None]:
    """One column's values. Columns that share a header must agree."""
    values: list[_Value | None] = [None] * len(lines)
    for copy in copies:
        try:
            column = read(copy, table.separator == ";")
        except cells.BadCell as bad:
            raise table.error(lines[bad.index], f"the {role} value {bad}") from None
        for index, value in enumerate(column):
            if values[index] is None:
                values[index] = value
            elif value not in (None, values[index]):
                raise table.error(lines[index], f"two columns have the {role} header, and differ; rename one")
    return values


def _merged(table: CsvTable, labels: Iterator[Label]) -> list[Label]:
    """Merge the rows of each artifact. Counting one twice would narrow the intervals with no new evidence."""
    seen: dict[str, Label] = {}
    for label in labels:
        key = _real(label.path)
        first = seen.setdefault(key, label)
        if first is label:
            continue
        for role, old, new in zip(_ROLES[1:], first[1:3], label[1:3]):
            if None not in (old, new) and old != new:
                name = os.path.relpath(label.path, os.path.dirname(table.path))
                problem = f"{name!r} is also on line {first.line}, with another {role} value; keep one row"
                raise table.error(label.line, problem)
        seen[key] = first._replace(
            outcome=label.outcome if first.outcome is None else first.outcome,
            accepted=label.accepted if first.accepted is None else first.accepted,
        )
    return list(seen.values())
