"""The two sides of a change, as patches: from the working tree to the base, and from there to the head."""

from __future__ import annotations

import hashlib
import os
import shutil
import stat
import tempfile
from typing import Callable, Collection, Iterable, NamedTuple

from helpers.trees.git import Repository
from helpers.trees.ignoring import ignored_in, lies_in, rules_for, stand_in
from helpers.trees.indexes import home_of
from helpers.trees.patches import LARGEST_HELD, File, Patch, digest_of, read_file
from helpers.trees.products import is_installed
from helpers.trees.revisions import EXECUTABLE, LINK, SUBMODULE, Checkout, Revision, Stored, differing
from helpers.trees.walking import CACHES, is_own, walk

# The bytes of new files that are held in memory in all. Past that, a file stands as its path and digest.
_HELD_IN_ALL = 64_000_000
_ALWAYS_HELD = 100_000


class SidePatches(NamedTuple):
    back: Patch  # from the working tree to the base
    forward: Patch  # from the base to the head
    ignored: set[str]  # files that are in neither revision, and that both sides get
    unsure: set[str]  # those of them whose rule may be younger than the base
    is_unchanged: Callable[[str], bool]  # whether an ignored file can be shown to be as it was at the base


def files_in(root: str, skipped: Collection[str]) -> list[str]:
    """Every file and link, outside git's folders, caches, and the `skipped` real paths."""

    def wanted(_: str, entry: os.DirEntry[str]) -> bool:
        return entry.name not in (".git", *CACHES) and entry.path not in skipped

    entries = walk(root, wanted, unreadable=[])
    return [name for name, entry in entries if entry.is_symlink() or entry.is_file(follow_symlinks=False)]


