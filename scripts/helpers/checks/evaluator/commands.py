"""What can be told from the text of a goal's commands."""

from __future__ import annotations

import os
import re
import shlex

from helpers.base.run import SKILL
from helpers.inputs.goal.reader import Goal
from helpers.runner.scoring import expanded

_LAUNCHER = re.compile(
    r"(?:python|pypy)[\d.]*|(?:ba|z|da)?sh|node|ruby|perl|php|lua|Rscript|env|exec|uv|run|time|-[BuISE]+|\w+=.*"
)


def essence(command: str, folder: str) -> list[str]:
    """A command's words without interpreter, redirections or the spelling of its paths."""
    try:
        words = shlex.split(
            re.sub(r"[0-9&]?>>?\s*(?:/dev/null|&[0-9])", "", expanded(command)), comments=True
        )
    except ValueError:
        words = command.split()
    settings = []
    while words and (_LAUNCHER.fullmatch(words[0]) or _LAUNCHER.fullmatch(os.path.basename(words[0]))):
        word = words.pop(0)
        settings += [word] if "=" in word else []
    paths = (os.path.join(folder, word) for word in words)
    return [
        os.path.realpath(path) if os.path.exists(path) else word for word, path in zip(words, paths)
    ] + settings


def program(command: str, folder: str) -> str:
    """The real path of the script that a command starts with, if it does."""
    first = "".join(essence(command, folder)[:1])
    return first if os.path.isabs(first) and os.path.isfile(first) else ""


def is_harness(command: str, goal: Goal) -> bool:
    return program(command, goal.folder) == os.path.realpath(os.path.join(SKILL, "scripts", "evaluate.py"))


def audited(goal: Goal) -> str:
    """A loop calls the Evaluator if there is one. If that is our evaluate.py, its Measure is what counts."""
    return (
        goal.measure
        if goal.measure and (not goal.evaluator or is_harness(goal.evaluator, goal))
        else goal.evaluator
    )


def guard_repeats(goal: Goal) -> bool:
    if not goal.guard:
        return False
    scorers = [essence(command, goal.folder) for command in (goal.measure, goal.evaluator) if command]
    return essence(goal.guard, goal.folder) in scorers or is_harness(goal.guard, goal)
