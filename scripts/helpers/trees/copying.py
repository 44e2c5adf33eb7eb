"""The one copier: make a folder hold a tree, whatever the last command left in it."""

from __future__ import annotations

import contextlib
import fcntl
import os
import shutil
import stat
import sys
import time
from typing import Callable, Collection, Mapping

from helpers.base.budget import OutOfBudget
from helpers.base.errors import HarnessError
from helpers.trees.outputs import IN_GIT
from helpers.trees.patches import File, Patch, Tree, listing, read_file
from helpers.trees.walking import CACHES, is_within, remove, walk

# Files that a copy gets beside its tree, or in place of the tree's: each name, and the folder that holds
# it under that name, or "" to leave it out.
Overlay = Mapping[str, str]
_NONE: Overlay = {}
_SMALLEST_CLONED = 65_536  # a smaller file is copied as quickly
_FICLONE = 0x40049409  # Linux's ioctl for a clone
_UNREAD = File(b"\0written by a command\n")


def _sources(tree: Tree, overlay: Overlay) -> dict[str, os.stat_result]:
    """The status of each entry that a copy gets from the tree's root or from the overlay."""
    if not overlay:
        return listing(tree.root)
    found = {name: status for name, status in listing(tree.root).items() if name not in overlay}
    for name, folder in overlay.items():
        while folder and name and name not in found:  # the file, and then the folders that lead to it
            found[name] = os.lstat(os.path.join(folder, name))
            name = os.path.dirname(name)
    return found


def write_tree(
    tree: Tree,
    place: str,
    backwards: bool = False,
    undated: Collection[str] = (),
    overlay: Overlay = _NONE,
    date: int = 0,
    deadline: float = float("inf"),
) -> None:
    """Make `place` hold the tree. Only what differs is written, so a large project is copied just once.

    A file keeps its mode and its time. A patched file gets the `date`, or is dated now, as if someone
    had just saved it, unless it is among the `undated`. `backwards` creates the files in reverse order.
    """
    wanted = _sources(tree, overlay)
    patch = {name: file for name, file in tree.patch.items() if name not in overlay}

    def source(name: str) -> str:
        if time.time() > deadline:
            raise OutOfBudget
        return os.path.join(overlay.get(name, tree.root), name)

    def stays(name: str, entry: os.DirEntry[str]) -> bool:
        if name in patch or not _matches_source(entry, wanted.get(name), source(name)):
            remove(entry.path)
            return False
        return True

    os.makedirs(place, exist_ok=True)
    present = {name for name, _ in walk(place, stays)}
    for name in sorted((wanted.keys() - present) | patch.keys(), reverse=backwards):
        path, file = os.path.join(place, name), patch.get(name)
        if file:
            _write(file, path, place)
            moment = wanted[name].st_mtime_ns if name in undated and name in wanted else date
            if moment and not file.link:
                os.utime(path, ns=(moment, moment))
        elif name not in patch and not _is_replaced(name, tree):
            copy_entry(source(name), path, wanted[name])


def _is_replaced(name: str, tree: Tree) -> bool:
    """Whether the patch puts a file where one of this name's folders was."""
    return any(tree.patch.get(name[:at]) for at, letter in enumerate(name) if letter == "/")


def _matches_source(entry: os.DirEntry[str], source: os.stat_result | None, source_path: str) -> bool:
    """Whether an entry of a copy still matches its source. A file is compared by mode, size and time."""
    own = entry.stat(follow_symlinks=False)
    if source is None or stat.S_IFMT(own.st_mode) != stat.S_IFMT(source.st_mode):
        return False
    if stat.S_ISLNK(own.st_mode):
        return os.readlink(entry.path) == os.readlink(source_path)
    if stat.S_ISDIR(own.st_mode):
        return own.st_mode & 0o700 == 0o700
    return (own.st_mode, own.st_size, own.st_mtime_ns) == (source.st_mode, source.st_size, source.st_mtime_ns)


