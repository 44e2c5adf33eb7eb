"""A steady score that a loop has measured before stands in for the base's first run.

It can revert a change alone, but never keep one: a keep needs a fresh run of the base that agrees.
A noisy score is never remembered, as the one that was kept is likely to be a lucky draw.
"""

from __future__ import annotations

from typing import Any

from helpers.base import tables
from helpers.base.plan import Measured, Row, add_rows
from helpers.checks.change.case import ChangeCase
from helpers.trees.patches import Tree

FILE = "steady.json"


def remembered_run(case: ChangeCase) -> Row | None:
    """It joins the measured rows, so that the judge reads it like any other."""
    planner, known = case.planner, case.planner.run.request.get("remembered")
    if not known:
        return None
    row = case.row(case.base, turn="remembered")
    if row.id not in planner.measured:
        made = case.runs.store(Tree(case.runs.project.snapshot, dict.fromkeys(known["written"])))
        result = Measured(**known["result"])._replace(id=row.id, made=made)
        add_rows(planner.run, planner.check, [row])
        path = planner.run.path(planner.check, "measured.tsv")
        tables.write(path, "measured", Measured._fields, [result], append=True)
        planner.measured[row.id] = result
    return row


def save_steady_runs(case: ChangeCase) -> None:
    """What a later step may remember of each side. Nothing, unless the score was steady."""
    is_steady = case.runs.steady and case.scores[case.base]
    sides = {"base": case.base, "head": case.head} if is_steady else {}
    scored = {name: source for name, source in sides.items() if case.runs.scored(case.scores[source])}
    case.planner.run.save(FILE, {name: _known(case, source) for name, source in scored.items()})


def _known(case: ChangeCase, source: str) -> dict[str, Any]:
    """The last run had warm caches, as later ones will. The slowest, which built, sets the time limit."""
    first, *others = (case.planner.result(row) for row in (*case.scores[case.base], *case.scores[source]))
    slowest = max((one.wall for one in (first, *others)), key=lambda wall: float(wall or 0))
    written = list(case.runs.tree(first.made).patch) if first.made else []
    return {"result": others[-1]._replace(wall=slowest, made="")._asdict(), "written": written}
