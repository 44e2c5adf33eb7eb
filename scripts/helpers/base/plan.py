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
    # How the row is measured. `shared`: any equal call in this run will do. `again`: a new call. `fresh`: a
    # new call in a new process. `alone`: the same, with nothing else running. `worker`: only through
    # metric_batch_cmd. `alias`: no call; it takes the measurement of the row `repeats`, or the median if that
    # lists several.
    mode: str = "shared"
    # Which command runs. It is empty for the metric on a copy, `in-place` for the metric on the original,
    # `baseline` for baseline_cmd, and `transform` for the user's own edit. On a goal's project it is
    # `measure`, `guard`, `holdout`, `compare`, `replay`, or `edit` for the user's own cheat.
    target: str = ""
    circumstances: str = ""  # JSON; runner/copies.py lists the keys
    limit: str = ""  # seconds, in place of metric_timeout
    relation: str = ""  # see judges/relations.awk
    control: str = ""
    repeats: str = ""  # the row that this one measures again
    probes: str = ""  # commas between them; only a row with one probe can fail that probe
    edits: str = ""  # commas between them
    role: str = ""
    what: str = ""  # the edit or the input, in words
    size: str = ""  # bytes
    # For `carries`, the next two are bounds on the mean gain; see judges/relations.awk.
    margin: str = ""  # for `ranks`: a run must be better by more than this. For `within`: the bound
    allowed: str = ""  # for `ranks`: the most pairs of runs that a gain may lose


class Measured(NamedTuple):
    id: str = ""
    status: str = "unreached"  # or ok, crash, garbage (no number), timeout, flood, moot (control failed)
    score: str = ""  # as printed
    exact: str = ""  # its canonical spelling; of a goal's score, on a scale where lower is better
    cpu: str = ""
    wall: str = ""
    # Side effects: `modified` if the metric changed its input, and `strays` if it left processes running. A
    # goal's command may have `spoke` (it printed something, but no score) or `negated`.
    effects: str = ""
    detail: str = ""  # what went wrong, to follow "the metric ...", or why the row was not reached
    # The cause as one word, for code to branch on. An unreached row has `budget`, `hangs` after too many
    # time-outs, or `saved` if the real artifact was changed. Others may have `setting`, if a setting that
    # `detail` names would find the number, or `incomparable`, if the score's unit or benchmarks differ from
    # those of unchanged code.
    why: str = ""
    code: str = ""  # the exit code
    said: str = ""  # an evaluator's own "pass": 1 or 0
    breach: str = ""  # how an evaluator's output breaks its contract
    made: str = ""  # the tree that a watched call left, or the variant that the user's edit wrote
    printed: str = ""  # the end of a measure's output
    answers: str = ""  # a digest of the answers that a traced call, a replay or a Compare gave
    form: str = ""  # JSON: how a goal's command printed its numbers; see runner/scoring.py
    figures: str = ""  # its other figures, as `name=value=unit` with spaces between them


def figures_in(result: Measured) -> dict[str, tuple[float, str]]:
    """Each figure's value and unit, by its name."""
    parts = (figure.split("=") for figure in result.figures.split())
    return {name: (float(value), unit) for name, value, unit in parts}


def add_rows(run: Run, check: str, rows: Iterable[Row]) -> None:
    tables.write(run.path(check, "plan.tsv"), "plan", Row._fields, rows, append=True)


def read_plan(run: Run, check: str) -> list[Row]:
    return [Row(**fields) for fields in tables.read(run.path(check, "plan.tsv"))]


def read_measured(run: Run, check: str) -> dict[str, Measured]:
    return {fields["id"]: Measured(**fields) for fields in tables.read(run.path(check, "measured.tsv"))}
