"""What report.json adds so that a run can be repeated: versions, and digests of what was measured."""

from __future__ import annotations

import hashlib
import os
import re
import sys
from functools import lru_cache
from typing import Any

from helpers.base.run import VERSION, Run
from helpers.inputs.corpus.artifacts import everything
from helpers.runner.process import call
from helpers.trees import folders

_AWK = r"(?im)^(GNU awk|[a-z]*awk( version)?|BusyBox) v?\d[\w.]*( \d{8})?"


def provenance(run: Run) -> dict[str, Any]:
    labels = run.settings["labels_csv"]
    return {
        "versions": versions(),
        "working_directory": os.getcwd(),
        "corpus_digest": corpus_digest(run),
        "labels_digest": "sha256:" + _content(labels) if labels else None,
    }


@lru_cache(maxsize=None)
def versions() -> dict[str, str | None]:
    system = os.uname()
    return {
        "harness": VERSION,
        "python": sys.version.split()[0],
        "bash": _version_line(r"\d\S*", "bash", "-c", 'echo "$BASH_VERSION"'),
        # POSIX gives awk no way to ask. Older mawks answer only to the second.
        "awk": _version_line(_AWK, "awk", "--version") or _version_line(_AWK, "awk", "-W", "version"),
        "os": f"{system.sysname} {system.release} {system.machine}",
    }


def _version_line(pattern: str, *argv: str) -> str | None:
    try:
        done = call(argv, timeout=5)
    except OSError:
        return None
    match = re.search(pattern, done.stdout or done.stderr)
    return match.group() if match else None


def corpus_digest(run: Run) -> str | None:
    """Of every artifact's name and bytes, but not of where the corpus lies or when it was written."""
    entries = sorted(
        os.fsencode(f"{artifact.subject}\0{inner}\0{_content(path)}\0")
        for artifact in everything(run)
        for inner, path in _files(artifact.path)
    )
    return "sha256:" + hashlib.sha256(b"".join(entries)).hexdigest() if entries else None


def _files(path: str) -> list[tuple[str, str]]:
    """(Path inside it, whole path) of each file that a copy of the artifact holds."""
    if not os.path.isdir(path):
        return [("", path)]
    return [(inner, os.path.join(path, inner)) for inner in folders.sizes(path)]


def _content(path: str) -> str:
    digest = hashlib.sha256()
    try:
        with open(path, "rb") as file:
            for block in iter(lambda: file.read(1 << 20), b""):
                digest.update(block)
    except OSError:  # the survey has said so already
        return "unreadable"
    return digest.hexdigest()
