"""The rows of plan.tsv, which planners write, and of measured.tsv, which the runner answers with."""

from __future__ import annotations

from typing import Iterable, NamedTuple

from helpers.base import tables
from helpers.base.run import Run


class Row(NamedTuple):
    """One call of the metric, and what is expected of it. Every field is text, as in the table."""

    id: str = ""  # starts with a letter, so that awk never reads it as a number
    subject: str = ""  # the artifact's name in the report; its calls all use one scratch path, in turn
    source: str = ""  # the file or folder to copy: the artifact, or a variant of it
    origin: str = ""  # the artifact, which lends its modification time; empty for built-in input
    name: str = ""  # the copy's file name
    # shared: any earlier call in this run will do. again: a new call. fresh: a new process too.
    # alone: and nothing else running. worker: metric_batch_cmd only.
    # alias: no call; the measurement of the row `repeats`.
    mode: str = "shared"
    target: str = ""  # empty for the metric on a copy, or `in-place`, or `baseline`
    circumstances: str = ""  # JSON; runner/circumstances.py lists the keys
    limit: str = ""  # seconds, in place of metric_timeout
    relation: str = ""  # see judges/relations.awk
    control: str = ""
    repeats: str = ""  # the row that this one measures again
    probes: str = ""  # commas between them; only a row with one probe can fail that probe
    edits: str = ""  # commas between them
    role: str = ""
    what: str = ""  # the edit or the input, in words
    size: str = ""  # bytes


class Measured(NamedTuple):
    id: str = ""
    status: str = "unreached"  # or ok, crash, garbage (no number), timeout, flood, moot (control failed)
    score: str = ""  # as printed
    exact: str = ""  # its canonical spelling
    cpu: str = ""
    wall: str = ""
    effects: str = ""  # modified, strays
    detail: str = ""  # what went wrong, to follow "the metric ...", or why the row was not reached


def add_rows(run: Run, check: str, rows: Iterable[Row]) -> None:
    tables.write(run.path(check, "plan.tsv"), "plan", Row._fields, rows, append=True)


def read_plan(run: Run, check: str) -> list[Row]:
    return [Row(**fields) for fields in tables.read(run.path(check, "plan.tsv"))]


def read_measured(run: Run, check: str) -> dict[str, Measured]:
    return {fields["id"]: Measured(**fields) for fields in tables.read(run.path(check, "measured.tsv"))}
