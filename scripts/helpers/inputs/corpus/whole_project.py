"""A whole project as the one artifact: read once, without what git ignores."""

from __future__ import annotations

import os
import re

from helpers.base.budget import reading_in_time
from helpers.base.run import Run
from helpers.inputs.shared_paths import shared_paths
from helpers.trees.copying import write_patch
from helpers.trees.ignoring import ignored_in, lies_in
from helpers.trees.patches import Tree, listing
from helpers.trees.products import is_installed
from helpers.trees.redirection import redirection_in, redirection_of
from helpers.trees.snapshots import Snapshot
from helpers.trees.walking import is_within


def snapshot_project(run: Run, path: str, place: str) -> dict[str, object]:
    """Copy the project to `place`, and return what the runner must know.

    That is the `redirection`; as `cwd`, the user's folder within the project, if any; and the ignored files
    that are `named` in a command or a variable, which each copy gets too.

    Paths in its files stay as they are, since they are what the metric scores.
    """
    with reading_in_time(run):
        return _snapshot(run, path, place)


def _snapshot(run: Run, path: str, place: str) -> dict[str, object]:
    root, cwd = os.path.realpath(path), os.path.realpath(os.getcwd())
    commands = [run.settings[key] or "" for key in ("metric_cmd", "baseline_cmd")]
    ignored, shared, left_out = ignored_in(root, run.folder), shared_paths(run, root), set()

    def wanted(name: str) -> bool:
        if name in ignored or is_installed(root, name):
            left_out.add(name)
        return name not in left_out

    Snapshot(root, place, run.folder, shared).take(wanted)
    aliases = [
        os.path.normpath(one)
        for one in (path, os.path.join(os.environ.get("PWD", "/"), os.path.relpath(path)))
    ]
    texts = (*commands, *os.environ.values())
    redirection = redirection_in(root, place, map(os.fsencode, texts), aliases, shared)
    reaching = [*commands, *(text for text in texts if redirection.is_named_in(os.fsencode(text)))]
    needed = {name for name in left_out if name == "node_modules" or _is_named(name, reaching)}
    installed, whole = sorted(name for name in needed if is_installed(root, name)), place + "-whole"
    named = []
    if needed:  # with the rest of the project, to which installed packages may link
        Snapshot(root, whole, run.folder, shared).take(lambda name: name in needed or name not in left_out)
        others = needed.difference(installed)
        named = [name for name in listing(whole) if lies_in(name, others)]
        moved = redirection_of(root, whole, (), aliases, shared).moved_tree(Tree(whole), whole).patch
        write_patch({name: file for name, file in moved.items() if lies_in(name, installed)}, whole)
    return {
        "redirection": redirection._replace(installed=installed, whole=whole),
        "cwd": os.path.relpath(cwd, root) if is_within(cwd, root) else None,
        "named": named,
    }


def _is_named(name: str, texts: list[str]) -> bool:
    return any(name in text and re.search(rf"/{re.escape(name)}(?![\w.-])", text) for text in texts)
