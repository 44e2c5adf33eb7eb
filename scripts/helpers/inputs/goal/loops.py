"""Where each loop that we know keeps its goal, and what the files beside a goal add to it."""

from __future__ import annotations

import os

from helpers.base.errors import HarnessError
from helpers.base.textfiles import read_text
from helpers.inputs.csv_table import LIMIT_MB
from helpers.inputs.goal import logs
from helpers.inputs.goal.model import project_of

DEFAULT_NAME = "research.md"
PROSE_NAME = "program.md"  # written for an agent, and never meant to be parsed
# pi-autoresearch has a goal, a measure, a guard and a log, in today's layout and in its older one.
_SESSIONS = {
    ".auto/prompt.md": (".auto/measure.sh", ".auto/checks.sh", ".auto/log.jsonl"),
    "autoresearch.md": ("autoresearch.sh", "autoresearch.checks.sh", "autoresearch.jsonl"),
}


def goal_file_in(folder: str) -> str:
    paths = (os.path.join(folder, name) for name in (DEFAULT_NAME, *_SESSIONS, PROSE_NAME))
    return next(filter(os.path.lexists, paths), "")


def is_session(path: str) -> bool:
    return os.path.relpath(path, project_of(path)) in _SESSIONS


def beside(path: str) -> dict[str, str]:
    """The measure, guard, metric and direction that a loop keeps outside its goal file.

    The measure, the guard and the `log` are names of files, from the project's folder.
    """
    folder = project_of(path)
    names = _SESSIONS.get(os.path.relpath(path, folder), ())
    found = {
        key: name
        for key, name in zip(("measure", "guard", "log"), names)
        if os.path.isfile(f"{folder}/{name}")
    }
    try:
        config = (
            logs.last_segment(read_text(os.path.join(folder, found["log"]), LIMIT_MB))[0]
            if "log" in found
            else {}
        )
    except HarnessError:  # whoever needs the log itself will say what is wrong with it
        config = {}
    if config:
        found["metric"] = f"`{config.get('metricName', 'metric')}`"
        found["direction"] = "maximize" if config["bestDirection"] == "higher" else "minimize"
    return found
