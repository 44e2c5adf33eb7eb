"""The scratch copy that a call is handed, and the circumstances that it runs in.

A row's circumstances are JSON, with any of these keys:
    env     variables to set              name, folder  the copy's name, and folders to put it in
    mtime   its modification time         cwd           run from an empty folder
    after   a source to score just before later         seconds to wait after the control
    order   `backwards`: how to create a folder's files     disk  another place for the copy
    program the user's edit, for a row whose target is `transform` or `edit`
    next    on a project: run on what the last call left
"""

from __future__ import annotations

import json
import os
import stat
import zlib
from typing import Any, Mapping, TypeVar

from helpers.base.plan import Row
from helpers.base.run import Run
from helpers.base.textfiles import read_bytes
from helpers.inputs.corpus.artifacts import sample_by_path
from helpers.trees.walking import is_foreign, remove

_BUILT_IN_MTIME = 1_700_000_000  # any fixed time will do for an input that has no file of its own
_OWN_FOLDER = stat.S_IFDIR | 0o700
Kind = TypeVar("Kind", bound="Copy")


def circumstances_of(row: Row) -> Mapping[str, Any]:
    return json.loads(row.circumstances) if row.circumstances else {}


def _digest(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "surrogateescape"))


def slot_of(row: Row) -> str:
    """Rows of one subject share a scratch path, so that a variant and its control differ in nothing else."""
    return f"{_digest(row.subject):08x}"


class Copy:
    """A context in which `path` is the file to hand to the metric."""

    def __init__(self, run: Run, row: Row) -> None:
        self._run, self._row, self._given = run, row, circumstances_of(row)
        self.home = os.path.join(run.real_folder, "copies", slot_of(row))
        if self._given.get("disk"):
            self.home = os.path.join(self._given["disk"], f"{os.path.basename(run.folder)}-{slot_of(row)}")
        self.path = os.path.join(self.home, self._given.get("folder", ""), self._given.get("name", row.name))
        self.cwd = os.path.join(self.home, ".elsewhere") if self._given.get("cwd") else None

    def __enter__(self: Kind) -> Kind:
        try:
            if not os.path.isdir(self.home):
                os.makedirs(self.home, 0o700)
            if self.cwd:
                os.mkdir(self.cwd)
            if "folder" in self._given:
                os.makedirs(os.path.join(self.home, self._given["folder"]))
            self._write()
        except BaseException:
            remove(self.home)
            raise
        return self

    def __exit__(self, *_: object) -> None:
        """Empty the folder, but keep it for the next call.

        On some disks, removing one takes as long as a call.
        """
        if (
            self._given.get("disk")
            or not os.path.isdir(self.home)
            or os.lstat(self.home).st_mode != _OWN_FOLDER
        ):
            remove(self.home)
        else:
            for name in os.listdir(self.home):
                remove(os.path.join(self.home, name))

    def _write(self) -> None:
        self._data = read_bytes(self._row.source)
        with open(self.path, "wb") as out:
            out.write(self._data)
        os.utime(self.path, ns=self._stamp())

    def _stamp(self) -> tuple[int, int]:
        """The copy's time: the artifact's whole seconds, and a fraction that differs for each variant.

        The fraction keeps a tool that caches by time from taking one variant for another.
        """
        origin, sampled = self._row.origin, sample_by_path(self._run).get(self._row.origin)
        usual = sampled.mtime if sampled else os.stat(origin).st_mtime if origin else _BUILT_IN_MTIME
        fraction = _digest(os.path.basename(self._row.source)) % 10**6 * 1000
        return (int(self._given.get("mtime") or usual) * 10**9 + fraction,) * 2

    def adapted(self, command: str, env: Mapping[str, str]) -> tuple[str, Mapping[str, str]]:
        """The user's command and environment, as they must be for this copy."""
        return command, env

    def modified(self) -> bool:
        return not _holds(self.path, self._data)

    def is_stale(self) -> bool:
        """Whether the metric was handed something other than what the survey read."""
        return False


def _holds(path: str, data: bytes) -> bool:
    try:
        return os.path.isfile(path) and read_bytes(path) == data
    except OSError:
        return False


class InPlace(Copy):
    """No copy: the user's own file or folder, which someone may save during the run."""

    def _write(self) -> None:
        self.path = self._row.origin

    def modified(self) -> bool:
        return False  # the preflight has shown, on copies, that the metric leaves its input alone

    def is_stale(self) -> bool:
        sampled = sample_by_path(self._run).get(self.path)
        if not sampled or self._run.settings["corpus_unit"] == "file":
            return bool(sampled and not _holds(self.path, read_bytes(sampled.copy)))
        from helpers.trees.patches import decode, read_file

        tree = decode(read_bytes(sampled.copy))
        files = ((name, tree.file(name)) for name in tree.sizes() if not is_foreign(name))
        now = (
            (file, os.path.realpath(f"{self.path}/{name}")) for name, file in files if file and not file.link
        )
        return any(
            not os.access(path, os.R_OK) or (read_file(path) or ())[:1] != file[:1] for file, path in now
        )


class FolderCopy(Copy):
    """The copy of a folder. The row's source is an encoded tree or, outside the sample, the folder itself."""

    def _write(self) -> None:
        from helpers.inputs.corpus.listing import copy_folder
        from helpers.trees.copying import write_tree
        from helpers.trees.patches import decode

        if os.path.isdir(self._row.source):
            self._date(copy_folder(self._row.source, self.path))
        else:
            self._tree = decode(read_bytes(self._row.source))
            write_tree(self._tree, self.path, self._given.get("order") == "backwards")
            self._date(self._tree.sizes())

    def _date(self, names: Mapping[str, object]) -> None:
        stamp = self._stamp()
        for name in ("", *names):
            os.utime(os.path.join(self.path, name), ns=stamp, follow_symlinks=False)

    def _changed(self) -> list[str]:
        from helpers.trees.copying import changes_in

        if os.path.isdir(self._row.source) or self._row.mode not in ("fresh", "alone"):
            return []  # only the rows of the probe `read-only` are worth a second walk
        return [name for name in changes_in(self.path, self._tree) if self._tree.file(name)]

    def modified(self) -> bool:
        return bool(self._changed())
