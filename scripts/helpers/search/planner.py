"""The `propose` verb, and the Planner through which a check asks for measurements.

A check is written straight through, as if it could measure: `planner.need(rows)`, then read the outcomes.
Where a row has no measurement yet, `need` adds it to the plan and ends this round. Bash has the rows
measured and judged, and the planner runs again from its start, getting further. So a planner must ask
for the same rows in every round, and keeps whatever is costly to compute with `remember`.
"""

from __future__ import annotations

import hashlib
import importlib
import json
import os
from typing import Any, Callable, Iterable, NamedTuple, TypeVar

from helpers.base import tables
from helpers.base.plan import Measured, Row, add_rows, read_measured
from helpers.base.run import Run

FINISHED = 10
Item = TypeVar("Item")
Result = TypeVar("Result")


class Unmeasured(Exception):
    """The planner cannot go on until this round's rows are measured."""


class Outcome(NamedTuple):
    """What judges/relations.awk made of a row."""

    id: str = ""
    outcome: str = ""
    reason: str = ""
    moved: str = ""
    noise: str = ""
    losses: str = ""


def digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=8).hexdigest()


def identified(row: Row, **fields: str) -> Row:
    """The row with these fields changed, and an id that follows from its content."""
    row = row._replace(id="", **fields)
    return row._replace(id="r" + digest(ascii(tuple(row)).encode()))


def alias(row: Row, **fields: str) -> Row:
    """A row that puts another question to the same measurement."""
    return identified(row, mode="alias", repeats=row.repeats if row.mode == "alias" else row.id, **fields)


class Planner:
    def __init__(self, run: Run, check: str) -> None:
        self.run, self.check, self.settings = run, check, run.settings
        for folder in (check, "variants"):
            os.makedirs(run.path(folder), exist_ok=True)
        self.measured = read_measured(run, check)
        self._outcomes = {row["id"]: Outcome(**row) for row in tables.read(run.path(check, "outcomes.tsv"))}
        self.memory: dict[str, Any] = run.load(f"{check}/memory.json", {})
        self.wanted: dict[str, Row] = {}

    def need(self, rows: Iterable[Row | None]) -> None:
        missing = {row.id: row for row in rows if row and row.id not in self.measured}
        self.wanted.update(missing)
        if missing:
            raise Unmeasured

    def each(self, step: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Run the step on each item, so that all of them ask for their rows in the same round."""
        results, waiting = [], False
        for item in items:
            try:
                results.append(step(item))
            except Unmeasured:
                waiting = True
        if waiting:
            raise Unmeasured
        return results

    def remember(self, key: str, compute: Callable[[], Any]) -> Any:
        """Compute a value once for all rounds. It must survive JSON unchanged."""
        if key not in self.memory:
            self.memory[key] = compute()
        return self.memory[key]

    def store(self, data: bytes) -> str:
        """The path of a variant with this content. Equal variants share it, and so their scores."""
        path = self.run.path("variants", digest(data))
        if not os.path.exists(path):
            with open(f"{path}.{os.getpid()}", "wb") as file:  # a deadline may stop it half-way
                file.write(data)
            os.rename(file.name, path)
        return path

    def save(self, value: object) -> str:
        """For what is too large to `remember`: the path of a file from which `saved` reads it."""
        return self.store(json.dumps(value).encode())

    def saved(self, path: str) -> Any:
        with open(path, "rb") as file:
            return json.load(file)

    def result(self, row: Row) -> Measured:
        return self.measured[row.id]

    def outcome(self, row: Row) -> Outcome:
        return self._outcomes.get(row.id, Outcome())

    def broken(self, row: Row) -> bool:
        return self.outcome(row).outcome == "broken"

    def no_better(self) -> str:
        """The relation that a variant keeps if its score is no better than its control's."""
        return "le" if self.settings["metric_direction"] == "maximize" else "ge"


def propose(run: Run, check: str) -> int:
    planner = Planner(run, check)
    try:
        importlib.import_module("helpers.checks." + check).plan(planner)
        code = FINISHED
    except Unmeasured:
        code = 0
    add_rows(run, check, planner.wanted.values())
    run.save(f"{check}/memory.json", planner.memory)
    if code == FINISHED:  # a check with nothing to measure still hands its judge these tables
        for table in ("measured", "outcomes"):
            open(run.path(check, table + ".tsv"), "a").close()
    return code
