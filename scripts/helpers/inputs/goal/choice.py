"""Which goal a command is about: a goal file, the settings, or the settings laid over a file."""

from __future__ import annotations

import os
from typing import Any, Mapping

from helpers.base.errors import HarnessError
from helpers.base.run import Run
from helpers.inputs.goal.loops import DEFAULT_NAME, goal_file_in
from helpers.inputs.goal.model import Goal
from helpers.inputs.goal.reader import FLAGS, parse_goal, read_goal
from helpers.inputs.settings.config import read_config
from helpers.inputs.settings.flags import value_of
from helpers.inputs.settings.table import GOAL_SETTINGS


def goal_at(place: str, settings: Mapping[str, Any]) -> Goal:
    """`place` is a goal file or a folder, and empty for the current one."""
    given = {key: settings[key] for key in GOAL_SETTINGS if settings.get(key)}
    path = goal_file_in(place) if os.path.isdir(place or ".") else place
    if path:
        return read_goal(path, given)
    path = os.path.join(place, DEFAULT_NAME)
    if not given:
        raise HarnessError(
            f"there is no goal file {path}; write one with gen_research_md.py, or give {FLAGS}"
        )
    return parse_goal("", os.path.abspath(path), given)._replace(on_disk=False, files=())


def goal_of(run: Run, root: str | None = None) -> Goal:
    """With `root`, the same goal is read from that other copy of the current folder."""
    place, config = next(iter(run.request["operands"]), ""), run.request["config"]
    sources = run.request["sources"]
    configured = [key for key in GOAL_SETTINGS if sources.get(key, config) == config]
    settings = dict(run.settings)
    if root:
        place = _within(root, place)
        # A config file in the project is as open to a change as the goal file is.
        if not os.path.relpath(config).startswith("../") and os.path.isfile(_within(root, config)):
            config = _within(root, config)
            texts = {key: text.strip() for key, text in read_config(config).items()}
            for key in configured:
                settings[key] = texts.get(key) and value_of(key, texts[key], GOAL_SETTINGS[key].reader)
    goal = goal_at(place, settings)
    origin = os.path.abspath(os.path.relpath(goal.folder, root)) if root else ""
    return goal._replace(files=(*goal.files, *[config] * any(map(settings.get, configured))), origin=origin)


def _within(root: str, path: str) -> str:
    """The same path in the copy at `root`. Links among its folders are resolved, but its last name is not."""
    folder, name = (path, "") if os.path.isdir(path or ".") else os.path.split(path)
    return os.path.normpath(os.path.join(root, os.path.relpath(os.path.realpath(folder)), name))
