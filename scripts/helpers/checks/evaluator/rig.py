"""Run a goal's evaluator and guard on the scratch copy, within the run's time."""

from __future__ import annotations

import json
import os
import time
from typing import NamedTuple

from helpers.base.budget import share_of
from helpers.base.errors import clipped
from helpers.base.run import Run
from helpers.checks.evaluator import commands
from helpers.checks.evaluator.plan import CHECK
from helpers.checks.evaluator.workspace import Workspace
from helpers.inputs.goal.reader import Goal
from helpers.runner import scoring
from helpers.runner.process import Finished


class OutOfTime(Exception):
    """time_budget has run out."""


class Call(NamedTuple):
    score: float | None
    said: bool | None  # the evaluator's own `pass`
    fault: str  # why evaluate.py would not use the score
    code: int
    breach: str  # how the output breaks the contract; it follows "the evaluator ..."


def breach_of(output: str) -> str:
    """How an evaluator's output differs from one JSON line with a boolean and a finite number."""
    lines = output.strip().lstrip("\ufeff").splitlines()
    shown = repr(clipped(output.strip(), 120))
    if len(lines) != 1:
        return (
            f"printed {len(lines)} lines, not one: {shown}; send the rest to stderr"
            if lines
            else "printed nothing"
        )
    found = next(iter(scoring.json_objects(lines[0])), None)
    if found is None:
        return f'printed {shown}, not {{"pass": bool, "score": float}}; for a number, use Measure'
    if not isinstance(found.get("pass"), bool):
        return f'printed {shown}, in which "pass" is not true or false'
    if type(found.get("score")) not in (int, float) or not json.dumps(found["score"])[-1].isdigit():
        return f'printed {shown}, in which "score" is not a finite number'
    return ""


class Rig:
    def __init__(self, run: Run, goal: Goal, root: str) -> None:
        folder = os.path.realpath(goal.folder)
        # The user's own spellings of the root may go through links.
        places = (goal.folder, os.path.join(os.environ.get("PWD", "/"), os.path.dirname(goal.path)))
        aliases = (os.path.normpath(os.path.join(place, os.path.relpath(root, folder))) for place in places)
        self.workspace = Workspace(
            root, run.folder, [one for one in aliases if os.path.realpath(one) == root]
        )
        self.workspace.fill()
        self.share = share_of(run, CHECK)
        self.is_measure = commands.audited(goal) == goal.measure
        self._run = run
        self.goal = goal._replace(
            path=self.workspace.place_of(os.path.join(folder, os.path.basename(goal.path)))
        )
        self._commands = {"score": commands.audited(goal), "guard": goal.guard}
        self._timeout = run.settings["metric_timeout"]
        self._slowest: dict[str, float] = {}
        moved = self.workspace.relocated_text
        self._env = {
            name: value if name in ("HOME", "TMPDIR") else moved(value)
            for name, value in os.environ.items()
            if name not in ("PWD", "OLDPWD", "_")
        }

    def run(self, role: str, damaged: bool = False) -> Finished:
        # Damage can make a loop endless, which must not cost a slow evaluator's whole time-out each time.
        limit = min(self._timeout, max(5.0, 20 * self._slowest[role])) if damaged else self._timeout
        left = self.share.last - time.time()
        if left <= 0:
            raise OutOfTime
        command = self.workspace.relocated_text(self._commands[role])
        done = scoring.run_command(self.goal, command, min(limit, left), self._env)
        self._run.count_calls(1)
        if done.ended == "timeout" and left < limit:
            raise OutOfTime
        if not damaged:
            self._slowest[role] = max(done.wall, self._slowest.get(role, 0.0))
        return done

    def read(self, done: Finished) -> Call:
        if self.is_measure:
            reading = scoring.read_measure(self.goal, done)
            return Call(*reading, done.code, reading.fault)
        reading = scoring.read_evaluator(self.goal, done)
        broke = done.ended != "exit" or (done.code and not done.stdout.strip())
        breach = done.trouble() if broke else breach_of(done.stdout)
        return Call(*reading, done.code, breach or (reading.fault if reading.score is None else ""))

    def score(self, damaged: bool = False) -> Call:
        return self.read(self.run("score", damaged))
