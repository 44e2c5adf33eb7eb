"""List and copy the folders of a corpus, within limits on their size."""

from __future__ import annotations

import os
from typing import Iterator

from helpers.base.errors import HarnessError
from helpers.trees.walking import is_own, walk

MAX_ENTRIES = 250_000
MAX_FOLDER_ENTRIES = 20_000
MAX_FOLDER_BYTES = 200_000_000


def files_below(root: str, scratch: str, unreadable: list[str]) -> Iterator[tuple[str, int]]:
    """The relative path and size of each file, outside hidden folders, environments and caches."""
    scratch = os.path.realpath(scratch)
    entries = walk(
        root, lambda name, entry: entry.path != scratch and is_own(name, entry), "once", unreadable
    )
    for number, (name, entry) in enumerate(entries):
        if number == MAX_ENTRIES:
            raise HarnessError(f"{root} holds over {MAX_ENTRIES:,} entries; point corpus_dir at a part of it")
        readable = os.access(entry.path, os.R_OK)
        if readable and entry.is_file():
            yield name, entry.stat().st_size
        elif not os.path.isdir(entry.path):
            unreadable.append(name)


def folder_files(root: str) -> dict[str, os.stat_result]:
    """Every file of a folder artifact but git's own. Links are followed, so that a copy holds none."""
    found, total = {}, 0
    for number, (name, entry) in enumerate(walk(root, lambda _, entry: entry.name != ".git", "follow")):
        if os.path.isfile(entry.path):
            found[name] = entry.stat()
            total += entry.stat().st_size
        if number == MAX_FOLDER_ENTRIES or total > MAX_FOLDER_BYTES:
            raise HarnessError(
                f"{root} is over the limit of {MAX_FOLDER_ENTRIES:,} entries or {MAX_FOLDER_BYTES // 10**6} "
                "MB for one folder, which is copied for every call; use a smaller part of it"
            )
    return dict(sorted(found.items()))


def copy_folder(root: str, place: str) -> dict[str, os.stat_result]:
    from helpers.trees.copying import copy_entry

    files = folder_files(root)
    os.makedirs(place)
    for name, status in files.items():
        copy_entry(os.path.join(root, name), os.path.join(place, name), status)
    return files
