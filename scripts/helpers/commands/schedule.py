"""The `schedule` verb: under a time budget, the checks run in passes.

The first pass gives each check its share, those that most often find something first. A check that was
cut short forgets the rows that it did not reach, and goes on from there in the next pass, while time lasts.
"""

from __future__ import annotations

import os

from helpers.base import tables
from helpers.base.budget import OUTPUT_WEIGHTS, WEIGHTS, seconds_left, was_cut_short
from helpers.base.plan import Measured, Row, read_measured, read_plan
from helpers.base.run import Run
from helpers.inputs.corpus.artifacts import sample
from helpers.languages import MAYBE_RECORDS, RECORDS
from helpers.search.planner import FINISHED

_MOST_PASSES = 12
_LEAST_SECONDS = 1.0  # for each check of a pass; with less, starting it would take most of its share


def next_pass(run: Run) -> int:
    passes = run.request.get("passes", 0)
    holds_outputs = all(artifact.suffix in (*RECORDS, *MAYBE_RECORDS) for artifact in sample(run))
    weights = OUTPUT_WEIGHTS if holds_outputs else WEIGHTS
    order = list(weights)
    queue = sorted(
        run.request["checks"], key=lambda check: order.index(check) if check in order else len(order)
    )
    if passes:
        ended = [check for check in queue if os.path.exists(run.path(check, "findings.tsv"))]
        queue = [check for check in ended if was_cut_short(run, check)]
        queue.sort(key=lambda check: not _has_unconfirmed_difference(run, check))
        # A check's turn must hold a few calls, or it would only lose its time in calls that are cut off.
        room = seconds_left(run) / (_LEAST_SECONDS + 3 * _call_seconds(run))
        queue = queue[: max(0, int(room))] if passes < _MOST_PASSES else []
        for check in queue:
            _reopen(run, check)
    run.amend(queue=queue, passes=passes + 1, weights=weights)
    with open(run.path("queue"), "w") as file:
        file.writelines(check + "\n" for check in queue)
    return 0 if queue else FINISHED


def _has_unconfirmed_difference(run: Run, check: str) -> bool:
    """Such a check goes first, as a few more calls may turn its WARN into a FAIL."""
    measured = read_measured(run, check)
    return any(row.role == "repeat" and measured[row.id].why == "budget" for row in read_plan(run, check))


def _call_seconds(run: Run) -> float:
    return min(
        (float(call.wall) for call in read_measured(run, "preflight").values() if call.wall), default=0.0
    )


def _reopen(run: Run, check: str) -> None:
    """Aliases and examples go too: they follow from what else is known, and cost next to nothing."""
    measured, rows = read_measured(run, check), read_plan(run, check)
    dropped = {row.id for row in rows if measured[row.id].why == "budget" or row.mode == "alias"}
    dropped |= {row.id for row in rows if row.role == "example"}
    kept = [row for row in rows if row.id not in dropped and row.control not in dropped]
    tables.write(run.path(check, "plan.tsv"), "plan", Row._fields, kept)
    tables.write(
        run.path(check, "measured.tsv"), "measured", Measured._fields, (measured[row.id] for row in kept)
    )
    memory = run.load(f"{check}/memory.json", {})
    if memory.pop("out of time", False):  # a variant that was not made in time is remembered as empty
        run.save(f"{check}/memory.json", {key: value for key, value in memory.items() if value})
    if os.path.exists(run.path(check, "share.json")):
        os.unlink(run.path(check, "share.json"))
