"""Read the results log of an optimisation loop: a table with a score and a status for each attempt."""

from __future__ import annotations

import csv
import re
from itertools import filterfalse
from typing import NamedTuple

from helpers.base.errors import HarnessError, clipped
from helpers.base.textfiles import read_text
from helpers.inputs.goal import amounts
from helpers.inputs.goal.reader import Goal
from helpers.inputs.goal.target import read_direction

DEFAULT_NAME = "autoresearch-results.tsv"
_KEPT = re.compile(r"(?:keep|kept|baseline|improved|accepted|保留)(?: reworked| rework| best)?")
_DROPPED = re.compile(
    r"\b(?:discard|revert|crash|no ?op|error|fail|reject|time ?out|skip|blocked|regress|worse|no change)"
    r"|[丢丟捨舍][弃棄]|崩[溃潰]"
)
_STATUS = ("status", "decision", "result", "outcome", "状态", "狀態")
_SCORES = ("metric", "metricvalue", "score", "value", "指标", "指標", "分数", "分數")
_NEVER_SCORES = re.compile(
    r"|iter(?:ation)?|id|n|no|run|step|round|trial|exp(?:eriment)?|commit|sha|hash|timestamp|date|datetime"
    r"|delta.*|guard.*|memory.*|description|notes?|change|pass|keep"
)
_NO_SCORE = ("", "-", "—", "n/a", "na", "none", "null")
_SEPARATORS = ("\t", ";", ",", "|", "  ")


class Attempt(NamedTuple):
    line: int
    score: float
    status: str
    kept: bool  # False for a status that we do not know


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_log(path: str, goal: Goal, column: str | None = None) -> list[Attempt]:
    """The attempts that were not thrown away."""
    lines = list(enumerate(read_text(path, 100).split("\n"), 1))
    try:
        _check_direction(lines, goal)
        table = _table([(number, line) for number, line in lines if line.strip()])
        return _attempts(table[0], table[1:], goal, column) if table else []
    except (HarnessError, csv.Error) as error:
        raise HarnessError(f"{path}: {error}") from None


def _name(cell: str) -> str:
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", amounts.narrow(cell).lower())


def _words(cell: str) -> str:
    return re.sub(r"[\W_]+", " ", amounts.narrow(cell).lower()).strip()


def _check_direction(lines: list[tuple[int, str]], goal: Goal) -> None:
    for number, line in lines:
        stated = re.match(r"""\s*"?#\s*metric[_ ]direction\s*:\s*([\w -]+)""", line, re.IGNORECASE)
        if stated and goal.target.direction not in ("", read_direction(stated[1])):
            raise HarnessError(
                f"line {number} says {stated[1].strip()}, but the target in {goal.path} is {goal.target}; "
                "correct one of them"
            )


def _cells(line: str, separator: str) -> list[str]:
    """Line by line, because loops write descriptions unquoted: a stray quote must not swallow later rows."""
    if separator == "  ":
        return re.split(r"\s{2,}", line.strip())
    if '"' in line:
        try:
            [cells] = csv.reader([line], delimiter=separator, strict=True, skipinitialspace=True)
            return [cell.strip() for cell in cells]
        except csv.Error:
            pass
    return [cell.strip().strip('"') for cell in line.split(separator)]


def _is_comment(line: str) -> bool:
    return re.match(r'\s*"?#(?![0-9]*"?[\t;,|])', line) is not None


def _table(lines: list[tuple[int, str]]) -> list[_Row]:
    """The header and the rows, without any title above them. Nothing, for a log that has not begun."""
    for at, (number, line) in enumerate(lines[:50]):
        for separator in _SEPARATORS:
            header = _cells(line, separator)
            if len(header) > 1 and any(_name(cell) in _STATUS for cell in header):
                rows = (
                    _Row(row, _cells(text, separator))
                    for row, text in lines[at + 1 :]
                    if not _is_comment(text)
                )
                return [_Row(number, header), *(row for row in rows if row.cells != header)]
    if all(_is_comment(line) for _, line in lines):
        return []
    raise HarnessError(
        "no header with a status column, so nothing shows which scores were kept; "
        "start the log with a line such as `metric<TAB>status`, or give --score"
    )


def _attempts(header: _Row, rows: list[_Row], goal: Goal, column: str | None) -> list[Attempt]:
    names = [_name(cell) for cell in header.cells]
    status_at = _place(names, next(name for name in _STATUS if name in names))
    live = [row for row in rows if _is_live(row, status_at, names)]
    if not live:
        return []
    score_at = _place(names, _score_column(header.cells, live, goal, column))
    attempts = []
    for row in live:
        status, cell = row.cells[status_at], _cell(row, score_at)
        kept = _KEPT.fullmatch(_words(status)) is not None
        if cell.lower() in _NO_SCORE and (not kept or _words(status) == "baseline"):
            continue
        try:
            attempts.append(Attempt(row.line, amounts.alone(cell), status, kept))
        except HarnessError as error:
            if kept:
                raise HarnessError(f"line {row.line}, column {header.cells[score_at]}: {error}") from None
    return attempts


def _cell(row: _Row, at: int) -> str:
    return row.cells[at] if at < len(row.cells) else ""


def _place(names: list[str], name: str) -> int:
    if names.count(name) > 1:
        raise HarnessError(f"two columns are called {name}; rename one")
    return names.index(name)


def _is_live(row: _Row, status_at: int, names: list[str]) -> bool:
    status = _words(_cell(row, status_at))
    if _DROPPED.search(status):
        return False
    if not _KEPT.fullmatch(status):
        pieces = row.cells if len(row.cells) > 1 else re.split(r"[\t;,|]|  ", row.cells[0])
        spaced = len(pieces) == 1 and re.search(r"[0-9] (?:keep|baseline|improved)\b", pieces[0])
        shifted = len(row.cells) != len(names) and any(_KEPT.fullmatch(_words(cell)) for cell in pieces)
        if spaced or shifted:
            raise HarnessError(f"line {row.line} does not line up with the header; check its separators")
    guard = _words(_cell(row, names.index("guard"))) if "guard" in names else ""
    return status_at < len(row.cells) and not guard.startswith(("fail", "false"))


def _score_column(header: list[str], rows: list[_Row], goal: Goal, column: str | None) -> str:
    names = [_name(cell) for cell in header]
    listed = clipped(", ".join(filter(None, header)), 200)
    if column is not None:
        if _name(column) not in names:
            raise HarnessError(f"no column is called {column!r}; the columns are {listed}")
        return _name(column)
    numeric = {
        name
        for at, name in enumerate(names)
        if name and any(re.match(amounts.START, amounts.narrow(_cell(row, at))) for row in rows)
    } - set(_STATUS)
    likely = set(filterfalse(_NEVER_SCORES.fullmatch, numeric))
    named = {_name(goal.metric_name)}
    ranked = (
        numeric & {_name(goal.metric)} - {"delta"},
        likely & named,
        numeric & set(_SCORES),
        numeric & named,
        # A `metric` column of words beside one of numbers holds the metric's name.
        set(names) & set(_SCORES) - ({"metric"} if likely else set()),
        likely,
    )
    candidates = next(filter(None, ranked), set())
    if len(candidates) == 1:
        return candidates.pop()
    raise HarnessError(f"cannot tell which column is the score, among {listed}; name it with --column")
