"""Replay cases on one side, in a process that is started as the traced one was."""

from __future__ import annotations

import json
import os
import re
from typing import Any, Dict, Mapping, NamedTuple, Sequence

from helpers.base.plan import Row
from helpers.base.tables import json_lines
from helpers.projects.cases import Steps, bare, references
from helpers.projects.recordings import PYTHON, Line, tracers_home
from helpers.projects.runs import ProjectRuns
from helpers.search.planner import identified
from helpers.trees.copying import write_tree
from helpers.trees.patches import File, Tree
from helpers.values.plain import weight

Reply = Dict[str, Any]  # `answers`, one for each step; `void`, why there are none; the `lines` it reached
NO_REPLY: Reply = {"answers": [], "void": "unreached", "lines": []}
_LEAST_SECONDS, _SLOWDOWN = 0.05, 20  # what a case may take, of its own and for each recorded second
_PER_WORD = 30e-6  # seconds more, to build its arguments and to see what became of them


class Replayed(NamedTuple):
    row: Row
    replies: list[Reply]
    interfaces: Mapping[str, Mapping[str, Any]]  # what each file offers, if the order `describes`


def start_of(line: Line, language: str, scratch: str) -> dict[str, Any]:
    """From a trace's note of how its process started. Paths into that copy become {COPY}."""

    def moved(text: str) -> str:
        ours = rf'\s*--require "{re.escape(scratch)}[^"]*"'
        return re.sub(ours, "", text).replace(line["root"], "{COPY}")

    return {
        "command": [*map(moved, line["start"])],
        "tracer": "trace.py" if language == PYTHON else "trace.cjs",
        "env": {name: moved(value) for name, value in line["env"].items()},
        "path": [one for one in map(moved, line["path"]) if not one.startswith(scratch)],
        "cwd": moved(line["cwd"]) if moved(line["cwd"]).startswith("{COPY}") else "{COPY}",
    }


def limit_of(steps: Steps) -> float:
    recorded = float(sum(step.get("seconds", 0) for step in steps))
    return _LEAST_SECONDS + _SLOWDOWN * recorded + _PER_WORD * sum(weight(step["args"]) for step in steps)


class Replays:
    """`setting` holds the `start`, the `modules`, and an order's `editable` and `visible`."""

    def __init__(self, runs: ProjectRuns, setting: Mapping[str, Any]) -> None:
        self._runs, self.setting = runs, setting
        self.is_python = setting["start"]["tracer"] == "trace.py"

    def order(
        self, cases: Sequence[Steps], seconds: float, lines: Mapping[int, Any] | None = None, **more: object
    ) -> str:
        """The replay stops once it has used so many `seconds`. `lines` says, by case, what to look for."""

        def case(at: int, steps: Steps) -> dict[str, object]:
            used = {one for step in steps for one in references(step)} if more.get("costs") else ()
            sent = [{**bare(step), **({"is_used": True} if step["step"] in used else {})} for step in steps]
            looked_for = {"lines": lines[at]} if lines and at in lines else {}
            return {"steps": sent, "limit": limit_of(steps), **looked_for}

        start = self.setting["start"]
        order = {**self.setting, "path": start["path"], "cwd": start["cwd"], "seconds": seconds, **more}
        text = json.dumps({**order, "cases": [case(*one) for one in enumerate(cases)]})
        return os.path.realpath(self._runs.planner.store(text.encode()))

    def row(self, source: str, order: str, seconds: float, turn: str = "", **given: Any) -> Row:
        tracers_home(self._runs)
        start = {key: self.setting["start"][key] for key in ("command", "tracer", "env")}
        row = self._runs.row(source, "replay", turn, tracing=order, start=start, **given)
        # Loading the modules may take as long as the measure, and a busy machine stretches the rest.
        waiting = 15 + 3 * self._runs.seconds("measure") + 6 * seconds
        return identified(row, limit=str(round(min(waiting, self._runs.planner.settings["metric_timeout"]))))

    def read(self, row: Row, count: int) -> Replayed:
        opening, *replies = json_lines(self._runs.planner.result(row).made) or [{}]
        return Replayed(row, replies + [NO_REPLY] * (count - len(replies)), opening.get("interfaces", {}))


def compare_row(
    runs: ProjectRuns, source: str, turn: str, given: Mapping[str, Any], follows: bool = False
) -> Row:
    """A run of the goal's Compare. `given` holds its `seed`, and an {input}'s `name` and `text`."""
    path = ""
    if "text" in given:
        folder = os.path.realpath(runs.planner.save(given)) + ".input"
        path = os.path.join(folder, os.path.basename(given["name"]))
        if not os.path.exists(path):
            write_tree(Tree("", {os.path.basename(path): File(os.fsencode(given["text"]))}), folder)
    return runs.row(source, "compare", turn, seed=given["seed"], input=path, next=follows)
