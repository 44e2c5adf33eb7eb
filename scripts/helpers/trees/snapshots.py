"""Read a project once, into a folder that no link and no git file leads back from."""

from __future__ import annotations

import os
import re
import stat
from collections import Counter
from typing import Callable, Iterable

from helpers.base.errors import HarnessError
from helpers.base.textfiles import read_bytes
from helpers.trees.copying import copy_entry
from helpers.trees.walking import CACHES, is_within, remove, walk

MOST_FILES = 100_000
MOST_BYTES = 2_000_000_000
_LINKED_SHARE = 20  # what a link leads to is copied if it is under this fraction of the limits
_REACH_UP = re.compile(r"(?<![\w./])(?:\./)?\.\.(?![\w.])(?:/[\w.-]+)*")
# ELF, a script, and Mach-O. A program finds its library by its real path, and is not written to.
_PROGRAM = (b"\x7fELF", b"#!", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_NOT_SHARED = ("commondir", "gitdir", "locked", "worktrees", "config.worktree")


class TooLarge(HarnessError):
    """A folder is over the limit for a scratch copy."""


def project_root(folder: str, texts: Iterable[str]) -> str:
    """A goal's folder or, if its commands and file names reach up with `../`, as far up as they reach."""
    folder = os.path.realpath(folder)
    reaches = (path for text in texts for path in _REACH_UP.findall(text))
    climbs = [path.split("/").count("..") for path in reaches if os.path.exists(os.path.join(folder, path))]
    return os.path.normpath(os.path.join(folder, *[".."] * max(climbs, default=0)))


def repository_above(root: str) -> str | None:
    while not os.path.exists(os.path.join(root, ".git")) and os.path.dirname(root) != root:
        root = os.path.dirname(root)
        if os.path.exists(os.path.join(root, ".git")):
            return root
    return None


def take_snapshot(
    root: str, place: str, scratch: str, wanted: Callable[[str], bool] = lambda name: True
) -> list[str]:
    """Copy the real path `root`. Returns the links that still lead out, to data too large to copy."""
    taker = _Taker(place, os.path.realpath(scratch))
    taker.copy_folder(root, place, wanted)
    return taker.outside


class _Taker:
    def __init__(self, place: str, scratch: str) -> None:
        self.outside: list[str] = []
        self._place, self._scratch = place, scratch
        self._copies: dict[str, str] = {}  # each folder that was copied, and its copy

    def copy_folder(self, source: str, target: str, wanted: Callable[[str], bool], share: int = 1) -> None:
        entries = self._listed(source, wanted, share)
        self._copies[source] = target
        os.makedirs(target, exist_ok=True)
        for name, status in entries.items():
            path, place = os.path.join(source, name), os.path.join(target, name)
            if stat.S_ISLNK(status.st_mode) or path in self._copies:
                self._copy_link(path, place)
            elif os.path.basename(name) == ".git" and stat.S_ISREG(status.st_mode):
                self._copy_git_file(path, place, status)
            elif os.access(path, os.R_OK):  # else the commands cannot read it either
                copy_entry(path, place, status)

    def _listed(self, source: str, wanted: Callable[[str], bool], share: int) -> dict[str, os.stat_result]:
        """Listed before anything is copied, so that a folder over the limit is refused at once."""

        def taken(name: str, entry: os.DirEntry[str]) -> bool:
            # Bytecode of the project's own files could be trusted for a damaged one of the same size.
            stale = entry.name in CACHES and "site-packages/" not in name
            entered = os.path.dirname(entry.path.rstrip("/"))
            if stale or entry.path == self._scratch or f"/{name}".endswith("/.git/worktrees"):
                return False
            return wanted(name) and ("/" not in name or entered not in self._copies)

        entries: dict[str, os.stat_result] = {}
        load: Counter[str] = Counter()
        size = 0
        for name, entry in walk(source, taken, unreadable=[]):
            entries[name] = status = entry.stat(follow_symlinks=False)
            size += status.st_size
            load[name.partition("/")[0]] += status.st_size * MOST_FILES + MOST_BYTES
            if len(entries) * share > MOST_FILES or size * share > MOST_BYTES:
                raise TooLarge(
                    f"{source} is over the limit of {MOST_FILES:,} files or {MOST_BYTES // 10**9} GB for a "
                    f"scratch copy, mostly for {load.most_common(1)[0][0]}; move that out of the project and "
                    "leave a symbolic link to it, or move the goal file into a smaller folder"
                )
        return entries

    def _copy_link(self, path: str, place: str) -> None:
        real = os.path.realpath(path)
        os.makedirs(os.path.dirname(place), exist_ok=True)
        for source, target in self._copies.items():
            if is_within(real, source):
                written = os.readlink(path) if os.path.islink(path) else real
                stays = is_within(os.path.normpath(os.path.join(os.path.dirname(place), written)), target)
                there = os.path.join(target, os.path.relpath(real, source))
                os.symlink(written if stays else os.path.relpath(there, os.path.dirname(place)), place)
                return
        if os.path.isfile(real) and _is_program(real):
            os.symlink(real, place)
        elif os.path.isfile(real) and os.path.getsize(real) * _LINKED_SHARE < MOST_BYTES:
            copy_entry(real, place, os.stat(real))
        elif os.path.exists(real):
            try:
                if not os.path.isdir(real):
                    raise TooLarge(real)
                self.copy_folder(real, place, lambda _: True, _LINKED_SHARE)
            except TooLarge:
                os.symlink(real, place)
                self.outside.append(os.path.relpath(place, self._place))

    def _copy_git_file(self, path: str, place: str, status: os.stat_result) -> None:
        """A worktree or a submodule keeps its repository elsewhere. The copy gets one of its own."""
        written = os.fsdecode(read_bytes(path)).strip().partition("gitdir: ")[2]
        own = os.path.realpath(os.path.join(os.path.dirname(path), written))
        common = os.path.join(own, "commondir")
        if not written or not os.path.isdir(own):
            return
        if os.path.exists(common):
            shared = os.path.realpath(os.path.join(own, os.fsdecode(read_bytes(common)).strip()))
            self.copy_folder(shared, place, lambda name: name not in (*_NOT_SHARED, "HEAD", "index"))
        elif not os.path.isabs(written) and any(is_within(own, source) for source in self._copies):
            copy_entry(path, place, status)
            return
        self.copy_folder(own, place, lambda name: name not in _NOT_SHARED)
        config = os.path.join(place, "config")
        if os.path.isfile(config):
            kept = re.sub(rb"(?im)^\s*(?:worktree|bare)\s*=.*$", b"", read_bytes(config))
            remove(config)
            with open(config, "wb") as out:
                out.write(kept)


def _is_program(path: str) -> bool:
    if path.endswith((".py", ".js")) or not os.access(path, os.R_OK):
        return True
    with open(path, "rb") as file:
        return os.access(path, os.X_OK) and file.read(4).startswith(_PROGRAM)
