"""Walk through a folder, and tell the project's own files from caches and dependencies."""

from __future__ import annotations

import os
from typing import Callable, Iterator

CACHES = ("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache")
_DEPENDENCIES = ("node_modules", "site-packages", "__MACOSX")
_MARKS = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG")


def walk(
    root: str,
    wanted: Callable[[str, os.DirEntry[str]], bool] = lambda name, entry: True,
    links: str = "keep",
    unreadable: list[str] | None = None,
) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """The relative name and entry of all that lies below `root`, each folder before what it holds.

    What is not `wanted` is neither given nor entered. A link to a folder is not entered (`keep`), or is
    entered unless that would loop (`follow`), or only if no other name leads there (`once`).
    """
    pending: list[tuple[str, tuple[str, ...]]] = [("", ())]
    linked: list[tuple[str, tuple[str, ...]]] = []
    seen = set()
    while pending or linked:
        prefix, above = (pending or linked).pop()
        folder = os.path.join(root, prefix)
        if links != "keep":
            folder = os.path.realpath(folder)
            if folder in above or (links == "once" and folder in seen):
                continue
            seen.add(folder)
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError:
            if unreadable is None:
                raise
            unreadable.append(prefix or root)
            continue
        for entry in entries:
            if wanted(prefix + entry.name, entry):
                yield prefix + entry.name, entry
                if entry.is_dir(follow_symlinks=False):
                    pending.append((f"{prefix}{entry.name}/", (*above, folder)))
                elif links != "keep" and entry.is_symlink() and os.path.isdir(entry.path):
                    linked.append((f"{prefix}{entry.name}/", (*above, folder)))


def is_foreign(name: str) -> bool:
    """Whether a step of this path is hidden, a cache, or a folder of dependencies."""
    return any(step[:1] == "." or step in CACHES or step in _DEPENDENCIES for step in name.split("/"))


def is_own(name: str, entry: os.DirEntry[str]) -> bool:
    """For `walk`: leaves out foreign names, and virtual environments under any name."""
    marked = (os.path.exists(os.path.join(entry.path, mark)) for mark in _MARKS)
    return not is_foreign(entry.name) and (entry.is_file(follow_symlinks=False) or not any(marked))


def is_within(path: str, folder: str) -> bool:
    return (path + "/").startswith(folder.rstrip("/") + "/")


def remove(path: str) -> None:
    """Remove a file or a tree, whatever a command did to its permissions, without following links."""
    try:
        if os.path.isdir(path) and not os.path.islink(path):
            os.chmod(path, 0o700)
            for name in os.listdir(path):
                remove(os.path.join(path, name))
            os.rmdir(path)
        else:
            os.unlink(path)
    except FileNotFoundError:
        pass
