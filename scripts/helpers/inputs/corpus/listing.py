"""List a corpus folder, and match corpus_glob."""

from __future__ import annotations

import os
import re
from typing import Callable, Iterator

from helpers.base.errors import HarnessError

MAX_ENTRIES = 250_000
_SKIPPED_NAMES = {"node_modules", "__pycache__", "__MACOSX"}
_SKIPPED_MARKS = {"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"}


def is_skipped(name: str) -> bool:
    return name.startswith(".") or name in _SKIPPED_NAMES


def files_below(root: str, scratch: str, unreadable: list[str]) -> Iterator[tuple[str, int]]:
    """The relative path and size of each file, outside hidden folders, environments and caches."""
    seen = {os.path.realpath(scratch)}
    # A folder that a link also leads to is listed once, and under its real name if it has one here.
    pending = [""]
    linked: list[str] = []
    count = 0
    while pending or linked:
        prefix = (pending or linked).pop()
        real = os.path.realpath(os.path.join(root, prefix))
        if real in seen:
            continue
        seen.add(real)
        try:
            with os.scandir(real) as listing:
                entries = [entry for _, entry in zip(range(MAX_ENTRIES + 1), listing)]
        except OSError:
            unreadable.append(prefix or root)
            continue
        if prefix and any(entry.name in _SKIPPED_MARKS for entry in entries):
            continue
        count += len(entries)
        if count > MAX_ENTRIES:
            raise HarnessError(f"{root} holds over {MAX_ENTRIES:,} entries; point corpus_dir at a part of it")
        for entry in sorted(entries, key=lambda entry: entry.name):
            if is_skipped(entry.name):
                continue
            try:
                if entry.is_dir():
                    (linked if entry.is_symlink() else pending).append(f"{prefix}{entry.name}/")
                elif entry.is_file() and os.access(entry.path, os.R_OK):
                    yield prefix + entry.name, entry.stat().st_size
                else:
                    unreadable.append(prefix + entry.name)
            except OSError:
                unreadable.append(prefix + entry.name)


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
