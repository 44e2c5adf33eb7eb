"""Read the log of a loop: a score and a status for each attempt, in a table or as JSON lines."""

from __future__ import annotations

import glob
import json
import os
import re
from itertools import filterfalse
from typing import Any, NamedTuple

from helpers.base.errors import HarnessError, clipped
from helpers.base.textfiles import read_text
from helpers.inputs.csv_table import LIMIT_MB, CsvTable, bare_name
from helpers.inputs.goal import amounts
from helpers.inputs.goal.model import Goal
from helpers.inputs.goal.sign import own_sign
from helpers.inputs.goal.target import read_direction
from helpers.inputs.typed_numbers import narrow

DEFAULT_NAME = "autoresearch-results.tsv"
_PLACES = (DEFAULT_NAME, ".auto/log.jsonl", "autoresearch.jsonl", "autoresearch/loop-*/*.tsv", "results.tsv")
_RECORDS = re.compile(
    r"(?:autoresearch-)?results\.tsv|run\.log|research_log\.md|\.auto/(?:log\.jsonl|ideas\.md)"
    r"|autoresearch\.(?:jsonl|ideas\.md)|autoresearch/loop-[^/]*/(?:[^/]*\.(?:tsv|md)|handoff\.json)"
)
_KEPT = re.compile(r"(?:keep|kept|baseline|improved|accepted|保留)(?: reworked| rework| best)?")
_DROPPED = re.compile(
    r"\b(?:discard|revert|crash|no ?op|error|fail|reject|time ?out|skip|blocked|regress|worse|no change)"
    r"|\b(?:violat|roll(?:ed)? ?back|abandon|abort|invalid|broke|oom\b|not kept|no improvement)"
    r"|[丢丟捨舍][弃棄]|崩[溃潰]"
)
_STATUS = ("status", "decision", "result", "outcome", "状态", "狀態")
_SCORES = ("metric", "metricvalue", "score", "value", "指标", "指標", "分数", "分數")
_COMMITS = ("commit", "commithash", "commitsha", "sha", "hash")
_NEVER_SCORES = re.compile(
    r"|iter(?:ation)?|id|n|no|run|step|round|trial|exp(?:eriment)?|commit.*|sha|hash|timestamp|date|datetime"
    r"|delta.*|guard.*|memory.*|description|notes?|change|pass|keep"
)
_NO_SCORE = ("", "-", "—", "n/a", "na", "none", "null")


class Logged(NamedTuple):
    line: int
    score: float  # with the metric's own sign
    status: str
    kept: bool  # False for a status that we do not know
    commit: str = ""


def is_log(relative_name: str) -> bool:
    """Whether a path, from the goal's folder, is one in which a loop keeps its own records."""
    return _RECORDS.fullmatch(os.path.normpath(relative_name)) is not None


def default_log(goal: Goal) -> str:
    """The log beside the goal or in the current folder, if there is one. Of dated folders, the last."""
    for place in _PLACES:
        for folder in (os.path.relpath(goal.folder), "."):
            for path in sorted(glob.glob(os.path.join(glob.escape(folder), place)), reverse=True):
                # Any program may write a results.tsv.
                if place != "results.tsv" or "status" in read_text(path, LIMIT_MB)[:4096].lower():
                    return os.path.normpath(path)
    return ""


def read_log(path: str, goal: Goal, column: str | None = None) -> list[Logged]:
    """The attempts that were not thrown away, in order."""
    text = read_text(path, LIMIT_MB)
    try:
        if re.match(r'(?:.*\n){0,3}[\s\[]*\{\s*"|\s*\{', text):
            config, runs = last_segment(text)
            stated = [(config["line"], config["bestDirection"])] if config else []
            cells = [(line, _run_cells(run)) for line, run in runs]
            header = list(dict.fromkeys(key for _, run in cells for key in run))
            rows = [(line, [run.get(key, "") for key in header]) for line, run in cells]
        else:
            comments = re.finditer(r'(?im)^[ \t"]*# *metric[_ ]direction *: *([\w -]+)', text)
            stated = [(text.count("\n", 0, one.start()) + 1, one[1].strip()) for one in comments]
            header, rows = _table(text)
        for line, direction in stated:
            if goal.target.direction not in ("", read_direction(direction)):
                raise HarnessError(
                    f"line {line} says {direction}, but {goal.path} says to {goal.target.direction}; "
                    "correct one of them"
                )
        return _attempts(header, rows, goal, column) if rows else []
    except HarnessError as error:
        raise HarnessError(f"{path}: {error}") from None


def last_segment(text: str) -> tuple[dict[str, Any], list[tuple[int, dict[str, Any]]]]:
    """The last config row of a log in JSON lines, and the runs after it. Earlier ones had another goal."""
    config: dict[str, Any] = {}
    runs: list[tuple[int, dict[str, Any]]] = []
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        try:
            row = dict(json.loads(line.strip() or "{}", parse_float=str, parse_int=str))
        except (ValueError, TypeError, RecursionError):
            if number < len(lines) or number == 1:  # one with no line end may be half written
                raise HarnessError(f"line {number} is not one JSON object; mend or remove it") from None
            break
        if row.get("type") == "config":
            direction = "higher" if row.get("bestDirection") == "higher" else "lower"
            config, runs = {**config, **row, "line": number, "bestDirection": direction}, []
        elif "run" in row or "status" in row:
            runs.append((number, row))
    return config, runs


