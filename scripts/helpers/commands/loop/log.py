"""The loop's log, for people and for check_target.py. It is written from the state, and never read back."""

from __future__ import annotations

import csv
import io
import os

from helpers.commands.loop.state import Loop, PinnedGoal
from helpers.inputs.goal.logs import DEFAULT_NAME
from helpers.reports.text import one_line
from helpers.trees.owned import write_whole
from helpers.trees.patches import File

_COLUMNS = ("iteration", "commit", "metric", "status", "description", "reason")


def log_name(goal: PinnedGoal) -> str:
    return os.path.normpath(os.path.join(goal.folder, DEFAULT_NAME))


def write_log(loop: Loop) -> None:
    """The rows of earlier stretches become comments, as their scores answer to another goal."""
    text = io.StringIO()
    table = csv.writer(text, delimiter="\t", lineterminator="\n")
    table.writerow(_COLUMNS)
    for stretch in loop.stretches:
        for number, step in enumerate(stretch.steps):
            words = (one_line(one, 400).replace("\t", " ") for one in (step.description, step.reason))
            iteration = str(number) if stretch is loop.stretch else f"# {number}"
            table.writerow([iteration, step.commit[:12], step.score or "-", step.status, *words])
    write_whole(loop.root, {log_name(loop.stretch.goal): File(text.getvalue().encode())})
