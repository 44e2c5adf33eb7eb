"""A project as the planners and the runner share it: read once, with its goal."""

from __future__ import annotations

import os
import pickle
from functools import lru_cache
from typing import NamedTuple

from helpers.base.errors import clipped
from helpers.base.run import Run
from helpers.base.textfiles import read_bytes
from helpers.inputs.goal.model import Goal
from helpers.trees.relocation import Relocation, relocation_of
from helpers.trees.snapshots import take_snapshot


class Project(NamedTuple):
    goal: Goal
    scorer: str  # the goal's Measure or its Evaluator, whichever this run is about
    snapshot: str  # the root of every tree of this project
    folder: str  # where in it the commands run
    relocation: Relocation
    outside: list[str]  # links to data that was too large to copy

    @property
    def is_measure(self) -> bool:
        return self.scorer == self.goal.measure

    def command(self, target: str) -> str:
        return {"measure": self.scorer, "guard": self.goal.guard, "holdout": self.goal.holdout}[target]

    def note_paths(self, run: Run) -> None:
        for names, what in (
            (self.relocation.shown(), "name the project's own folder, and were pointed at the scratch copy"),
            (
                self.outside,
                "links lead out of the project, to data too large to copy, which was used in place",
            ),
        ):
            if names:
                run.note(f"these {what}: {clipped(', '.join(sorted(names)), 200)}")


def snapshot_place(run: Run, root: str) -> str:
    return os.path.realpath(run.path(f"project-{root.count('/')}"))


def open_project(run: Run, goal: Goal, scorer: str, root: str) -> Project:
    """`root` is a real path, and holds the goal's folder."""
    snapshot = snapshot_place(run, root)
    return described(goal, scorer, root, snapshot, take_snapshot(root, snapshot, run.folder))


def described(goal: Goal, scorer: str, root: str, snapshot: str, outside: list[str]) -> Project:
    """Saves the project beside its snapshot, which must not change from here on."""
    home = goal.origin or goal.folder
    folder = os.path.relpath(os.path.realpath(home), root)
    # The user's own spellings of the root may go through links, and hold spaces.
    homes = (home, os.path.join(os.environ.get("PWD", "/"), os.path.relpath(home)))
    aliases = [os.path.normpath(os.path.join(one, os.path.relpath(".", folder))) for one in homes]
    texts = (scorer, goal.guard, goal.holdout, *os.environ.values())
    project = Project(goal, scorer, snapshot, folder, relocation_of(root, snapshot, texts, aliases), outside)
    with open(snapshot + ".pickle", "wb") as out:
        pickle.dump(project, out)
    return project


@lru_cache(maxsize=None)
def project_at(snapshot: str) -> Project:
    project: Project = pickle.loads(read_bytes(snapshot + ".pickle"))
    return project