def copy_entry(source: str, path: str, status: os.stat_result) -> None:
    os.makedirs(path if stat.S_ISDIR(status.st_mode) else os.path.dirname(path), exist_ok=True)
    if stat.S_ISLNK(status.st_mode):
        os.symlink(os.readlink(source), path)
    elif stat.S_ISREG(status.st_mode):
        _copy_file(source, path, status.st_size)
        os.chmod(path, status.st_mode & 0o777)
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def _copy_file(source: str, path: str, size: int) -> None:
    """Copy a file, as a clone that shares its source's blocks if the file system can do that."""
    if size >= _SMALLEST_CLONED and sys.platform == "darwin":
        import ctypes

        if ctypes.CDLL(None).clonefile(os.fsencode(source), os.fsencode(path), 0) == 0:
            return
    elif size >= _SMALLEST_CLONED:
        with open(source, "rb") as original, open(path, "wb") as clone, contextlib.suppress(OSError):
            fcntl.ioctl(clone, _FICLONE, original.fileno())
            return
    shutil.copyfile(source, path)


def _write(file: File, path: str, place: str) -> None:
    if not is_within(os.path.realpath(os.path.dirname(path)), os.path.realpath(place)):
        raise HarnessError(
            f"{os.path.relpath(path, place)} lies behind a link that leads out of the scratch copy, so it "
            "cannot be edited safely; move it into the project, or take it out of shared_paths"
        )
    os.makedirs(os.path.dirname(path), exist_ok=True)
    remove(path)
    if file.link:
        os.symlink(file.data, path)
    elif file.source:
        _copy_file(file.source, path, os.path.getsize(file.source))
        os.chmod(path, 0o755 if file.executable else 0o644)
    else:
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
        with open(os.open(path, flags, 0o755 if file.executable else 0o644), "wb") as out:
            out.write(file.data)


def write_patch(patch: Patch, place: str) -> None:
    """Apply a patch to a folder of ours."""
    for name, file in sorted(patch.items(), key=lambda entry: entry[1] is not None):
        path = os.path.join(place, name)
        if file:
            _write(file, path, place)
        elif is_within(os.path.realpath(os.path.dirname(path)), os.path.realpath(place)):
            remove(path)


def written_in(
    place: str, tree: Tree, overlay: Overlay = _NONE, date: int = 0
) -> dict[str, os.stat_result | None]:
    """The files of a copy that a command may have written, or deleted, but for git's own and the caches."""

    def counts(name: str) -> bool:
        steps = name.split("/")
        is_gits = ".git" in steps and not is_within(name, IN_GIT) and name != ".git"
        return not is_gits and not set(CACHES).intersection(steps)

    source = _sources(tree, overlay)
    expected = {name for name in (*tree.sizes(), *overlay) if overlay.get(name) != "" and counts(name)}
    missing = {name for name in expected if name not in source or not stat.S_ISDIR(source[name].st_mode)}
    written: dict[str, os.stat_result | None] = {}
    for name, entry in walk(place, lambda name, _: counts(name), unreadable=[]):
        if not entry.is_dir(follow_symlinks=False):
            missing.discard(name)
            status, origin = (
                entry.stat(follow_symlinks=False),
                os.path.join(overlay.get(name, tree.root), name),
            )
            is_patched = name in tree.patch and name not in overlay
            if (
                status.st_mtime_ns != date
                if is_patched
                else not _matches_source(entry, source.get(name), origin)
            ):
                written[name] = status
    return {**written, **dict.fromkeys(sorted(missing))}


def _is_still(path: str, file: File | None) -> bool:
    return os.access(path, os.R_OK) and read_file(path) == file


def changes_in(place: str, tree: Tree, unread: Callable[[str], bool] = lambda name: False) -> Patch:
    """What a command did to a copy of `tree`. An `unread` file gets a placeholder for its content."""
    patch: Patch = {}
    for name, status in written_in(place, tree).items():
        path = os.path.join(place, name)
        if status and unread(name) and not (name in tree.patch and _is_still(path, tree.patch[name])):
            patch[name] = _UNREAD
        elif ".git" not in name.split("/"):
            file = read_file(path) if status and (os.access(path, os.R_OK) or os.path.islink(path)) else None
            if file != tree.file(name):
                patch[name] = file and file.held()
    return patch
