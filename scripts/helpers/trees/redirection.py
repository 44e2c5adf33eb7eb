"""Point whatever names the project's own folder at a copy, so that nothing reads or writes the original."""

from __future__ import annotations

import hashlib
import os
import re
import shlex
import stat
from itertools import accumulate, chain
from typing import Callable, Iterable, Iterator, Mapping, NamedTuple, Sequence

from helpers.base.errors import HarnessError
from helpers.base.textfiles import read_bytes
from helpers.trees import outputs
from helpers.trees.patches import Tree, listing
from helpers.trees.products import is_installed
from helpers.trees.walking import is_foreign, is_within

_LARGEST_TEXT = 1_000_000
_MOST_PATHS = 20_000
_PATH = re.compile(rb"(?<![\w./~-])(?:~|\$HOME|\$\{HOME\})?(?:/[\w.+@\x80-\xff-]+)+")
_STEPS = re.compile(rb"(?:/[\w.+@\x80-\xff-]+)+")
_HOMES = ("~", "$HOME", "${HOME}")
_DIGESTS = ("md5", "sha1", "sha256", "sha512")


class Redirection(NamedTuple):
    """The paths that lead to the original project, and where each must lead in a copy."""

    original: str  # the project's real path
    spellings: dict[str, str]  # each way in which a place in it is written, and that place's relative name
    mentions: list[str]  # the files that hold a spelling
    checksums: list[str]  # the files that hold a checksum of one of those
    covers_files: bool = False  # False if only commands and variables are redirected
    installed: Sequence[str] = ()  # folders of packages that the copy lacks
    whole: str = ""  # the one other copy that has them, and to which a path into them leads
    outputs: Mapping[str, str] = {}  # each outer place that tools write to, and its name in the copy
    variables: Mapping[str, str] = {}  # the variables that are set to such a place

    def moved(self, data: bytes, place: str, is_code: bool = True) -> bytes:
        """The data, with each path into the project pointed at the copy in `place`.

        Code may quote a path in any way, so there `place` must need no quotes.
        """

        def there(match: re.Match[bytes]) -> bytes:
            name = self.spellings[os.fsdecode(match[0])]
            rest = _STEPS.match(data, match.end())
            named = os.path.normpath(name + os.fsdecode(rest[0] if rest else b""))
            home = self.whole if any(is_within(named, absent) for absent in self.installed) else place
            if is_code and home != shlex.quote(home):
                raise HarnessError(
                    "the project names its own folder, and the scratch copy's path cannot stand in for "
                    f"that: {place}; set TMPDIR to a folder with a plain name, such as /tmp"
                )
            return os.fsencode(os.path.normpath(os.path.join(home, name)))

        return _mention(self.spellings).sub(there, data) if self.is_named_in(data) else data

    def is_named_in(self, data: bytes) -> bool:
        return _may_mention(self.spellings, data) and _mention(self.spellings).search(data) is not None

    def moved_text(self, text: str, place: str, root: str, is_code: bool = True) -> str:
        """Redirect a command or a variable, and update any checksum in it of a file that is redirected."""
        return os.fsdecode(self._with_checksums(self.moved(os.fsencode(text), place, is_code), place, root))

    def moved_tree(self, tree: Tree, place: str) -> Tree:
        contents = {}
        for name in {*self.mentions, *self.checksums, *tree.patch} if self.covers_files else ():
            file = tree.file(name)
            if file and not file.link and b"\0" not in file.data:
                data = self.moved(file.data, place)
                contents[name] = (
                    self._with_checksums(data, place, tree.root) if name in self.checksums else data
                )
        return tree.edited({name: data for name, data in contents.items() if data != tree.read(name)})

    def _with_checksums(self, data: bytes, place: str, root: str) -> bytes:
        for name in self.shown() if re.search(rb"[0-9a-f]{32}", data) else ():
            before = read_bytes(os.path.join(root, name))
            for old, new in zip(_checksums(before), _checksums(self.moved(before, place))):
                data = data.replace(old, new)
        return data

    def shown(self) -> list[str]:
        """The redirected files that are the project's own, which a report names."""
        return [name for name in self.mentions if not is_foreign(os.path.dirname(name))]


