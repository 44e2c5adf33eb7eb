"""What the audit and the check of a change both do before they copy anything."""

from __future__ import annotations

import os

from helpers.base.run import Run
from helpers.inputs.goal.model import Goal
from helpers.inputs.goal.reader import require_command


def check_goal(run: Run, goal: Goal, scorer: str) -> None:
    if run.settings["report_dir"]:
        from helpers.reports.files import check_destination

        check_destination(run, None)
    require_command(goal)
    if goal.guard_prose and not goal.guard:
        run.note("the goal's Guard is prose, so there is no guard to run; give a command with --guard")
    name = (run.request["operands"] or [os.path.basename(goal.path)])[0] if goal.origin else goal.path
    aim = f"target {goal.target}" if goal.target.operator else f"{goal.target.direction}, with no target"
    run.save(
        "about.json", {"goal": f"{name if goal.on_disk else 'from the settings'}, {aim}", "runs": scorer}
    )
