"""List a corpus folder, and match corpus_glob."""

from __future__ import annotations

import os
import re
from typing import Callable, Iterator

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


def matcher(globs: str) -> Callable[[str], bool]:
    """For patterns with commas between them. One without a slash is matched against the file's name.

    `*` and `?` stay within a name, `**/` is any depth, and `{a,b}` and `[ab]` are choices.
    """
    patterns = [_translated(glob.strip()) for glob in re.findall(r"(?:\{[^{}]*\}|[^,])+", globs)]
    try:
        compiled = re.compile("|".join(patterns), re.DOTALL)
    except re.error as error:
        raise HarnessError(
            f"corpus_glob {globs!r} is not a pattern ({error.msg}); try '*.ts,*.tsx'"
        ) from None
    return lambda path: compiled.fullmatch(path) is not None


def _translated(glob: str) -> str:
    fixed = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}

    def pattern(text: str) -> str:
        return "".join(map(piece, re.findall(r"(?s)\*\*/|\*\*|\{[^{}]*\}|\[[^][]+\]|.", text)))

    def piece(text: str) -> str:
        if len(text) > 1 and text[0] == "{":
            return "(?:" + "|".join(map(pattern, text[1:-1].split(","))) + ")"
        if len(text) > 1 and text[0] == "[":
            return re.sub(r"^\[!", "[^", text.replace("\\", "\\\\"))
        return fixed.get(text) or re.escape(text)

    return pattern(re.sub(r"^\./", "", glob) if "/" in glob else "**/" + glob)
