"""Write the snapshot's files and labels.csv into a new or empty folder, or else leave it as it was."""

from __future__ import annotations

import csv
import os
import shutil
from typing import Mapping

from helpers.base.errors import HarnessError
from helpers.trees.git import Repository

LABELS = "labels.csv"


def check_output(repository: Repository, folder: str) -> None:
    if os.path.lexists(folder) and (not os.path.isdir(folder) or os.listdir(folder)):
        raise HarnessError(f"--output {folder} exists and is not an empty folder; name a new one")
    if os.path.join(os.path.realpath(folder), "").startswith(os.path.realpath(repository.git_dir) + "/"):
        raise HarnessError(f"--output {folder} is inside git's own folder; name one outside it")


def export(
    repository: Repository, folder: str, blobs: Mapping[str, str], fixes: Mapping[str, list[str]]
) -> list[str]:
    """Returns the paths that were written."""
    existed = os.path.isdir(folder)
    os.makedirs(folder, exist_ok=True)
    try:
        with open(os.path.join(folder, LABELS), "x", encoding="utf-8", newline="") as labels:
            contents = repository.contents([blobs[path] for path in fixes])
            written = [path for path, data in zip(fixes, contents) if _write(folder, path, data)]
            if not written:
                raise HarnessError("none of the snapshot's files could be exported; use a full clone")
            writer = csv.writer(labels, lineterminator="\n")
            writer.writerow(["path", "outcome", "fixes", "first_fix"])
            for path in written:
                # A spreadsheet would run a cell that starts with = or @, and readers trim spaces.
                cell = path if path[0].isalnum() or path[0] == "_" else "./" + path
                writer.writerow([cell, int(bool(fixes[path])), len(fixes[path]), "".join(fixes[path][:1])])
    except BaseException:
        for name in {LABELS, *(path.partition("/")[0] for path in fixes)}.intersection(os.listdir(folder)):
            own = os.path.join(folder, name)
            (shutil.rmtree if os.path.isdir(own) else os.unlink)(own)
        if not existed:
            os.rmdir(folder)
        raise
    return written


def _write(folder: str, path: str, data: bytes | None) -> bool:
    if data is None or not path.isprintable():
        return False
    try:
        os.makedirs(os.path.dirname(os.path.join(folder, path)), exist_ok=True)
        with open(os.path.join(folder, path), "xb") as file:
            file.write(data)
    except (FileExistsError, NotADirectoryError):  # names that differ only in case, or labels.csv itself
        return False
    return True
