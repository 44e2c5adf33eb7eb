"""Which files a goal lets the optimiser change."""

from __future__ import annotations

import glob
import os
import re
from typing import Iterator, NamedTuple

from helpers.inputs.goal import labels
from helpers.inputs.goal.commands import SPAN
from helpers.inputs.goal.reader import Goal

_WORD = r"[^\s,;:()，、；：（）]+"
# What follows the first is excluded, and so is the name just before the second.
_EXCEPT = re.compile(
    r"\b(?:not|never|except|excluding|forbidden|nothing in)\b(?![./-]\w)|n't\b|禁止|不[可得要]|除", re.I
)
_FIXED = re.compile(
    r"\s*(?:\(|: )?(?:(?:must|may|should|is) not|can ?not|(?:is |are )?(?:read-only|fixed|frozen))\b"
)
_NOT_SOURCE = ("__pycache__", "node_modules")


class Editable(NamedTuple):
    files: list[str]  # absolute, with any links as the goal names them
    missing: list[str]  # names that look like paths, and match nothing


def editable_files(goal: Goal) -> Editable:
    allowed: dict[str, None] = {}
    barred = {os.path.realpath(goal.path)}
    missing = []
    for line in goal.editable:
        for name, excluded in _names(re.sub("^" + labels.BULLET, "", line), goal.folder):
            files = list(_matches(name, goal.folder))
            if excluded:
                barred.update(map(os.path.realpath, files))
            else:
                allowed.update(dict.fromkeys(files))
                if (
                    not files
                    and re.search(r"\w\.[A-Za-z]\w{0,5}$|\*\.|/$", name)
                    and name not in ("e.g", "i.e")
                ):
                    missing.append(name)
    distinct = {os.path.realpath(path): path for path in allowed}
    return Editable([path for real, path in distinct.items() if real not in barred], missing)


def _names(line: str, folder: str) -> Iterator[tuple[str, bool]]:
    """Each word or code span that might name files, and whether the line rules it out."""
    if "`" not in line:  # a name with spaces in it is marked off by commas
        parts = re.split(r"\s*[,;]\s*", line)
        line = ", ".join(
            f"`{part}`" if os.path.lexists(os.path.join(folder, part or "\t")) else part for part in parts
        )
    excluded = False
    for token in re.finditer(rf"{SPAN.pattern}|[;)；）]|{_WORD}", line):
        word = token.group()
        if token[2] or not _EXCEPT.search(word):
            name = (
                token[2].strip()
                if token[2]
                else re.sub(r"^\*\*(?=\w)|(?<=\w)\*\*$", "", word.rstrip(".。").strip("\"'"))
            )
            # In prose, "the tests" does not name the folder tests.
            if token[2] or re.search(r"[./*]", name):
                yield name, excluded or _FIXED.match(line, token.end()) is not None
            excluded = excluded and not word.endswith((";", ")", "；", "）", ".", "。"))
        else:
            excluded = True


def _matches(name: str, folder: str) -> Iterator[str]:
    path = os.path.join(folder, os.path.expanduser(name))
    if not name.strip("/"):
        return
    pattern = os.path.join(glob.escape(folder), name)
    for match in [path] if os.path.exists(path) else sorted(glob.glob(pattern, recursive=True)):
        if os.path.isfile(match):
            yield os.path.normpath(match)
        for parent, folders, files in os.walk(match):
            folders[:] = sorted(one for one in folders if _holds_source(os.path.join(parent, one)))
            inside = (
                os.path.normpath(os.path.join(parent, file)) for file in sorted(files) if file[0] != "."
            )
            yield from filter(os.path.isfile, inside)


def _holds_source(folder: str) -> bool:
    name = os.path.basename(folder)
    return (
        name[0] != "." and name not in _NOT_SOURCE and not os.path.exists(os.path.join(folder, "pyvenv.cfg"))
    )