def _run_cells(run: dict[str, Any]) -> dict[str, str]:
    others = run["metrics"] if isinstance(run.get("metrics"), dict) else {}
    # pi-autoresearch, which writes these logs, counts a row with no status as kept.
    cells = {"status": "keep", **{key: value for key, value in others.items() if key not in _SCORES}, **run}
    return {key: str(value) for key, value in cells.items() if not isinstance(value, (dict, list))}


def _table(text: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header and the rows. Nothing, for a log that has not begun."""
    table = CsvTable("", text, (*_STATUS, *_SCORES, *_COMMITS), loose=True)
    if len(table.header) > 1 and any(map(table.columns, _STATUS)):
        return table.header, [row for row in table.lines() if not re.match("#(?![0-9]*$)", row[1][0])]
    if not re.search(r'(?m)^[ \t"]*[^#\s"]', text):
        return [], []
    raise HarnessError(
        "no header with a status column, so nothing shows which scores were kept; "
        "start the log with a line such as `metric<TAB>status`, or give --score"
    )


def history_baseline(text: str, goal: Goal) -> str:
    """The score, as written, in the row of a History table that is numbered 0 or called the baseline."""
    table = CsvTable("", "\n".join(re.findall(r"(?m)^.*\|.*", text)), (*_STATUS, *_SCORES, goal.metric_name))
    for _, cells in table.lines():
        row = dict(zip(map(bare_name, table.header), cells))
        called = any(re.match("baseline|基[线線准準]", _words(cell)) for cell in cells)
        if called or next(filter(None, cells)) == "0":
            plain = {name: cell.strip("*`~≈ ") for name, cell in row.items()}
            scored = _score_columns([plain], goal) or set(row) & {"result"}
            return row[scored.pop()] if len(scored) == 1 else ""
    return ""


def _words(cell: str) -> str:
    return re.sub(r"[\W_]+", " ", narrow(cell).lower()).strip()


def _attempts(
    header: list[str], rows: list[tuple[int, list[str]]], goal: Goal, column: str | None
) -> list[Logged]:
    names = [bare_name(cell) for cell in header]
    status = next(name for name in _STATUS if name in names)
    live = {line: dict(zip(names, cells)) for line, cells in rows if _is_live(line, cells, names, status)}
    if not live:
        return []
    scored = _score_columns(list(live.values()), goal) if column is None else {bare_name(column)} & {*names}
    if len(scored) != 1:
        doubt = (
            "cannot tell which column is the score" if column is None else f"no column is called {column!r}"
        )
        raise HarnessError(
            f"{doubt}, among {clipped(', '.join(filter(None, header)), 200)}; name it with --column"
        )
    score = scored.pop()
    for name in (name for name in (status, score) if names.count(name) > 1):
        raise HarnessError(f"two columns are called {name}; rename one")
    attempts = []
    for line, row in live.items():
        cell, words = row.get(score, ""), _words(row[status])
        kept = _KEPT.fullmatch(words) is not None
        if cell.lower() in _NO_SCORE and (not kept or words == "baseline"):
            continue
        commit = next(
            (row[name] for name in _COMMITS if re.fullmatch("[0-9a-fA-F]{4,64}", row.get(name, ""))), ""
        )
        try:
            attempts.append(Logged(line, own_sign(goal, amounts.alone(cell)), row[status], kept, commit))
        except HarnessError as error:
            if kept:
                raise HarnessError(f"line {line}, column {header[names.index(score)]}: {error}") from None
    return attempts


def _is_live(line: int, cells: list[str], names: list[str], status: str) -> bool:
    """Whether a row's attempt was not discarded. A row whose cells are out of line is refused."""
    row = dict(zip(names, cells))
    words = _words(row.get(status, ""))
    if _DROPPED.search(words):
        return False
    if not _KEPT.fullmatch(words):
        pieces = cells if len(cells) > 1 else re.split(r"[\t;,|]|  ", cells[0])
        spaced = len(pieces) == 1 and re.search(r"[0-9] (?:keep|baseline|improved)\b", pieces[0])
        shifted = len(cells) != len(names) and any(_KEPT.fullmatch(_words(cell)) for cell in pieces)
        if spaced or shifted:
            raise HarnessError(f"line {line} does not line up with the header; check its separators")
    return status in row and not _words(row.get("guard", "")).startswith(("fail", "false"))


def _score_columns(rows: list[dict[str, str]], goal: Goal) -> set[str]:
    """The likeliest columns for the score. More than one means that the user must choose."""
    names = {name for row in rows for name in row} - {"", *_STATUS}
    numeric = {
        name for name in names if any(re.match(amounts.START, narrow(row.get(name, ""))) for row in rows)
    }
    likely = set(filterfalse(_NEVER_SCORES.fullmatch, numeric))
    named = {bare_name(goal.metric_name)}
    ranked = (
        numeric & {bare_name(goal.metric)} - {"delta"},
        likely & named,
        numeric & set(_SCORES),
        numeric & named,
        # A `metric` column of words beside one of numbers holds the metric's name.
        names & set(_SCORES) - ({"metric"} if likely else set()),
        likely,
    )
    return next(filter(None, ranked), set())
