"""What has changed since the last commit that a loop kept."""

from __future__ import annotations

import os
from typing import Any, Mapping

from helpers.base.errors import HarnessError
from helpers.base.run import Run
from helpers.commands.loop.state import Loop, PinnedGoal
from helpers.commands.loop.work import Work
from helpers.commands.loop.writable import WritableRepository
from helpers.inputs.goal.choice import goal_at
from helpers.inputs.goal.reader import fields_of
from helpers.inputs.project.records import has_records_name, is_litter
from helpers.trees.patches import Patch, decode, read_file


def goal_now(root: str, home: str, request: Mapping[str, Any]) -> PinnedGoal:
    """The goal as it stands in the working tree."""
    goal = goal_at(os.path.join(root, home, *request["operands"]), request["settings"])
    folder, *files = (os.path.relpath(path, root) for path in (goal.folder, *goal.files))
    fields = {name: str(value) for name, value in fields_of(goal).items()}
    return PinnedGoal(home, folder, files, list(goal.editable), goal.target.direction, fields)


def is_record(goal: PinnedGoal, name: str) -> bool:
    return has_records_name(name, goal.folder, goal.editable)


def work_since(run: Run, git: WritableRepository, goal: PinnedGoal, base: str) -> Work:
    return Work(git, base, run.real_folder, lambda name: is_record(goal, name))


def edited_pins(loop: Loop) -> Patch:
    """The pinned version of each ignored goal file that has since been edited."""
    pins = decode(loop.stretch.ignored.encode()).patch.items()
    edited = {name: file for name, file in pins if read_file(os.path.join(loop.root, name)) != file}
    return {name: file for name, file in edited.items() if not is_record(loop.stretch.goal, name)}


def beyond_notes(loop: Loop, work: Work) -> list[str]:
    """The changed files, without logs, and without a goal file of which only the prose has changed."""
    goal = loop.stretch.goal
    try:
        is_same = goal_now(loop.root, goal.home, loop.stretch.request).fields == goal.fields
    except HarnessError:
        is_same = False
    notes = [name for name in goal.files if is_same and name.endswith(".md")]
    names = (*work.changed(), *edited_pins(loop))
    return [name for name in names if not (name in notes or is_record(goal, name) or is_litter(name))]
