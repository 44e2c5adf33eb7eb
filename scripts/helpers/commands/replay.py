"""check-evaluator.sh --replay: lay each side of a counterexample over the project, and run its commands."""

from __future__ import annotations

import json
import os
from typing import Any

from helpers.base.errors import HarnessError, printable
from helpers.base.plan import Measured, Row, add_rows, read_measured, read_plan
from helpers.base.run import Run
from helpers.base.tables import json_lines
from helpers.base.textfiles import read_bytes
from helpers.inputs.goal.choice import goal_of
from helpers.inputs.project.commands import audited
from helpers.inputs.project.snapshot import open_project
from helpers.projects.cases import told
from helpers.projects.replays import Replays, compare_row
from helpers.projects.runs import ProjectRuns
from helpers.reports.counterexamples import CALL, SIDES
from helpers.reports.render import publish
from helpers.search.planner import Planner
from helpers.trees.patches import Tree

_CHECK = "evaluator"
_SECONDS = 5


def lay_out(run: Run, folder: str) -> None:
    """HARNESS_ROOT, which reproduce.sh sets, is the folder that the names start from, if not the goal's."""
    if not all(os.path.isdir(os.path.join(folder, side)) for side in SIDES):
        raise HarnessError(
            f"{folder} has no before/ and after/; name a folder under a report's counterexamples/"
        )
    goal = goal_of(run)
    root = os.path.realpath(os.path.join(goal.folder, os.environ.get("HARNESS_ROOT", ".")))
    runs = ProjectRuns(Planner(run, _CHECK), open_project(run, goal, audited(goal), root))
    saved = {side: Tree(os.path.abspath(os.path.join(folder, side))) for side in SIDES}
    names = {name for tree in saved.values() for name in tree.sizes()}
    call = run.load(os.path.abspath(os.path.join(folder, CALL)))
    run.save(CALL, call)
    for side, tree in saved.items():
        source = runs.store(Tree(runs.project.snapshot, {name: tree.file(name) for name in names}))
        if call:
            add_rows(run, _CHECK, [_call_row(runs, source, side, call)])
            continue
        targets = [target for target in ("measure", "guard", "holdout") if runs.project.command(target)]
        add_rows(run, _CHECK, (runs.row(source, one, side, next=one != "measure") for one in targets))


def _call_row(runs: ProjectRuns, source: str, side: str, call: dict[str, Any]) -> Row:
    if "compare" in call:
        return compare_row(runs, source, side, call["compare"])
    replays = Replays(runs, call["setting"])
    steps = [{**step, "seconds": _SECONDS / 100} for step in call["steps"]]
    return replays.row(source, replays.order([steps], _SECONDS), _SECONDS, side)


def _answer(result: Measured, call: dict[str, Any]) -> str:
    if result.status != "ok":
        return f"no answer: it {result.detail}"
    if "compare" in call:
        return read_bytes(result.made).decode().rstrip()
    answers = [answer for reply in json_lines(result.made)[1:] for answer in reply["answers"]]
    is_python = call["setting"]["start"]["tracer"] == "trace.py"
    return "; ".join(told(answer, call["part"], is_python) for answer in answers) or "no answer"


def show(run: Run) -> None:
    results, lines = read_measured(run, _CHECK), []
    for row in read_plan(run, _CHECK):
        result = results[row.id]
        if run.load(CALL):
            lines.append(f"{row.role}: {_answer(result, run.load(CALL))}")
            continue
        unit = json.loads(result.form)[0] if result.form else ""
        said = f"{result.score} {unit}".strip() if result.status == "ok" else f"no score: it {result.detail}"
        if row.target == "guard":
            said = "passed" if result.status == "ok" else f"failed: it {result.detail}"
        lines.append(f"{row.role}: {said}" if row.target == "measure" else f"  {row.target}: {said}")
    publish(run, printable("\n".join(lines)))
