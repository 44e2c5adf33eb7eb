"""The scratch copy that a call is handed, and the circumstances that it runs in.

A row's circumstances are JSON, with any of these keys:
    env     variables to set              name, folder  the copy's name, and folders to put it in
    mtime   its modification time         cwd           run from an empty folder
    after   a source to score just before later         seconds to wait after the control
    order   `backwards`: how to create a folder's files     disk  another place for the copy
"""

from __future__ import annotations

import json
import os
import zlib
from typing import Any, Mapping

from helpers.base.plan import Row
from helpers.base.run import Run
from helpers.base.textfiles import read_bytes
from helpers.trees import folders
from helpers.trees.walking import remove

_BUILT_IN_MTIME = 1_700_000_000


def circumstances_of(row: Row) -> Mapping[str, Any]:
    return json.loads(row.circumstances) if row.circumstances else {}


def _digest(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "surrogateescape"))


def slot_of(row: Row) -> str:
    """Rows of one subject share a scratch path, so that a variant and its control differ in nothing else."""
    return f"{_digest(row.subject):08x}"


def write_copy(source: str, path: str, is_folder: bool, backwards: bool = False) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    if is_folder:
        folders.write(folders.load(source), path, backwards)
    else:
        with open(path, "wb") as out:
            out.write(read_bytes(source))


class Copy:
    """A context in which `path` is what to hand to the metric."""

    def __init__(self, run: Run, row: Row) -> None:
        self._row, self._given = row, circumstances_of(row)
        self._is_folder = run.settings["corpus_unit"] == "dir"
        self._home = run.path("copies", slot_of(row))
        if self._given.get("disk"):
            self._home = os.path.join(self._given["disk"], f"{os.path.basename(run.folder)}-{slot_of(row)}")
        self._in_place = row.target == "in-place"
        name = self._given.get("name", row.name)
        self.path = (
            row.source if self._in_place else os.path.join(self._home, self._given.get("folder", ""), name)
        )
        self.cwd = os.path.join(self._home, ".elsewhere") if self._given.get("cwd") else None

    def __enter__(self) -> Copy:
        try:
            os.makedirs(self.cwd or self._home, 0o700)
            if not self._in_place:
                write_copy(
                    self._row.source, self.path, self._is_folder, self._given.get("order") == "backwards"
                )
            self._files = [self.path]
            if self._is_folder:
                self._files = [os.path.join(self.path, name) for name in folders.sizes(self.path)]
            if not self._in_place:
                stamp = self._stamp()
                for path in {self.path, *self._files}:
                    os.utime(path, ns=(stamp, stamp))
            self._before = self._content()
        except BaseException:
            remove(self._home)
            raise
        return self

    def __exit__(self, *_: object) -> None:
        remove(self._home)

    def _stamp(self) -> int:
        """The artifact's own second. The fraction tells variants apart, for tools that cache by time."""
        row = self._row
        seconds = self._given.get("mtime") or (
            os.stat(row.origin).st_mtime if row.origin else _BUILT_IN_MTIME
        )
        return int(seconds) * 10**9 + _digest(os.path.basename(row.source)) % 10**6 * 1000

    def _content(self) -> list[int]:
        return [zlib.crc32(read_bytes(path)) if os.path.isfile(path) else -1 for path in self._files]

    def modified(self) -> bool:
        try:
            return self._content() != self._before
        except OSError:
            return True
