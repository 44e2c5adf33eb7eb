"""A whole project as the one artifact: read once, without what git ignores."""

from __future__ import annotations

import os

from helpers.base.errors import HarnessError
from helpers.base.run import Run
from helpers.trees.git import Repository
from helpers.trees.snapshots import take_snapshot
from helpers.trees.walking import is_within

_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")


def snapshot_project(run: Run, root: str, place: str) -> dict[str, str | None]:
    """Returns what the runner must know: the real `root`, and where in it the user is, if anywhere."""
    root, cwd = os.path.realpath(root), os.path.realpath(os.getcwd())
    left_out = _ignored(run, root)

    def wanted(name: str) -> bool:
        if name in left_out or os.path.basename(name) == "node_modules":
            return False
        return not any(os.path.exists(os.path.join(root, name, mark)) for mark in _ENVIRONMENT_MARKS)

    outside = take_snapshot(root, place, run.folder, wanted)
    if outside:
        run.note(f"these links lead to data too large to copy, which is used in place: {', '.join(outside)}")
    start = os.path.relpath(cwd, root)
    return {"root": root, "cwd": start if is_within(cwd, root) else None}


def _ignored(run: Run, root: str) -> set[str]:
    try:
        listed = Repository(root).text(*_IGNORED)
    except HarnessError:
        listed = "./\0"
    if "./" in listed.split("\0"):  # no repository, or one that ignores the project: an empty one stands in
        empty = run.path("empty.git")
        for folder in ("objects", "refs"):
            os.makedirs(os.path.join(empty, folder))
        with open(os.path.join(empty, "HEAD"), "w") as head:
            head.write("ref: refs/heads/main\n")
        try:
            listed = Repository(empty).text("-C", root, "--git-dir", empty, "--work-tree", ".", *_IGNORED)
        except HarnessError as error:
            run.note(f"no ignore rules were applied: {error}")
    return {name.rstrip("/") for name in listed.split("\0")}
