"""A goal, a guard or a measure that git ignores is in no revision, so the change may have written it."""

from __future__ import annotations

import os
import re
from typing import Callable, Iterator

from helpers.base.errors import HarnessError, clipped
from helpers.base.run import Run
from helpers.inputs.project.commands import is_test, runs_tests
from helpers.inputs.project.records import LOOP_SETTINGS, moves_the_loop
from helpers.inputs.project.scope import Scope
from helpers.inputs.project.snapshot import Project
from helpers.trees.patches import Patch, Tree, decode
from helpers.trees.products import CODE


def pinned_files(run: Run) -> Patch:
    """The copies that loop.sh took at its start. They count as the base's, and an edit as the change's."""
    pinned = run.request.get("pinned")
    return dict(decode(pinned.encode()).patch) if pinned else {}


def ignored_goal_files(project: Project) -> list[str]:
    return sorted((set(project.loose) - set(project.products)).intersection(_judging_files(project)))


def refuse_ignored_goal(project: Project, is_unchanged: Callable[[str], bool]) -> None:
    own = ignored_goal_files(project)
    doubted = [name for name in own if not is_unchanged(name)]
    # A guard that is a file beside the goal may have been deleted, which only its folder shows.
    goal = os.path.relpath(project.goal.path, project.snapshot)
    home = os.path.dirname(goal)
    if (
        goal in own
        and home != project.folder.strip(".")
        and not project.goal.guard
        and not is_unchanged(home)
    ):
        doubted = doubted or [home]
    if doubted:
        names = clipped(" ".join(doubted), 300)
        raise HarnessError(
            f"git ignores {names}, which decides the verdict and is newer than the base, so the "
            f"change may have edited it; commit it at the base (`git add -f {names}`), then make the change"
        )


def _judging_files(project: Project) -> Iterator[str]:
    """The files that decide a verdict: the goal's own, the scripts of its commands, and their tests."""
    goal, scope = project.goal, Scope(project)
    yield from (os.path.relpath(path, project.snapshot) for path in goal.files)
    for name in (os.path.normpath(os.path.join(project.folder, name)) for name in LOOP_SETTINGS):
        if moves_the_loop(project, name, None, scope.tree.file(name)):
            yield name
    commands = [project.scorer, goal.guard, goal.holdout]
    seen: set[str] = set()
    while commands:
        command = commands.pop()
        if runs_tests(command):
            yield from _tests(project, command)
        scripts = scope.scripts(command, editable=False)
        recipes = [
            command,
            *(os.fsdecode(scope.read(name)) for name in scripts if not project.is_ignored(name)),
        ]
        for name in set(scripts) - seen:
            seen.add(name)
            if not any(_makes(recipe, name) for recipe in recipes):
                yield name
            if name.endswith((".sh", ".bash")):
                commands.append(os.fsdecode(scope.read(name)))


def _makes(recipe: str, name: str) -> bool:
    """Whether a command or a Makefile writes this file, which is then a product."""
    path = rf"(?:\./)?{re.escape(name)}"
    return re.search(rf"(?m)^{path} *:|(?:> *|-o +|--outfile[= ]){path}(?![\w.])", recipe) is not None


def _tests(project: Project, command: str) -> list[str]:
    """The tests that a command may run: those beside tracked tests or in a folder that it names.

    If no test is tracked, that is all of them.
    """
    tests = [name for name in Tree(project.snapshot).sizes() if name.endswith(CODE) and is_test(name)]
    homes = {os.path.dirname(name) for name in tests if not project.is_ignored(name)}
    near = (name for name in tests if not homes or os.path.dirname(name) in (*homes, ""))
    return [*near, *(name for name in tests if name.partition("/")[0] in re.split(r"[\s/]", command))]
