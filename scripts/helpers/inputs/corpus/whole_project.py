"""A whole project as the one artifact: read once, without what git ignores."""

from __future__ import annotations

import os
import re
from itertools import islice

from helpers.base.errors import HarnessError
from helpers.base.run import Run
from helpers.trees.git import Repository
from helpers.trees.relocation import relocation_in
from helpers.trees.snapshots import take_snapshot
from helpers.trees.walking import is_within, walk

_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_SMALL_ENTRIES, _SMALL_BYTES = 5000, 100_000_000
_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")


def snapshot_project(run: Run, path: str, place: str) -> dict[str, object]:
    """Returns what the runner must know: the `relocation`, and as `cwd` where in it the user is, if anywhere.

    Paths in its files stay as they are, since they are what the metric scores.
    """
    root, cwd = os.path.realpath(path), os.path.realpath(os.getcwd())
    commands = [run.settings[key] or "" for key in ("metric_cmd", "baseline_cmd")]
    ignored, left_out = _ignored(run, root), []

    def wanted(name: str) -> bool:
        there = os.path.join(root, name)
        is_installed = os.path.basename(name) == "node_modules" or any(
            os.path.exists(os.path.join(there, mark)) for mark in _ENVIRONMENT_MARKS
        )
        if is_installed or (name in ignored and not _is_needed(name, there, commands)):
            left_out.append(name)
            return False
        return True

    outside = take_snapshot(root, place, run.folder, wanted)
    if outside:
        run.note(f"these links lead to data too large to copy, which is used in place: {', '.join(outside)}")
    aliases = (path, os.path.join(os.environ.get("PWD", "/"), os.path.relpath(path)))
    texts = map(os.fsencode, (*commands, *os.environ.values()))
    relocation = relocation_in(root, texts, map(os.path.normpath, aliases))._replace(left_out=left_out)
    return {"relocation": relocation, "cwd": os.path.relpath(cwd, root) if is_within(cwd, root) else None}


def _is_needed(name: str, path: str, commands: list[str]) -> bool:
    """An ignored file or small folder that a command names by its path, such as a log to append to."""
    if not any(re.search(rf"/{re.escape(name)}(?![\w.-])", command) for command in commands):
        return False
    entries = list(islice(walk(path, unreadable=[]), _SMALL_ENTRIES))
    size = os.lstat(path).st_size + sum(entry.stat(follow_symlinks=False).st_size for _, entry in entries)
    return len(entries) < _SMALL_ENTRIES and size < _SMALL_BYTES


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
