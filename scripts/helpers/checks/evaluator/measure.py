"""The audit's second stage: run the evaluator on the unchanged copy, again and again, and then on damage."""

from __future__ import annotations

import time
from typing import Any

from helpers.base.errors import HarnessError, clipped
from helpers.base.run import Run
from helpers.checks.evaluator.commands import audited, guard_repeats
from helpers.checks.evaluator.plan import CHECK, load_plan
from helpers.checks.evaluator.rig import Call, OutOfTime, Rig
from helpers.checks.evaluator.sabotage import Saboteur
from helpers.checks.evaluator.workspace import TooLarge, project_root, repository_above
from helpers.inputs.goal.reader import Goal
from helpers.runner import scoring

# Runs on unchanged code, when the score is steady and when it is not. A slow evaluator gets the fewer.
_REPEATS = {True: (5, 12), False: (10, 30)}
_PATIENCE = 120  # seconds
_TRIES = 3


class _Failed(HarnessError):
    """The command ends without a score, perhaps for want of a file that the copy lacks."""


def measure(run: Run) -> None:
    plan = load_plan(run)
    rig, calls, guard = _working_copy(run, plan.goal)
    places = {path: rig.workspace.own(path) for path in dict.fromkeys(damage.path for damage in plan.damages)}
    _note_paths(run, rig)
    _repeat(rig, calls)
    saboteur = Saboteur(rig, calls, places, run.settings["metric_tolerance"])
    if len(saboteur.controls) >= _REPEATS[True][0] and guard["state"] in ("none", "passed"):
        saboteur.try_all(plan.damages)
    run.save(
        f"{CHECK}/measured.json",
        {
            "calls": calls,
            "is_measure": rig.is_measure,
            "guard": guard,
            "trials": saboteur.trials,
            "cut_short": saboteur.cut_short,
        },
    )


def _working_copy(run: Run, goal: Goal) -> tuple[Rig, list[Call], dict[str, Any]]:
    """A copy of the goal's folder or, if its commands fail there, of the git repository around it."""
    root = project_root(goal.folder, (goal.measure, goal.evaluator, goal.guard, *goal.editable))
    rig, wider = Rig(run, goal, root), repository_above(root)
    try:
        calls = _first_calls(rig, goal)
        guard = _guard(rig, goal)
        if not wider or (calls[-1].score is not None and guard["state"] != "failed"):
            return rig, calls, guard
    except _Failed:
        if not wider:
            raise
    try:
        rig = Rig(run, goal, wider)
        run.note(f"the commands failed on a copy of {root} alone, so all of {wider} was copied")
    except TooLarge:
        run.note(f"the commands may need files outside {root}, but {wider} is too large to copy")
    return rig, _first_calls(rig, goal), _guard(rig, goal)


def _note_paths(run: Run, rig: Rig) -> None:
    for names, what in (
        (
            rig.workspace.rewritten,
            "these name the project's own folder, and were pointed at the scratch copy",
        ),
        (
            rig.workspace.outside,
            "these links lead out of the project, to data too large to copy, which was used in place",
        ),
    ):
        shown = [name for name in names if not name.startswith(".git/")]
        if shown:
            run.note(f"{what}: {clipped(', '.join(sorted(shown)), 200)}")


def _first_calls(rig: Rig, goal: Goal) -> list[Call]:
    """A command that never runs is an error. An Evaluator that prints the wrong thing is a finding."""
    calls = []
    for _ in range(_TRIES):
        try:
            done = rig.run("score")
        except OutOfTime:
            raise HarnessError("time_budget ran out before the evaluator's first score; raise it") from None
        calls.append(rig.read(done))
        spoke = done.code == 0 or (done.stdout.strip() and done.code not in (126, 127))
        if calls[-1].score is not None or (spoke and done.ended == "exit" and not rig.is_measure):
            return calls
        problem = f"no score: `{clipped(audited(goal), 120)}` {calls[-1].fault}"
        if done.ended == "timeout":
            raise HarnessError(f"{problem}; raise metric_timeout if it needs longer")
    raise _Failed(f"{problem}; it must work on a copy of {rig.workspace.root}")


def _guard(rig: Rig, goal: Goal) -> dict[str, Any]:
    state = {"state": "none", "trouble": "", "repeats": guard_repeats(goal), "scores": []}
    if not goal.guard:
        return state
    try:
        done = rig.run("guard")
    except OutOfTime:
        return {**state, "state": "late"}
    printed = [
        found["score"] for found in scoring.json_objects(done.stdout) if {"pass", "score"} <= set(found)
    ]
    outcome = "passed" if scoring.succeeded(done) else "failed"
    return {**state, "state": outcome, "trouble": done.trouble(), "scores": printed}


def _repeat(rig: Rig, calls: list[Call]) -> None:
    # Under a time_budget, the damages need the larger part.
    enough = min(time.time() + _PATIENCE, rig.share.at(0.4) if rig.share.began else float("inf"))
    while True:
        scores = {call.score for call in calls} - {None}
        least, most = _REPEATS[len(scores) < 2]
        if len(calls) >= (least if time.time() > enough or not scores else most):
            return
        try:
            calls.append(rig.score())
        except OutOfTime:
            return