class GitSides:
    """`since` is when the base was committed. The snapshot must still be as the working tree is."""

    def __init__(self, root: str, checkout: Checkout, base: Revision, since: float) -> None:
        self._root, self._checkout, self._base, self._since = root, checkout, base, since

    def to(self, head: Revision | None, present: Collection[str]) -> SidePatches:
        """With no head, the working tree is the head. `present` are its files."""
        base, checkout = self._base, self._checkout
        tracked = head or checkout.revision(None)
        others = [name for name in present if name not in base.files]
        ignored, unsure = self._ignored([name for name in others if name not in tracked.files], tracked)
        added = [name for name in others if name not in ignored]
        stale = self._not_as_stored()
        revised = differing(base, head) if head else {}
        folder = checkout.written({**stale, **{n: s for n, s in revised.items() if s.mode != SUBMODULE}})
        back: Patch = dict.fromkeys(added)
        back.update(self._never_filtered(stale))
        back.update({name: read_file(os.path.join(folder, name)) for name in (*stale, *revised)})
        forward = checkout.between(base, head) if head else self._working([*stale, *added], back, tracked)
        return SidePatches(back, forward, ignored, unsure, self._is_old)

    def _is_old(self, name: str) -> bool:
        """Whether a file is older than the base. This uses ctime, which unlike mtime cannot be set back."""
        path = os.path.join(self._root, name)
        return os.path.exists(path) and max(os.lstat(path).st_ctime, os.stat(path).st_ctime) < self._since

    def _ignored(self, names: list[str], tracked: Revision) -> tuple[set[str], set[str]]:
        """The names that the base's rules ignore, and those of them whose rule may be newer than the base."""
        base, checkout, root = self._base, self._checkout, self._root
        rules = checkout.written({n: s for n, s in base.files.items() if os.path.basename(n) == ".gitignore"})
        homes: dict[str, list[str]] = {home: [] for home in (*base.commits, *tracked.commits)}
        for name in names:
            home = home_of(name, homes)
            homes[home].append(name[len(home) :])
        sources = {}
        for home, own in ((home, own) for home, own in homes.items() if own):
            folder = os.path.join(rules if home in base.commits else checkout.snapshot, home)
            os.makedirs(folder, exist_ok=True)
            found = rules_for(Repository(folder, checkout.repositories[home].git_dir), own)
            sources.update({home + name: source for name, source in found.items()})
        # Rules outside the commit, in .git/info/exclude or the user's own file. The snapshot keeps dates.
        young = {one for one in set(sources.values()) if os.path.isabs(one) and self._is_young_rule(one)}
        unsure = {name for name, source in sources.items() if source in young}
        rest = [name for name in names if name not in sources]
        # A tool's folder, such as .venv or htmlcov, often comes with a rule by which it ignores itself.
        own_rules = {os.path.dirname(name) for name in rest if os.path.basename(name) == ".gitignore"}
        if own_rules:
            used = {folder for name in (*base.files, *tracked.files) for folder in _folders(name)}
            own_rules &= ignored_in(root, checkout.scratch) - used
            unsure.update(name for name in rest if lies_in(name, own_rules))
        new = {n for n in unsure if not is_installed(root, os.path.dirname(n)) and not self._is_old(n)}
        return {*sources, *unsure}, new

    def _is_young_rule(self, path: str) -> bool:
        there = os.path.relpath(path, self._checkout.snapshot)
        return not self._is_old(path if there.startswith("../") else there)

    def _not_as_stored(self) -> dict[str, Stored]:
        """The base's files that differ in the working tree. All are read, as the index can hide an edit."""
        top = self._checkout.repositories[""]
        modes = "false" not in top.text("config", "--type=bool", "--default=true", "core.fileMode")
        return {
            name: stored
            for name, stored in self._base.files.items()
            if stored.mode != SUBMODULE and not _holds(os.path.join(self._root, name), stored, modes)
        }

    def _never_filtered(self, stale: Collection[str]) -> Patch:
        """Give each file that was never run through its filter, such as an LFS pointer, its real content."""
        files = {n: s for n, s in self._base.files.items() if n not in stale and s.mode.startswith("100")}
        raw = {name: files[name] for name in self._checkout.filtered(files)}
        folder = self._checkout.written(raw, required=False)
        return {name: file for name in raw for file in [read_file(os.path.join(folder, name))] if file}

    def _working(self, names: list[str], back: Patch, staged: Revision) -> Patch:
        """The changed working files, with the line ends that a checkout would give them.

        Anything else that a git filter would drop from a file is kept.
        """
        base, checkout = self._base, self._checkout
        most = max(_ALWAYS_HELD, min(LARGEST_HELD, _HELD_IN_ALL // max(1, len(names))))
        files = {n: read_file(os.path.join(self._root, n), LARGEST_HELD if back[n] else most) for n in names}
        files = {name: file for name, file in files.items() if file != back[name]}
        homes = {name: home_of(name, staged.commits) for name in files}
        plain = {
            name: Stored("", "", homes[name], staged.commits[homes[name]])
            for name, file in files.items()
            if file and not file.link and not file.source and checkout.is_checked_out(homes[name])
        }
        folder = checkout.as_committed(plain)
        for name in plain:
            own, again = files[name] or File(), read_file(os.path.join(folder, name))
            if again and (_lines(again) == _lines(own) or (again == back[name] and self._is_old(name))):
                files[name] = own._replace(data=again.data)
        unseen = {name: staged.files[name] for name in self._not_checked_out(staged)}
        newer = {name: stored for name, stored in differing(staged, base).items() if name in unseen}
        newer.update({n: s for n, s in differing(staged, base).items() if s.mode == SUBMODULE})
        folder = checkout.written(newer)
        files = {name: file for name, file in files.items() if name not in unseen and file != back[name]}
        return {**files, **{name: read_file(os.path.join(folder, name)) for name in newer}}

    def _not_checked_out(self, staged: Revision) -> Iterable[str]:
        """Absent files that git does not take for deleted, as in a sparse checkout."""
        for home in staged.commits:
            if self._checkout.is_checked_out(home):
                lines = self._checkout.repositories[home].names("ls-files", "-t")
                names = [home + line[2:] for line in lines if line[0] == "S"]
            else:
                names = [name for name, stored in staged.files.items() if stored.home == home]
            yield from (n for n in names if n in staged.files and not os.path.lexists(f"{self._root}/{n}"))


def _folders(name: str) -> Iterable[str]:
    return (name[:at] for at, letter in enumerate(name) if letter == "/")


def _lines(file: File) -> bytes:
    return file.data.replace(b"\r\n", b"\n")


def _holds(path: str, stored: Stored, modes: bool) -> bool:
    """Whether the file at `path` has the stored content and, if `modes` count, the stored mode."""
    try:
        status = os.lstat(path)
    except OSError:
        return False
    start = hashlib.new("sha1" if len(stored.blob) == 40 else "sha256", b"blob %d\0" % status.st_size)
    if stored.mode == LINK and stat.S_ISLNK(status.st_mode):
        start.update(os.fsencode(os.readlink(path)))
        return start.hexdigest() == stored.blob
    is_same_kind = stored.mode != LINK and stat.S_ISREG(status.st_mode)
    has_same_mode = not modes or bool(status.st_mode & 0o100) == (stored.mode == EXECUTABLE)
    return is_same_kind and has_same_mode and digest_of(path, start) == stored.blob


def folder_sides(root: str, base: str, skipped: Collection[str], scratch: str) -> SidePatches:
    """The two sides, where the base is a folder. Installed packages and caches are not compared."""

    def compared(folder: str, other: str) -> set[str]:
        def wanted(name: str, entry: os.DirEntry[str]) -> bool:
            hidden = entry.name[0] == "." and entry.name not in (".git", *CACHES)
            own = not is_installed(folder, name) if hidden else is_own(name, entry)
            return own and entry.path != other and entry.path not in skipped

        return {name for name, entry in walk(folder, wanted) if not entry.is_dir(follow_symlinks=False)}

    def is_unchanged(name: str) -> bool:
        return read_file(os.path.join(base, name)) == read_file(os.path.join(root, name))

    names, ignored = compared(base, root) | compared(root, base), set()
    if shutil.which("git"):
        rules = stand_in(base, tempfile.mkdtemp(dir=scratch))
        ignored = set(rules_for(rules, files_in(root, [*skipped, base])))
        names -= rules_for(rules, names).keys()
    changed = [name for name in sorted(names) if not is_unchanged(name)]
    back, forward = ({n: read_file(os.path.join(side, n)) for n in changed} for side in (base, root))
    return SidePatches(back, forward, ignored, set(), is_unchanged)
