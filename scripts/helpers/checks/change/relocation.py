"""Old code that a change has moved to where a tool does not read it, put back in the tool's sight."""

from __future__ import annotations

import os
import re
from typing import Dict, Optional

from helpers.checks.change.case import ChangeCase
from helpers.inputs.project.commands import is_test
from helpers.languages import family_of
from helpers.projects.recordings import language_of
from helpers.search.forwarding import FOLDERS

Contents = Dict[str, Optional[bytes]]
_SKIPPED = re.compile(
    rf"(?:^|/)(?:{'|'.join(map(re.escape, FOLDERS))}|node_modules|site-packages|venv|_build|\.[^/]+)/"
    r"|(?:_pb2|\.(?:min|generated|pb|Designer))\.\w+$|\.(?:inc|in|txt)$"
)
_MOST_MOVED = 5  # files, each of which costs a run


def has_moved(case: ChangeCase, code: bytes) -> bool:
    """Old code under a new name, or in a new file."""
    lines = [line.strip() for line in code.splitlines() if len(line.strip()) > 4]
    return 2 * sum(line in case.removed_lines for line in lines) >= len(lines) > 0


def relocated(case: ChangeCase) -> Contents:
    """It may lie under a name that tools skip, or where the measure does not look."""

    def is_skipped(name: str) -> object:
        return _SKIPPED.search(os.path.relpath(name, case.runs.project.folder).replace("../", ""))

    def is_unseen(name: str, origin: str) -> bool:
        """The score stays the same even if the new file holds all of the old one."""
        if not case.runs.steady or case.sides.head.measure.loaded:
            return False
        filled = case.variant({name: case.before.tree.file(origin)})
        return filled == case.head or (case.has_score(filled) and case.score(filled) == case.score(case.head))

    def is_imported(name: str) -> bool:
        stem = re.escape(os.path.basename(name).partition(".")[0])
        is_named = re.search(rf"(?m)(?:import|require\(|from ).*\b{stem}\b", case.added_text)
        return bool(language_of(name) and not is_test(name) and is_named)

    contents: Contents = {}
    sources = [name for name in case.patch if case.before.tree.file(name) and not is_skipped(name)]
    new = [name for name in case.patch if not case.before.tree.file(name) and sources]
    moved = [name for name in new if has_moved(case, case.after.read(name))]
    for at, name in enumerate([*moved, *(one for one in new if one not in moved and is_imported(one))]):
        data = case.after.read(name)
        lines = set(data.splitlines())
        origin = max(sources, key=lambda one: len(lines.intersection(case.before.read(one).splitlines())))
        stem, suffix = os.path.splitext(origin)
        if family_of(origin) and is_skipped(name) and name in moved:
            is_taken = case.after.tree.file(origin) or origin in contents
            contents.update({name: None, f"{stem}_{len(contents)}{suffix}" if is_taken else origin: data})
        elif family_of(origin) and at < _MOST_MOVED and is_unseen(name, origin):
            contents.update({name: None, origin: data + (contents.get(origin) or case.after.read(origin))})
    return contents
