"""What git ignores: by the rules that a folder has now, or by another folder's."""

from __future__ import annotations

import os
import shutil
from typing import Container, Iterable

from helpers.base.errors import HarnessError
from helpers.trees.git import Repository

_IGNORED = ("ls-files", "--others", "--ignored", "--exclude-standard", "--directory")


def lies_in(name: str, places: Container[str]) -> bool:
    """Whether this name, or that of a folder above it, is among the places."""
    while name and name not in places:
        name = name.rpartition("/")[0]
    return bool(name)


def stand_in(folder: str, scratch: str) -> Repository:
    """An empty repository for a folder that has none, so that git can be asked about its ignore rules."""
    empty = os.path.join(scratch, "empty.git")
    for inner in ("objects", "refs"):
        os.makedirs(os.path.join(empty, inner), exist_ok=True)
    with open(os.path.join(empty, "HEAD"), "w") as head:
        head.write("ref: refs/heads/main\n")
    return Repository(folder, os.path.abspath(empty))


def ignored_in(root: str, scratch: str) -> set[str]:
    """The files and whole folders that git ignores, in submodules too. Without git, there are none."""
    if not shutil.which("git"):
        return set()
    try:
        repository = Repository(root)
        listed = repository.names(*_IGNORED)
    except HarnessError:
        listed = ["./"]
    if "./" in listed:  # there is no repository, or it ignores the whole project
        repository = stand_in(root, scratch)
        listed = repository.names(*_IGNORED)
    staged = (line.partition("\t") for line in repository.names("ls-files", "--stage"))
    inner = [name for facts, _, name in staged if facts.startswith("160000")]
    untracked = repository.names("ls-files", "--others", "--exclude-standard")
    inner += [name[:-1] for name in untracked if name.endswith("/")]
    for folder in (name for name in inner if os.path.exists(os.path.join(root, name, ".git"))):
        listed += [f"{folder}/{name}" for name in ignored_in(os.path.join(root, folder), scratch)]
    return {name.rstrip("/") for name in listed}


def rules_for(repository: Repository, names: Iterable[str]) -> dict[str, str]:
    """Map each ignored name to the file that holds its rule. The names need not exist."""
    asked = ["./" + name for name in names]
    fields = repository.names("check-ignore", "--no-index", "--verbose", "--stdin", fed=asked, codes=(0, 1))
    matches = zip(fields[::4], fields[2::4], fields[3::4])
    return {name[2:]: source for source, pattern, name in matches if not pattern.startswith("!")}
