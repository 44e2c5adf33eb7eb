"""Which goal a run is about: a goal file, the settings, or the settings laid over a file."""

from __future__ import annotations

import os

from helpers.base.errors import HarnessError
from helpers.base.run import Run
from helpers.inputs.goal.reader import DEFAULT_NAME, Goal, goal_file_in, parse_goal, read_goal
from helpers.inputs.settings.table import GOAL_SETTINGS


def goal_of(run: Run, root: str | None = None) -> Goal:
    """With `root`, the same goal is read from that other copy of the current folder."""
    given = {key: run.settings[key] for key in GOAL_SETTINGS if run.is_set(key)}
    place: str = next(iter(run.request["operands"]), "")
    if root:
        parent, name = os.path.split(os.path.abspath(place))
        place = os.path.normpath(os.path.join(root, os.path.relpath(os.path.realpath(parent)), name))
        place = place if os.path.realpath(os.path.join(parent, name)) != os.getcwd() else root
    path = goal_file_in(place) if os.path.isdir(place or ".") else place
    if path:
        goal = read_goal(path, given)
    elif given:
        goal = parse_goal("", os.path.abspath(os.path.join(place, DEFAULT_NAME)), given)
        goal = goal._replace(on_disk=False, files=())
    else:
        raise HarnessError(
            f"there is no goal file {os.path.join(place, DEFAULT_NAME)}; write one with gen_research_md.py, "
            "or give --measure 'CMD' --direction minimize|maximize --editable PATH --guard 'CMD'"
        )
    configs = {source for source in map(run.request["sources"].get, given) if os.path.isabs(source)}
    origin = os.path.abspath(os.path.relpath(goal.folder, root)) if root else ""
    return goal._replace(files=(*goal.files, *configs), origin=origin)
