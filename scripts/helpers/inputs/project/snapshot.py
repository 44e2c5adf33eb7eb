"""A project as the planners and the runner share it: read once, with its goal."""

from __future__ import annotations

import os
import pickle
import time
from functools import lru_cache
from typing import Collection, Mapping, NamedTuple

from helpers.base.budget import reading_in_time
from helpers.base.errors import clipped
from helpers.base.run import Run
from helpers.base.textfiles import read_bytes
from helpers.inputs.goal.model import Goal
from helpers.inputs.shared_paths import shared_paths
from helpers.trees.ignoring import ignored_in, lies_in
from helpers.trees.products import COMPILED, is_installed, looks_built, stem_of
from helpers.trees.redirection import Redirection, redirection_of
from helpers.trees.snapshots import Snapshot
from helpers.trees.walking import walk

_COARSEST_CLOCK = 2 * 10**9  # some build tools compare whole seconds


class Project(NamedTuple):
    goal: Goal
    scorer: str  # the goal's Measure or its Evaluator, whichever this run is about
    snapshot: str  # the root of every tree of this project
    folder: str  # where in it the commands run
    redirection: Redirection
    ignored: frozenset[str]  # files and folders. Every copy has them, but they are never edited or quoted
    loose: list[str]  # the ignored files that no installer put there
    products: list[str]  # those of them that look built
    commits: Mapping[str, Mapping[str, str]]  # of a change in git, for trees.indexes.stage

    def is_ignored(self, name: str) -> bool:
        return lies_in(name, self.ignored)

    @property
    def is_measure(self) -> bool:
        return self.scorer == self.goal.measure

    def command(self, target: str) -> str:
        goal = self.goal
        commands = {"measure": self.scorer, "guard": goal.guard, "holdout": goal.holdout}
        return {**commands, "compare": goal.compare}[target]

    def note_paths(self, run: Run) -> None:
        for names, what in (
            (self.redirection.shown(), "name the project's own folder, and were pointed at the scratch copy"),
            (self.redirection.outputs, "are for build output, and each copy has empty ones in their place"),
        ):
            if names:
                run.note(f"these {what}: {clipped(', '.join(sorted(names)), 200)}")


def snapshot_place(run: Run, root: str) -> str:
    return os.path.realpath(run.path(f"project-{root.count('/')}"))


def open_project(run: Run, goal: Goal, scorer: str, root: str) -> Project:
    """Copy and describe the project at `root`, which is a real path that holds the goal's folder."""
    snapshot = snapshot_place(run, root)
    with reading_in_time(run):
        Snapshot(root, snapshot, run.folder, shared_paths(run, root)).take()
        return described(run, goal, scorer, root, ignored_in(root, run.folder))


def _loose_files(
    snapshot: str, ignored: Collection[str], as_checked_out: bool
) -> tuple[list[str], list[str]]:
    """The ignored files outside installed packages, and those of them that look built.

    Nobody knows what a product was built from, so every source is dated after it, as a checkout would be.
    """
    entries = walk(snapshot, lambda name, entry: entry.name != ".git")
    files = [name for name, entry in entries if entry.is_file(follow_symlinks=False)]
    own = [name for name in files if not is_installed(snapshot, os.path.dirname(name))]
    loose = [name for name in own if lies_in(name, ignored)]
    # A script beside a compiled source of its name, as lib/a.js is beside src/a.ts, was built too.
    stems = {stem_of(name) for name in set(own).difference(loose) if name.endswith(COMPILED)}
    scripts = {name for name in loose if name.endswith((".js", ".cjs", ".mjs")) and stem_of(name) in stems}
    products = [name for name in loose if name in scripts or looks_built(snapshot, name)]
    if products or (loose and as_checked_out):
        now = time.time_ns()
        for name in set(own).difference(loose):
            os.utime(os.path.join(snapshot, name), ns=(now, now))
        for path in (os.path.join(snapshot, name) for name in loose):
            if os.stat(path).st_mtime_ns > now - _COARSEST_CLOCK:
                os.utime(path, ns=(now - _COARSEST_CLOCK,) * 2)
    return loose, products


def described(
    run: Run,
    goal: Goal,
    scorer: str,
    root: str,
    ignored: Collection[str],
    commits: Mapping[str, Mapping[str, str]] | None = None,
) -> Project:
    """Saves the project beside its snapshot, which must not change from here on.

    `commits` is None for an audit, and a mapping, perhaps empty, for the check of a change.
    """
    snapshot = snapshot_place(run, root)
    loose, products = _loose_files(snapshot, ignored, commits is not None)
    home = goal.origin or goal.folder
    folder = os.path.relpath(os.path.realpath(home), root)
    # The user's own spellings of the root may go through links, and hold spaces.
    homes = (home, os.path.join(os.environ.get("PWD", "/"), os.path.relpath(home)))
    aliases = [os.path.normpath(os.path.join(one, os.path.relpath(".", folder))) for one in homes]
    texts = (scorer, goal.guard, goal.holdout, goal.compare, *os.environ.values())
    redirection = redirection_of(root, snapshot, texts, aliases, shared_paths(run, root))
    project = Project(
        goal, scorer, snapshot, folder, redirection, frozenset(ignored), loose, products, commits or {}
    )
    with open(snapshot + ".pickle", "wb") as out:
        pickle.dump(project, out)
    return project


@lru_cache(maxsize=None)
def project_at(snapshot: str) -> Project:
    project: Project = pickle.loads(read_bytes(snapshot + ".pickle"))
    return project