def redirection_in(
    original: str, snapshot: str, texts: Iterable[bytes], aliases: Iterable[str], shared: Sequence[str]
) -> Redirection:
    """Find the paths in commands and variables. `aliases` may lead to the project through links."""
    paths: dict[bytes, None] = {}
    variables = outputs.variables_for(original, os.environ)
    places = [place.rstrip("/") for place in variables.values()]
    for text in texts:
        found = _PATH.findall(text)
        paths.update(dict.fromkeys(found))
        places += outputs.assigned_in(text) if found else []
    spellings = dict(
        spelling
        for path in (original, *aliases, *map(os.fsdecode, list(paths)[:_MOST_PATHS]))
        for spelling in _spellings(path, original)
    )
    moved = outputs.stand_ins(places, snapshot, (original, snapshot, *shared))
    variables = {name: place for name, place in variables.items() if place.rstrip("/") in moved}
    return Redirection(original, {**moved, **spellings}, [], [], outputs=moved, variables=variables)


def redirection_of(
    original: str, snapshot: str, texts: Iterable[str], aliases: Iterable[str], shared: Sequence[str]
) -> Redirection:
    """Find the paths in the project's files, as well as in its commands and variables."""
    own = (data for _, data in _texts(snapshot, lambda name: not _is_others(snapshot, name)))
    found = redirection_in(original, snapshot, chain(map(os.fsencode, texts), own), aliases, shared)
    found.mentions.extend(name for name, data in _texts(snapshot) if found.is_named_in(data))
    sums = {one for name in found.shown() for one in _checksums(read_bytes(os.path.join(snapshot, name)))}
    holders = (n for n, data in _texts(snapshot) if sums.intersection(re.findall(rb"[0-9a-f]{32,}", data)))
    return found._replace(checksums=list(holders) if sums else [], covers_files=True)


def _is_others(root: str, name: str) -> bool:
    return ".git" in name.split("/") or is_installed(root, os.path.dirname(name))


def _texts(root: str, wanted: Callable[[str], bool] = lambda name: True) -> Iterator[tuple[str, bytes]]:
    for name, status in listing(root).items():
        is_small = stat.S_ISREG(status.st_mode) and status.st_size < _LARGEST_TEXT
        if is_small and ".git/objects/" not in name and wanted(name):
            data = b"\0" if name.endswith(".pyc") else read_bytes(os.path.join(root, name))
            if b"\0" not in data:
                yield name, data


def _spellings(path: str, original: str) -> Iterator[tuple[str, str]]:
    """The shortest start of a path that leads into the project, in each way that a shell may write it."""
    home = os.path.expanduser("~").rstrip("/")
    path = re.sub(r"^(?:~|\$HOME|\$\{HOME\})", lambda _: home, path)
    for start in accumulate("/" + step for step in path.split("/")[1:]):
        if not os.path.lexists(start):
            return
        real = os.path.realpath(start)
        if is_within(real, original):
            short = [
                prefix + start[len(home) :] for prefix in _HOMES if home and start.startswith(home + "/")
            ]
            for written in (start, *short):
                yield from (
                    (one, os.path.relpath(real, original)) for one in (written, written.replace(" ", "\\ "))
                )
            return


def _may_mention(spellings: Iterable[str], data: bytes) -> bool:
    return any(word in data for word in {os.fsencode(re.split("[/ ]", path)[-1]) for path in spellings})


def _mention(spellings: Iterable[str]) -> re.Pattern[bytes]:
    choice = b"|".join(re.escape(os.fsencode(path)) for path in sorted(spellings, key=len, reverse=True))
    return re.compile(rb"(?:(?<![\w.~-])|(?<=-[IL]))(?:" + choice + rb")(?![\w.+@\x80-\xff-])")


def _checksums(data: bytes) -> list[bytes]:
    return [hashlib.new(name, data).hexdigest().encode() for name in _DIGESTS]
