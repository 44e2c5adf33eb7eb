"""Files that change beside the work and are no part of it: a loop's own records, and what commands leave.

Both sides get the base's version of these, so an edit to one is free and can win nothing.
"""

from __future__ import annotations

import json
import os
import re
from typing import Sequence

from helpers.inputs.goal.logs import is_log
from helpers.inputs.project.snapshot import Project
from helpers.trees.patches import File, Patch, Tree
from helpers.trees.walking import CACHES

_LITTER = re.compile(
    rf"(?:^|/)(?:{'|'.join(map(re.escape, CACHES))})/|(?:^|/)(?:\.coverage|\.DS_Store)$|\.py[co]$"
)
_OTHER_RECORDS = ("progress.png", ".autoresearch.lock")
# A change to these settings of a loop is ignored, unless it moves the folder where the commands run.
LOOP_SETTINGS = (".auto/config.json", "autoresearch.config.json")
_AMBIGUOUS_LOG = (
    "results.tsv"  # any program may write this; it is a loop's log if it has a column of statuses
)


def _working_folder(project: Project, file: File | None) -> str:
    """Where a loop with these settings runs the commands, or "" if they cannot be read."""
    home = os.path.join(project.redirection.original, project.folder)
    try:
        named = json.loads(file.data).get("workingDir") if file else None
        return os.path.normpath(os.path.join(home, named or "."))
    except (ValueError, AttributeError, TypeError):
        return ""


def moves_the_loop(project: Project, name: str, old: File | None, new: File | None) -> bool:
    is_settings = os.path.relpath(name, project.folder) in LOOP_SETTINGS
    return is_settings and _working_folder(project, old) != _working_folder(project, new)


def is_litter(name: str) -> bool:
    return _LITTER.search(name) is not None


def has_records_name(name: str, folder: str, editable: Sequence[str]) -> bool:
    """Whether a file is named like a loop's record, and is not editable. `folder` is the goal's."""
    own = os.path.relpath(name, folder)
    is_known = is_log(own) or is_log(name) or own in _OTHER_RECORDS
    return is_known and own not in re.split(r"[\s,`]", " ".join(editable))


def without_records(project: Project, patch: Patch) -> Patch:
    base = Tree(project.snapshot)

    def is_record(name: str) -> bool:
        own = os.path.relpath(name, project.folder)
        if own in LOOP_SETTINGS:
            return not moves_the_loop(project, name, base.file(name), patch[name])
        if not has_records_name(name, project.folder, project.goal.editable):
            return False
        old = base.read(name) if os.path.basename(name) == _AMBIGUOUS_LOG else b""
        header = re.search(rb"(?m)^[^#\s].*", old)
        return not header or re.search(rb"(?i)\b(?:status|decision)\b", header[0]) is not None

    return {name: file for name, file in patch.items() if not is_litter(name) and not is_record(name)}
