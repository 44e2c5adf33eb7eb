"""Copy a project once, so that no link and no git file in the copy leads back to the original."""

from __future__ import annotations

import contextlib
import os
import re
import stat
from collections import Counter
from typing import Callable, Collection, Iterable

from helpers.base.errors import HarnessError
from helpers.base.textfiles import read_bytes
from helpers.trees.copying import copy_entry, write_patch
from helpers.trees.patches import LARGEST_HELD, Patch
from helpers.trees.products import NATIVE, first_bytes
from helpers.trees.walking import CACHES, is_within, remove, walk

MOST_FILES = 100_000
MOST_BYTES = 2_000_000_000
_REACH_UP = re.compile(r"(?<![\w./])(?:\./)?\.\.(?![\w.])(?:/[\w.-]+)*")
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


class Snapshot:
    """A copy at `place` of the real path `root`. The `shared` real paths are linked to, and not copied."""

    def __init__(self, root: str, place: str, scratch: str, shared: Collection[str] = ()) -> None:
        self._root, self._place, self._scratch = root, place, os.path.realpath(scratch)
        self._shared = shared
        self._copies: dict[str, str] = {}  # each folder that was copied, and its copy
        self._files = self._bytes = 0

    def take(self, wanted: Callable[[str], bool] = lambda name: True) -> None:
        self._copy_folder(self._root, self._place, wanted)

    def rewrite(self, patch: Patch) -> None:
        """Apply a patch. Its links are copied like the project's own, and emptied folders are removed."""
        for name in patch:
            if self._is_shared(os.path.join(self._root, name)):
                raise HarnessError(f"{name} differs from the base's, so it cannot be in shared_paths")
        write_patch({name: None if file and file.link else file for name, file in patch.items()}, self._place)
        self._copies = {source: copy for source, copy in self._copies.items() if os.path.isdir(copy)}
        for name, file in patch.items():
            path, place = os.path.join(self._root, name), os.path.join(self._place, name)
            if file and file.link:
                self._copy_link(path, place, os.fsdecode(file.data))
            elif not file:
                with contextlib.suppress(OSError):
                    os.removedirs(os.path.dirname(place))

    def _is_shared(self, path: str) -> bool:
        return any(is_within(path, shared) for shared in self._shared)

    def _count(self, files: int, size: int, largest: Callable[[], str]) -> None:
        self._files, self._bytes = self._files + files, self._bytes + size
        if self._files > MOST_FILES or self._bytes > MOST_BYTES:
            raise TooLarge(
                f"{self._root}, with all that it links to, is over the limit of {MOST_FILES:,} files or "
                f"{MOST_BYTES // 10**9} GB for a scratch copy, mostly for {largest()}; if the commands only "
                "read that, name it in shared_paths; otherwise move it out of the project"
            )

    def _copy_folder(self, source: str, target: str, wanted: Callable[[str], bool]) -> None:
        entries = self._listed(source, wanted)
        self._copies[source] = target
        os.makedirs(target, exist_ok=True)
        for name, status in entries.items():
            path, place = os.path.join(source, name), os.path.join(target, name)
            if stat.S_ISLNK(status.st_mode) or path in self._copies or path in self._shared:
                self._copy_link(path, place, os.readlink(path) if os.path.islink(path) else path)
            elif os.path.basename(name) == ".git" and stat.S_ISREG(status.st_mode):
                self._copy_git_file(path, place, status)
            elif os.access(path, os.R_OK):  # else the commands cannot read it either
                copy_entry(path, place, status)

    def _listed(self, source: str, wanted: Callable[[str], bool]) -> dict[str, os.stat_result]:
        """List a folder before any of it is copied, so that one over the limit is refused at once."""

        def taken(name: str, entry: os.DirEntry[str]) -> bool:
            # Bytecode of the project's own files could be trusted for a damaged one of the same size.
            stale = entry.name in CACHES and "site-packages/" not in name
            entered = os.path.dirname(entry.path.rstrip("/"))
            if stale or entry.path == self._scratch or f"/{name}".endswith("/.git/worktrees"):
                return False
            # Git holds this while a commit's hooks run, and it would lock the copy's index for good.
            if entry.name == "index.lock" and os.path.isfile(os.path.join(entered, "HEAD")):
                return False
            is_linked = entered in self._copies or entered in self._shared
            return wanted(name) and ("/" not in name or not is_linked)

        entries: dict[str, os.stat_result] = {}
        load: Counter[str] = Counter()
        inside = "" if source == self._root else source
        for name, entry in walk(source, taken, unreadable=[]):
            entries[name] = status = entry.stat(follow_symlinks=False)
            size = 0 if entry.path in self._shared else status.st_size
            # Each entry weighs its share of the limit on bytes plus its share of the limit on files.
            load[name.partition("/")[0]] += size * MOST_FILES + MOST_BYTES
            self._count(1, size, lambda: inside or load.most_common(1)[0][0])
        return entries

    def _copy_link(self, path: str, place: str, written: str) -> None:
        real = os.path.realpath(os.path.join(os.path.dirname(path), written))
        os.makedirs(os.path.dirname(place), exist_ok=True)
        for source, target in () if self._is_shared(real) else self._copies.items():
            if is_within(real, source):
                stays = is_within(os.path.normpath(os.path.join(os.path.dirname(place), written)), target)
                there = os.path.join(target, os.path.relpath(real, source))
                os.symlink(written if stays else os.path.relpath(there, os.path.dirname(place)), place)
                return
        if self._is_shared(real) or not _is_copied(real):
            os.symlink(real, place)
        elif os.path.isdir(real):
            self._copy_folder(real, place, lambda _: True)
        elif os.path.isfile(real):
            self._count(1, os.path.getsize(real), lambda: real)
            copy_entry(real, place, os.stat(real))

    def _are_copied_together(self, path: str, git_dir: str) -> bool:
        together = any(is_within(path, source) and is_within(git_dir, source) for source in self._copies)
        return together and "/.git/worktrees/" not in git_dir

    def _copy_git_file(self, path: str, place: str, status: os.stat_result) -> None:
        """A worktree or a submodule keeps its repository elsewhere. The copy gets one of its own."""
        written = os.fsdecode(read_bytes(path)).strip().partition("gitdir: ")[2]
        own = os.path.realpath(os.path.join(os.path.dirname(path), written))
        common = os.path.join(own, "commondir")
        if not written or not os.path.isdir(own):
            return
        if os.path.exists(common):
            shared = os.path.realpath(os.path.join(own, os.fsdecode(read_bytes(common)).strip()))
            self._copy_folder(shared, place, lambda name: name not in (*_NOT_SHARED, "HEAD", "index"))
        elif not os.path.isabs(written) and self._are_copied_together(path, own):
            copy_entry(path, place, status)
            return
        self._copy_folder(own, place, lambda name: name not in _NOT_SHARED)
        config = os.path.join(place, "config")
        if os.path.isfile(config):
            kept = re.sub(rb"(?im)^\s*(?:worktree|bare)\s*=.*$", b"", read_bytes(config))
            remove(config)
            with open(config, "wb") as out:
                out.write(kept)


def _is_copied(path: str) -> bool:
    """Whether what a link leads to is copied.

    Devices are not. Nor are programs and modules, which find their imports by their real path.
    """
    if not os.path.isfile(path):
        return os.path.isdir(path) or not os.path.exists(path)
    if not os.access(path, os.R_OK) or first_bytes(path).startswith((*NATIVE, b"#!")):
        return False
    is_module = path.endswith((".py", ".js")) and os.path.getsize(path) < LARGEST_HELD
    return not (is_module and re.search(rb"\b(?:import|require)\b", read_bytes(path)))
