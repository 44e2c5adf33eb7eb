"""The difference between a git revision and another, or the working tree, as patches. Nothing is written."""

from __future__ import annotations

import hashlib
import os
import re
from typing import Mapping

from helpers.base.errors import HarnessError
from helpers.trees.git import Repository
from helpers.trees.patches import File, Patch, read_file
from helpers.trees.walking import walk

_LINK, _EXECUTABLE, _SUBMODULE = "120000", "100755", "160000"
_UNDER_WAY = {
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
}


def _names(repository: Repository, *arguments: str) -> list[str]:
    return repository.text(*arguments, "-z").split("\0")[:-1]


def entries(repository: Repository, commit: str) -> dict[str, tuple[str, str]]:
    """The mode and blob of each file and link. `repository` is opened at its top."""
    lines = (line.partition("\t") for line in _names(repository, "ls-tree", "-r", commit))
    return {name: (facts[:6], facts.split()[2]) for facts, _, name in lines if facts[:6] != _SUBMODULE}


def _as_stored(repository: Repository, names: list[str]) -> dict[str, str]:
    """The blobs that git would make of these files, as it may convert line ends or run a filter."""
    batches = (names[at : at + 200] for at in range(0, len(names), 200))
    return dict(
        zip(names, (blob for some in batches for blob in repository.text("hash-object", "--", *some).split()))
    )


def _files(repository: Repository, wanted: Mapping[str, tuple[str, str]]) -> Patch:
    """With CRLF where git has given the working file that, so that both sides have the same line ends."""
    working = ((name, read_file(os.path.join(repository.folder, name))) for name in wanted)
    crlf = {name: file.data for name, file in working if file and not file.link and b"\r\n" in file.data}
    stored = _as_stored(repository, list(crlf))
    files: Patch = {}
    for (name, (mode, blob)), data in zip(
        wanted.items(), repository.contents([blob for _, blob in wanted.values()])
    ):
        if data is None:
            raise HarnessError(
                f"this partial clone lacks an old version of {name}; fetch it, or use a full clone"
            )
        if name in crlf and stored[name] == _blob(crlf[name].replace(b"\r\n", b"\n"), len(blob)):
            data = re.sub(rb"\r?\n", b"\r\n", data)
        files[name] = File(data, mode == _EXECUTABLE, mode == _LINK)
    return files


def between(repository: Repository, older: str, newer: str) -> Patch:
    before, after = entries(repository, older), entries(repository, newer)
    changed = {name: entry for name, entry in after.items() if before.get(name) != entry}
    return {**dict.fromkeys(sorted(before.keys() - after.keys())), **_files(repository, changed)}


def refuse_unfinished(repository: Repository) -> None:
    under_way = [
        verb for name, verb in _UNDER_WAY.items() if os.path.exists(os.path.join(repository.git_dir, name))
    ]
    if under_way or _names(repository, "ls-files", "--unmerged"):
        verb = (under_way or ["merge"])[0]
        raise HarnessError(
            f"a {verb} is in progress in {repository.folder}; finish it, or run `git {verb} --abort`"
        )


def back_to(repository: Repository, commit: str, untracked: bool) -> Patch:
    """The patch that makes the commit of the working tree. Ignored files stay, and untracked ones may.

    Every file is read, as the index can be told to overlook a change.
    """
    top, stored = repository.folder, entries(repository, commit)
    indexed = {line[2:]: line[0] for line in _names(repository, "ls-files", "-t")}
    present = set(indexed)
    for name in _names(repository, "ls-files", "--others", "--exclude-standard") if untracked else ():
        inner = (
            walk(os.path.join(top, name), lambda _, entry: entry.name != ".git") if name.endswith("/") else ()
        )
        present.update([name, *(name + one for one, _ in inner)])
    modes = "false" not in repository.text("config", "--type=bool", "--default=true", "core.fileMode")
    differing, doubtful = {}, []
    for name, (mode, blob) in stored.items():
        file = read_file(os.path.join(top, name))
        if file is None and indexed.get(name) == "S":  # left out of a sparse checkout
            continue
        if not file or file.link != (mode == _LINK) or (modes and file.executable != (mode == _EXECUTABLE)):
            differing[name] = mode, blob
        elif _blob(file.data, len(blob)) != blob:
            differing[name] = mode, blob
            doubtful += [] if file.link else [name]
    for name, blob in _as_stored(repository, doubtful).items():
        if blob == stored[name][1]:
            del differing[name]
    added = (name for name in sorted(present - stored.keys()) if read_file(os.path.join(top, name)))
    return {**dict.fromkeys(added), **_files(repository, differing)}


def _blob(data: bytes, digits: int) -> str:
    return hashlib.new("sha1" if digits == 40 else "sha256", b"blob %d\0%s" % (len(data), data)).hexdigest()
