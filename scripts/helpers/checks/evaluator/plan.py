"""The audit's first stage: read the goal, and write out the damaged files to be tried."""

from __future__ import annotations

import hashlib
import os
from typing import NamedTuple

from helpers.base.errors import HarnessError, clipped
from helpers.base.run import Run
from helpers.base.textfiles import read_bytes
from helpers.checks.evaluator import commands
from helpers.checks.evaluator.damages import FUNCTION, GUT, NUDGE, WRECK, damages_of
from helpers.inputs.goal.editable import editable_files
from helpers.inputs.goal.reader import DEFAULT_NAME, Goal, read_goal
from helpers.inputs.goal.target import Target
from helpers.inputs.settings.resolve import record
from helpers.runner import scoring

CHECK = "evaluator"
MOST_DAMAGES = 300
_ORDER = (WRECK, GUT, FUNCTION, NUDGE)
_MOST_FILES = 1000
_LARGEST = 5_000_000


class Planned(NamedTuple):
    path: str  # of the original
    subject: str
    kind: str
    what: str
    loads: bool
    variant: str  # the file that holds the damaged content


class Plan(NamedTuple):
    goal: Goal
    damages: list[Planned]
    left_out: int  # damages beyond sample_size
    editable_program: str  # the evaluator's own script, if the optimiser may change it


def load_plan(run: Run) -> Plan:
    fields, damages, *rest = run.load(f"{CHECK}/plan.json")
    goal = Goal(*fields)
    return Plan(goal._replace(target=Target(*goal.target)), [Planned(*damage) for damage in damages], *rest)


def plan(run: Run) -> None:
    run.request["checks"] = [CHECK]
    if not run.is_set("metric_timeout"):
        run.settings["metric_timeout"] = scoring.DEFAULT_TIMEOUT
    record(run, run.request)
    if run.settings["report_dir"]:
        from helpers.reports.files import check_destination

        check_destination(run, None)
    goal = read_goal(next(iter(run.request["operands"]), DEFAULT_NAME))
    scoring.require_command(goal)
    command = commands.audited(goal)
    run.save("about.json", {"goal": f"{goal.path}, target {goal.target}", "runs": command})
    if goal.measure not in ("", command):
        run.note("this audits the Evaluator, but evaluate.py uses the Measure; to audit that, name it alone")
    files = _files(run, goal)
    program = commands.program(command, goal.folder)
    editable_program = next(
        (os.path.relpath(path, goal.folder) for path in files if os.path.realpath(path) == program), ""
    )
    run.save(f"{CHECK}/plan.json", Plan(goal, *_damages(run, goal, files), editable_program))


def _files(run: Run, goal: Goal) -> list[str]:
    files, missing, *_ = editable_files(goal)
    if missing:
        problem = f"no file in {goal.folder} matches the editable {clipped(', '.join(missing), 200)}"
        if not files:
            raise HarnessError(f"{goal.path}: {problem}; correct the name, or create the file")
        run.note(problem)
    if len(files) > _MOST_FILES:
        raise HarnessError(f"{goal.path}: over the limit of {_MOST_FILES:,} editable files; name fewer")
    large = [path for path in files if os.path.getsize(path) > _LARGEST]
    if large:
        run.note(f"not damaged, being over {_LARGEST // 10**6} MB: {', '.join(map(os.path.basename, large))}")
    return [path for path in files if path not in large]


def _damages(run: Run, goal: Goal, files: list[str]) -> tuple[list[Planned], int]:
    """Each kind of damage goes round all files and functions before the next, so that a cut-off is fair."""
    offered = []
    seen = set()
    for path in files:
        data = read_bytes(path)
        seen.add((path, hashlib.sha256(data).digest()))
        # There is nothing to ruin in an empty file, such as __init__.py.
        offered += [(path, damage) for damage in damages_of(path, data)] if data.strip() else []
    offered.sort(key=lambda pair: (_ORDER.index(pair[1].kind), pair[1].rank))
    most = (run.settings["sample_size"] or len(offered)) if run.is_set("sample_size") else MOST_DAMAGES
    folder = run.path(CHECK, "variants")
    os.makedirs(folder)
    planned: list[Planned] = []
    for path, damage in offered[:most]:
        data = damage.make()
        key = (path, hashlib.sha256(data).digest())
        if key not in seen:
            seen.add(key)
            variant = os.path.join(folder, str(len(planned)))
            with open(variant, "wb") as file:
                file.write(data)
            planned.append(
                Planned(
                    path, os.path.relpath(path, goal.folder), damage.kind, damage.what, damage.loads, variant
                )
            )
    return planned, sum(damage.kind != NUDGE for _, damage in offered[most:])
