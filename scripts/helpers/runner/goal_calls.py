"""Run one of a goal's commands, or an edit of the user's, on a copy of its project.

A row's source is a tree, and its subject names the copy. Its circumstances, beside those of copies.py:
    watch    save what the call changed as `made`   codes   the exit codes that unchanged code scores with
    negated  whether it prints the metric negated   form    how unchanged code printed its numbers
    seed     what {seed} becomes                    input   what {input} becomes
    tracing  the order that the tracers follow      out     the trace that they write
    start    how a replay's process is started      unit    what a replay's cost is counted in
"""

from __future__ import annotations

import json
import os
import shlex
import time
from typing import Any, Mapping

from helpers.base.budget import OUT_OF_TIME, deadline_of
from helpers.base.errors import clipped
from helpers.base.numbers import canonical
from helpers.base.plan import Measured, Row
from helpers.base.run import Run
from helpers.base.textfiles import read_bytes
from helpers.inputs.goal.model import INPUT
from helpers.inputs.project.snapshot import Project, project_at
from helpers.runner import process, scoring, tracers
from helpers.runner.builds import Build, Builds
from helpers.runner.copies import circumstances_of
from helpers.runner.failed_tests import guard_trouble
from helpers.runner.project_copy import ProjectCopy
from helpers.runner.reading import json_objects
from helpers.stats import decimals
from helpers.trees.indexes import stage
from helpers.trees.patches import LARGEST_HELD, decode
from helpers.trees.products import looks_built

_PRINTED_KEPT = 4000  # characters at the end of a measure's output


def call_for_goal(run: Run, row: Row, timeout: float) -> Measured:
    tree = decode(read_bytes(row.source))
    builds = Builds(run, row, tree)
    build = Build({}, 0) if row.target == "edit" else builds.kept()
    result = _call(run, row, timeout, builds, build)
    if row.target == "measure" and not circumstances_of(row).get("next") and builds.is_doubted(build, result):
        afresh = _call(run, row, timeout, builds, builds.fresh())
        if afresh.status == "unreached":
            return afresh
        return result if builds.settle(build, result, afresh) else afresh
    return result


def _call(run: Run, row: Row, timeout: float, builds: Builds, build: Build) -> Measured:
    tree, given, deadline = decode(read_bytes(row.source)), circumstances_of(row), deadline_of(run)
    project = project_at(tree.root)
    with ProjectCopy(run, row, project.redirection, project.folder, build.overlay, build.date) as copy:
        if copy.is_restored:
            stage(copy.path, tree.patch, project.commits)
        limit = min(timeout, max(0.01, deadline - time.time()))  # copying has used some of the budget
        goal = project.goal._replace(
            path=os.path.join(copy.path, project.folder, os.path.basename(project.goal.path)),
            negated=given.get("negated") if project.goal.negated is None else project.goal.negated,
        )
        command, env = copy.adapted(_command(project, row), os.environ)
        if row.target == "edit":
            command = f"{shlex.quote(given['program'])} {shlex.quote(goal.folder)}"
        if "tracing" in given:
            command, env = tracers.prepared(run, row, command, env, copy.path)
        done = scoring.run_command(goal, command, limit, env, given.get("seed", 0))
        if done.ended == "timeout" and limit < timeout:
            return Measured(row.id, detail=OUT_OF_TIME, why="budget", wall=f"{done.wall:.4f}")
        if row.target in ("replay", "compare"):
            result = tracers.answers_of(run, row, done, copy.path)
        else:
            result = _read(project._replace(goal=goal), row.target, done, given)
            printed = done.stdout[-_PRINTED_KEPT:] * (row.target == "measure")
            result = result._replace(printed=printed, answers=tracers.digest_of_trace(given.get("out")))
        if row.target == "measure" and copy.is_restored:
            builds.keep(copy.path, copy.tree, build, result)
        if given.get("watch"):
            with open(run.path("variants", row.id), "wb") as out:
                out.write(copy.left(lambda name: _is_unread(project, copy.path, row, name)).encode())
            result = result._replace(made=out.name)
    if (
        row.target == "holdout"
        and result.detail
        and done.ended == "exit"
        and run.request.get("hides_holdout")
    ):
        result = result._replace(detail="printed something unusable, which only check-change.sh shows")
    return result._replace(
        id=row.id,
        status=result.status if done.ended == "exit" or row.target == "replay" else done.ended,
        detail=result.detail.replace(copy.path + "/", ""),
        code=str(done.code),
        cpu=f"{done.cpu:.4f}",
        wall=f"{done.wall:.4f}",
    )


def _command(project: Project, row: Row) -> str:
    if row.target in ("edit", "replay"):
        return ""
    command, sample = project.command(row.target), circumstances_of(row).get("input")
    return INPUT.sub(lambda _: shlex.quote(sample), command) if sample else command


def _is_unread(project: Project, copy: str, row: Row, name: str) -> bool:
    """Whether only a written file's name is kept. A build may be huge, but a user's edit is read whole."""
    is_large = os.lstat(os.path.join(copy, name)).st_size > LARGEST_HELD
    return row.target != "edit" and (is_large or project.is_ignored(name) or looks_built(copy, name))


def _read(project: Project, target: str, done: process.Finished, given: Mapping[str, Any]) -> Measured:
    goal = project.goal
    if target in ("guard", "edit"):
        lines = [found for found in json_objects(done.stdout) if {"pass", "score"} <= set(found)]
        printed = json.dumps(lines[0]["score"]) if lines else ""
        ok = scoring.succeeded(done)
        return Measured(
            status="ok" if ok else "crash", score=printed, detail="" if ok else guard_trouble(done)
        )
    plain = project.is_measure or (target == "holdout" and '"score"' not in done.stdout)
    read = scoring.read_measure if plain else scoring.read_evaluator
    like = scoring.Form(*json.loads(given.get("form", "[]")))
    reading = read(goal, done, like)
    breach = reading.fault if plain or reading.score is None else ""
    if not plain:
        broke = done.ended != "exit" or (done.code and not done.stdout.strip())
        breach = done.trouble() if broke else breach_of(done.stdout) or breach
    said = "" if reading.said is None else str(int(reading.said))
    if reading.score is None:
        status = "crash" if done.code else "garbage"
        spoke = "spoke" if done.stdout.strip() else ""
        why = "incomparable" if reading.incomparable else ""
        return Measured(status=status, detail=reading.fault, said=said, breach=breach, effects=spoke, why=why)
    # A loop takes no score from a run that ends badly, unless unchanged code ends in that way too.
    usable = not reading.fault or done.code in given.get("codes", range(256))
    cost = canonical(str(goal.target.cost(reading.score)))
    turned = reading.score != read(goal._replace(negated=False), done, like).score or goal.negated
    scored = Measured("", "ok" if usable else "crash", decimals.spelled(reading.score), cost)
    figures = (f"{name}={value!r}={reading.form.figures[name][0]}" for name, value in reading.figures.items())
    return scored._replace(
        detail=reading.fault,
        said=said,
        breach=breach,
        effects="negated" if turned else "",
        form=json.dumps(reading.form),
        figures=" ".join(figures),
    )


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
    found = next(iter(json_objects(lines[0])), None)
    if found is None:
        return f'printed {shown}, not {{"pass": bool, "score": float}}; for a number, use Measure'
    if not isinstance(found.get("pass"), bool):
        return f'printed {shown}, in which "pass" is not true or false'
    if type(found.get("score")) not in (int, float) or not json.dumps(found["score"])[-1].isdigit():
        return f'printed {shown}, in which "score" is not a finite number'
    return ""
