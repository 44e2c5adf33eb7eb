"""Plan the start of a loop: the base's score, and whether a change could be judged against it at all."""

from __future__ import annotations

from helpers.base.errors import clipped
from helpers.checks.change import gain
from helpers.checks.change.case import ChangeCase
from helpers.checks.change.remembered import save_steady_runs
from helpers.inputs.project.changes import open_change
from helpers.inputs.project.installs import refuse_isolated_install
from helpers.inputs.project.snapshot import project_at
from helpers.projects.opening import check_goal
from helpers.search.planner import Planner
from helpers.trees.patches import Tree

# A noisy score can repeat by chance, so it gets more runs where they cost under _SLOW seconds each.
_RUNS, _SLOW_RUNS, _SLOW = 5, 3, 10


def plan(planner: Planner) -> None:
    project = project_at(planner.remember("snapshot", lambda: _open(planner)))
    case = ChangeCase(planner, project, Tree(project.snapshot), Tree(project.snapshot), "")
    gain.first_runs(case)
    if case.goal.guard:
        row = case.guard(case.base)
        if planner.result(row).status != "ok":
            raise gain.Unmeasurable(
                f"the guard `{clipped(case.goal.guard, 100)}` fails before any change: it "
                f"{planner.result(row).detail}; mend it, commit that, and start again"
            )
    case.shuffled([case.base], (_RUNS if case.runs.seconds("measure") < _SLOW else _SLOW_RUNS) - 1, "again")
    rows = case.scores[case.base]
    case.runs.steady = len(case.runs.scored(rows)) == len(rows) and case.runs.agree(rows)
    save_steady_runs(case)
    found = {"score": case.known_score(case.base), "unit": case.unit, "runs": len(rows)}
    planner.run.save("baseline/found.json", found)


def _open(planner: Planner) -> str:
    project = open_change(planner.run).project
    check_goal(planner.run, project.goal, project.scorer)
    refuse_isolated_install(project)
    return project.snapshot
