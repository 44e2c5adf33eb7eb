"""A patch says what an edit did: name to new content, or to nothing. A tree is a folder with a patch."""

from __future__ import annotations

import hashlib
import json
import os
import stat
from functools import lru_cache
from typing import Dict, Mapping, NamedTuple, Optional

from helpers.base.textfiles import read_bytes
from helpers.trees.walking import walk

LARGEST_HELD = 8_000_000  # a larger file is never read whole
ANY_SIZE = 1 << 62  # for read_file, where the content itself is needed


class File(NamedTuple):
    data: bytes = b""
    executable: bool = False
    link: bool = False  # then `data` is where it leads
    source: str = ""  # the path of a large file, whose `data` is then only a digest

    def held(self) -> File:
        """The same file, with its content read into `data` however large it is."""
        return File(read_bytes(self.source), self.executable) if self.source else self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, File) and self[:3] == other[:3]

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self[:3])


Patch = Dict[str, Optional[File]]


def read_file(path: str, largest: int = LARGEST_HELD) -> File | None:
    """What is at `path`, or None if that is neither a file nor a link."""
    if os.path.islink(path):
        return File(os.fsencode(os.readlink(path)), link=True)
    if not os.path.isfile(path):
        return None
    status = os.stat(path)
    if status.st_size > largest:
        return File(
            _label(path, status.st_size, status.st_ctime_ns), bool(status.st_mode & 0o100), False, path
        )
    return File(read_bytes(path), bool(status.st_mode & 0o100))


@lru_cache(maxsize=None)
def _label(path: str, size: int, _changed: int) -> bytes:
    """What stands for a large file's content. `_changed` only keeps the cache from going stale."""
    return f"\0a file of {size:,} bytes, with the SHA-1 {digest_of(path, hashlib.sha1())}\n".encode()


def digest_of(path: str, digest: hashlib._Hash) -> str:
    with open(path, "rb") as file:
        for block in iter(lambda: file.read(1 << 20), b""):
            digest.update(block)
    return digest.hexdigest()


@lru_cache(maxsize=64)
def listing(root: str) -> dict[str, os.stat_result]:
    """Every entry of a tree's root, which is a snapshot in the scratch folder, and so never changes."""
    return {name: entry.stat(follow_symlinks=False) for name, entry in walk(root)} if root else {}


class Tree(NamedTuple):
    root: str = ""  # empty if the patch is all there is
    patch: Mapping[str, File | None] = {}

    def sizes(self) -> dict[str, int]:
        """The size of each file and link, by name."""
        kept = listing(self.root).items()
        found = {n: s.st_size for n, s in kept if not stat.S_ISDIR(s.st_mode) and n not in self.patch}
        patched = {
            n: os.path.getsize(f.source) if f.source else len(f.data) for n, f in self.patch.items() if f
        }
        return dict(sorted({**found, **patched}.items()))

    def file(self, name: str) -> File | None:
        if name in self.patch or not self.root:
            return self.patch.get(name)
        return read_file(os.path.join(self.root, name))

    def read(self, name: str) -> bytes:
        """A file's content, which is empty if the tree lacks it."""
        return (self.file(name) or File()).held().data

    def patched(self, patch: Mapping[str, File | None]) -> Tree:
        return Tree(self.root, {**self.patch, **patch})

    def edited(self, contents: Mapping[str, bytes]) -> Tree:
        """The tree with new content for these names. A file keeps its mode."""
        return self.patched(
            {name: File(data, (self.file(name) or File()).executable) for name, data in contents.items()}
        )

    def patch_from(self, before: Tree) -> Patch:
        """The patch that turns `before` into this tree."""
        same_root = self.root == before.root
        names = {*self.patch, *before.patch} if same_root else {*self.sizes(), *before.sizes()}
        return {name: self.file(name) for name in sorted(names) if self.file(name) != before.file(name)}

    def encode(self) -> bytes:
        """For a row's `source`: JSON, with each byte of a file as one character."""
        plain = {name: file and [file.data.decode("latin-1"), *file[1:]] for name, file in self.patch.items()}
        return json.dumps({"root": self.root, "patch": plain}, sort_keys=True).encode()


def decode(data: bytes) -> Tree:
    saved = json.loads(data)
    files = saved["patch"].items()
    return Tree(saved["root"], {n: file and File(file[0].encode("latin-1"), *file[1:]) for n, file in files})
