"""What report.json adds so that a run can be repeated: versions, and digests of what was measured."""

from __future__ import annotations

import hashlib
import os
import re
import sys
from typing import Any

from helpers.base.run import VERSION, Run
from helpers.base.textfiles import read_bytes
from helpers.inputs.corpus.artifacts import Artifact, everything, sample
from helpers.inputs.corpus.listing import folder_files
from helpers.trees.patches import decode, digest_of

_AWK = rb"(?im)^(GNU awk|[a-z]*awk( version)?|BusyBox) v?\d[\w.]*( \d{8})?"


def provenance(run: Run) -> dict[str, Any]:
    labels = run.settings["labels_csv"]
    return {
        "versions": versions(run),
        "working_directory": os.getcwd(),
        "corpus_digest": corpus_digest(run),
        "labels_digest": "sha256:" + _content(labels) if labels else None,
    }


def versions(run: Run) -> dict[str, str | None]:
    """The tools' versions. lib/run.sh has recorded those of bash and awk."""
    system = os.uname()
    awk = (
        re.search(_AWK, read_bytes(run.path("awk-version")))
        if os.path.exists(run.path("awk-version"))
        else None
    )
    return {
        "harness": VERSION,
        "python": sys.version.split()[0],
        "bash": run.invocation.bash_version or None,
        "awk": awk.group().decode() if awk else None,
        "os": f"{system.sysname} {system.release} {system.machine}",
    }


def corpus_digest(run: Run) -> str | None:
    """A digest of every artifact's name and bytes. The corpus's place and dates do not count."""
    entries = sorted(
        os.fsencode(f"{artifact.subject}\0{inner}\0{_content(path)}\0")
        for artifact in everything(run)
        for inner, path in _files(run, artifact)
    )
    return "sha256:" + hashlib.sha256(b"".join(entries)).hexdigest() if entries else None


def _files(run: Run, artifact: Artifact) -> list[tuple[str, str]]:
    """(Path inside it, whole path) of each file that a copy of the artifact holds."""
    path = artifact.path
    if run.settings["corpus_unit"] == "project":
        tree = decode(read_bytes(sample(run)[0].copy))
        return [
            (name, os.path.join(tree.root, name)) for name in tree.sizes() if ".git" not in name.split("/")
        ]
    if not os.path.isdir(path):
        return [("", path)]
    return [(inner, os.path.join(path, inner)) for inner in folder_files(path)]


def _content(path: str) -> str:
    try:
        return digest_of(path, hashlib.sha256())
    except OSError:  # the survey has said so already
        return "unreadable"
