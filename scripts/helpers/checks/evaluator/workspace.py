"""The scratch copy of a project, on which every command of the audit runs and every damage is done."""

from __future__ import annotations

import os
import re
import shutil
import stat
import time
from typing import Iterable, Iterator

from helpers.base.errors import HarnessError
from helpers.base.quoting import shell_quoted
from helpers.base.textfiles import read_bytes

MOST_FILES = 100_000
MOST_BYTES = 2_000_000_000
CACHES = ("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache")
_LARGEST_SCRIPT = 1_000_000
_LINKED_SHARE = 20  # what a link leads to is copied if it is under this fraction of the limits
_REACH_UP = re.compile(r"(?<![\w./])(?:\./)?\.\.(?![\w.])(?:/[\w.-]+)*")


class TooLarge(HarnessError):
    """A folder is over the limit for a scratch copy."""


def is_within(path: str, folder: str) -> bool:
    return os.path.commonpath([path, folder]) == folder


def project_root(folder: str, texts: Iterable[str]) -> str:
    """The goal's folder or, if its commands and file names reach up with `../`, as far up as they reach."""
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


class Workspace:
    def __init__(self, root: str, home: str, aliases: Iterable[str] = ()) -> None:
        """`home` is the run's folder; `aliases` are other spellings of the root, by way of links."""
        name = os.path.basename(root)
        self.root, self._home = root, os.path.realpath(home)
        self.copy = os.path.join(
            self._home, f"copy{root.count('/')}", name if name == shell_quoted(name) else "project"
        )
        self.rewritten: list[str] = []
        self.outside: list[str] = []
        self._stamps: dict[str, int | None] = {}
        self._clock = 0
        self._trees: dict[str, str] = {}  # each folder that was copied, and its copy
        spellings = {root, *aliases}
        user = os.path.expanduser("~").rstrip("/")
        for path in [path for path in spellings if user and path.startswith(user + "/")]:
            spellings.update(prefix + path[len(user) :] for prefix in ("~", "$HOME", "${HOME}"))
        spellings.update([path.replace(" ", "\\ ") for path in spellings])
        choice = b"|".join(re.escape(os.fsencode(path)) for path in sorted(spellings, key=len, reverse=True))
        self._mention = re.compile(rb"(?:(?<![\w.~-])|(?<=-[IL]))(?:" + choice + rb")(?![\w.+@\x80-\xff-])")
        self._last_words = {os.fsencode(re.split("[/ ]", path)[-1]) for path in spellings}

    def place_of(self, path: str) -> str:
        """Where an original's real path lies in the copy."""
        return os.path.normpath(os.path.join(self.copy, os.path.relpath(path, self.root)))

    def relocated(self, data: bytes) -> bytes:
        """With the copy's path wherever the original's stands, so that nothing reads or writes there."""
        if not any(word in data for word in self._last_words) or not self._mention.search(data):
            return data
        if self.copy != shell_quoted(self.copy):
            raise HarnessError(
                f"the project names its own folder, and the scratch copy's path cannot stand in for that: "
                f"{self.copy}; set TMPDIR to a folder with a plain name, such as /tmp"
            )
        return self._mention.sub(lambda _: os.fsencode(self.copy), data)

    def relocated_text(self, text: str) -> str:
        return os.fsdecode(self.relocated(os.fsencode(text)))

    def fill(self) -> None:
        self._copy_tree(self.root, self.copy)

    def _copy_tree(self, source: str, target: str, share: int = 1) -> None:
        """Listed before anything is copied, so that a folder over the limit is refused at once."""
        entries = list(self._listing(source, share))
        self._trees[source] = target
        os.makedirs(target)
        for path, mode in entries:
            place = os.path.join(target, os.path.relpath(path, source))
            if stat.S_ISLNK(mode) or path in self._trees:
                self._copy_link(path, place)
            elif stat.S_ISDIR(mode):
                os.mkdir(place)
            else:
                self._copy_file(path, place)

    def _listing(self, source: str, share: int) -> Iterator[tuple[str, int]]:
        count = size = 0
        for parent, folders, files in os.walk(source):
            # A `.git` file leads git back to the original's repository.
            names = [name for name in folders if name not in CACHES] + [
                name for name in files if name != ".git"
            ]
            paths = [path for name in names if (path := os.path.join(parent, name)) != self._home]
            entered = set(paths) - self._trees.keys()
            folders[:] = [name for name in folders if os.path.join(parent, name) in entered]
            for path in paths:
                status = os.lstat(path)
                count, size = count + 1, size + status.st_size
                if count * share > MOST_FILES or size * share > MOST_BYTES:
                    raise TooLarge(
                        f"{source} is over the limit of {MOST_FILES:,} files or {MOST_BYTES // 10**9} GB "
                        "for a scratch copy; move the goal file into a smaller folder, or move the large "
                        "data out and leave a symbolic link to it"
                    )
                if stat.S_IFMT(status.st_mode) in (stat.S_IFDIR, stat.S_IFLNK, stat.S_IFREG):
                    yield path, status.st_mode

    def _copy_link(self, path: str, place: str) -> None:
        real = os.path.realpath(path)
        for source, target in self._trees.items():
            if is_within(real, source):
                os.symlink(os.path.normpath(os.path.join(target, os.path.relpath(real, source))), place)
                return
        # A program finds its own library by its real path, and is not written to.
        if os.path.isfile(real) and (os.access(real, os.X_OK) or real.endswith((".py", ".js"))):
            os.symlink(real, place)
        elif os.path.isfile(real) and os.path.getsize(real) * _LINKED_SHARE < MOST_BYTES:
            self._copy_file(real, place)
        elif os.path.exists(real) and not (os.path.isdir(real) and self._copy_if_small(real, place)):
            os.symlink(real, place)
            self.outside.append(os.path.relpath(place, self.copy))

    def _copy_if_small(self, source: str, target: str) -> bool:
        try:
            self._copy_tree(source, target, _LINKED_SHARE)
        except TooLarge:
            return False
        return True

    def _copy_file(self, path: str, place: str) -> None:
        if not os.access(path, os.R_OK):  # the evaluator cannot read it either
            return
        status = os.stat(path)
        data = read_bytes(path) if status.st_size < _LARGEST_SCRIPT else b"\0"
        moved = data if b"\0" in data else self.relocated(data)
        if moved == data:
            shutil.copyfile(path, place)
        else:
            _write(place, moved)
            self.rewritten.append(os.path.relpath(place, self.copy))
        os.chmod(place, stat.S_IMODE(status.st_mode) & 0o777)
        os.utime(place, ns=(status.st_atime_ns, status.st_mtime_ns))
        self._stamps[place] = None

    def own(self, path: str) -> str:
        """The copy's own file for an editable one. A link that leads out of the copy is replaced first."""
        real = os.path.realpath(path)
        place = self.place_of(real if is_within(real, self.root) else path)
        step = self.copy
        for part in os.path.relpath(place, self.copy).split(os.sep) if is_within(place, self.copy) else ():
            step = os.path.join(step, part)
            step = os.path.realpath(step) if self._holds(step) else self._adopt(step)
        if not os.path.isfile(step):
            raise HarnessError(
                f"the editable file {path} is not in the project, {self.root}, so the scratch copy lacks it; "
                "name it relative to the goal file, with ../ if need be"
            )
        return step

    def _holds(self, place: str) -> bool:
        return is_within(os.path.realpath(place), self.copy)

    def _adopt(self, link: str) -> str:
        real = os.path.realpath(link)
        os.remove(link)
        (self._copy_tree if os.path.isdir(real) else self._copy_file)(real, link)
        self.outside = [name for name in self.outside if name != os.path.relpath(link, self.copy)]
        return link

    def put(self, place: str, data: bytes, mode: int) -> None:
        """Replace a file. It never goes through a link, even one that a command has made since."""
        if not self._holds(os.path.dirname(place)):
            raise HarnessError(
                f"a command made {os.path.dirname(place)} lead out of the scratch copy; stop it doing so"
            )
        os.makedirs(os.path.dirname(place), exist_ok=True)
        if os.path.lexists(place):
            os.remove(place)
        _write(place, self.relocated(data))
        os.chmod(place, mode)
        # Python trusts a .pyc whose source has the same size and second, and make wants a later second.
        self._clock = max(self._clock, int(time.time())) + 1
        os.utime(place, (self._clock, self._clock))
        self._stamps.pop(place, None)

    def remember(self) -> None:
        """Note the files that sound runs leave alone: the project's inputs, as against its outputs."""
        self._stamps = {
            place: stamp
            for place in self._stamps
            if (stamp := _stamp(place)) and stamp == _stamp(self._original(place))
        }

    def repair(self) -> None:
        """Bring back the inputs that damaged code has changed or deleted."""
        for place, stamp in list(self._stamps.items()):
            if _stamp(place) != stamp and self._holds(os.path.dirname(place)) and not os.path.isdir(place):
                os.makedirs(os.path.dirname(place), exist_ok=True)
                if os.path.lexists(place):
                    os.remove(place)
                self._copy_file(self._original(place), place)
                self._stamps[place] = _stamp(place)

    def _original(self, place: str) -> str:
        return self.root + place[len(self.copy) :]


def _stamp(path: str) -> int | None:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return None


def _write(path: str, data: bytes) -> None:
    with open(path, "xb") as file:
        file.write(data)
