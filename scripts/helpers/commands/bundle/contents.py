"""What an installed copy and an archive hold: the skill, without its tests and its CI."""

from __future__ import annotations

import os

from helpers.base.run import SKILL
from helpers.inputs.corpus.listing import folder_files
from helpers.trees.patches import File, read_file

NAME = "metric-validation-harness"
_TOP = ("README.md", "SKILL.md", "config.json", "Makefile", "references", "scripts")


def contents() -> dict[str, File]:
    names = []
    for top in _TOP:
        path = os.path.join(SKILL, top)
        names += [f"{top}/{inner}" for inner in folder_files(path)] if os.path.isdir(path) else [top]
    paths = {
        name: os.path.realpath(os.path.join(SKILL, name)) for name in sorted(names) if not _is_litter(name)
    }
    return {name: file for name, path in paths.items() for file in [read_file(path)] if file}


def _is_litter(name: str) -> bool:
    return any(part.startswith(".") or part.endswith(("~", "__pycache__")) for part in name.split("/"))


def chosen_folder(variable: str, default: str) -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get(variable) or default))
