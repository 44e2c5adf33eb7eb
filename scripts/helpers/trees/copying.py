"""The one copier: make a folder hold a tree, whatever the last command left in it."""

from __future__ import annotations

import os
import shutil
import stat
from typing import Collection

from helpers.base.errors import HarnessError
from helpers.trees.patches import File, Patch, Tree, listing, read_file
from helpers.trees.walking import CACHES, is_within, remove, walk


def write_tree(tree: Tree, place: str, backwards: bool = False, undated: Collection[str] = ()) -> None:
    """Only what differs is written, so a large project is copied once, and restored for each call.

    A file keeps its mode and its time. A patched file is dated now, as if someone had just saved it,
    unless it is among the `undated`. `backwards` creates the files in reverse order.
    """
    wanted = listing(tree.root)

    def stays(name: str, entry: os.DirEntry[str]) -> bool:
        if name in tree.patch or not _is_as(entry, wanted.get(name), os.path.join(tree.root, name)):
            remove(entry.path)
            return False
        return True

    os.makedirs(place, exist_ok=True)
    present = {name for name, _ in walk(place, stays)}
    for name in sorted((wanted.keys() - present) | tree.patch.keys(), reverse=backwards):
        path, file = os.path.join(place, name), tree.patch.get(name)
        if file:
            _write(file, path, place)
            if name in undated and name in wanted and not file.link:
                os.utime(path, ns=(wanted[name].st_mtime_ns,) * 2)
        elif name not in tree.patch and not _is_replaced(name, tree):
            copy_entry(os.path.join(tree.root, name), path, wanted[name])


def _is_replaced(name: str, tree: Tree) -> bool:
    """Whether the patch puts a file where one of this name's folders was."""
    return any(tree.patch.get(name[:at]) for at, letter in enumerate(name) if letter == "/")


def _is_as(entry: os.DirEntry[str], source: os.stat_result | None, source_path: str) -> bool:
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
        shutil.copyfile(source, path)
        os.chmod(path, status.st_mode & 0o777)
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def _write(file: File, path: str, place: str) -> None:
    if not is_within(os.path.realpath(os.path.dirname(path)), os.path.realpath(place)):
        raise HarnessError(
            f"{os.path.relpath(path, place)} lies behind a link that leads out of the scratch copy, so it "
            "cannot be edited safely; move it into the project"
        )
    os.makedirs(os.path.dirname(path), exist_ok=True)
    remove(path)
    if file.link:
        os.symlink(file.data, path)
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


def changes_in(place: str, tree: Tree) -> Patch:
    """What a command did to a copy of `tree`, outside git's folder and the usual caches."""

    def counts(name: str) -> bool:
        return not {".git", *CACHES}.intersection(name.split("/"))

    source, patch = listing(tree.root), {}
    missing = set(filter(counts, tree.sizes()))
    for name, entry in walk(place, lambda _, entry: counts(entry.name), unreadable=[]):
        if entry.is_dir(follow_symlinks=False):
            continue
        missing.discard(name)
        if name in tree.patch or not _is_as(entry, source.get(name), os.path.join(tree.root, name)):
            file = read_file(entry.path) if os.access(entry.path, os.R_OK) or entry.is_symlink() else None
            if file != tree.file(name):
                patch[name] = file
    return {**patch, **dict.fromkeys(sorted(missing))}
