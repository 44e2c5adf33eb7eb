"""Installs, as by `pip install -e`, that make Python import the original where the runner cannot stop it."""

from __future__ import annotations

import glob
import os
import re
import shutil

from helpers.base.errors import HarnessError
from helpers.base.textfiles import read_bytes
from helpers.inputs.project.snapshot import Project

# Python's -I and -E, and `env -i`, all drop the PYTHONPATH through which the runner redirects imports.
_ISOLATED = re.compile(r"python[\d.]*(?: +-\w+)* +-[A-Za-z]*[IE]|\benv +(?:-i\b|-u *PYTHONPATH)")


def _commands(project: Project) -> str:
    return "\n".join((project.scorer, project.goal.guard, project.goal.holdout))


def install_of(project: Project) -> str:
    """A file that leads to the project, in the site folder of a Python that its commands may use."""
    words = {"python3", "python", *re.findall(r"[^\s'\"=;&|()]+", _commands(project))}
    programs = filter(None, (shutil.which(os.path.expanduser(word)) for word in sorted(words)))
    prefixes = {os.path.dirname(os.path.dirname(os.path.abspath(path))) for path in programs}
    outside = [
        one
        for one in (*prefixes, os.path.expanduser("~/.local"))
        if not one.startswith(project.redirection.original + "/")
    ]
    for prefix in sorted(outside):
        for pattern in ("*.pth", "__editable__*.py"):
            for path in glob.glob(os.path.join(glob.escape(prefix), "lib", "python*", "*-packages", pattern)):
                if os.access(path, os.R_OK) and project.redirection.is_named_in(read_bytes(path)):
                    return path
    return ""


def refusal(install: str, evidence: str) -> HarnessError:
    return HarnessError(
        f"{install} makes Python import the project itself, and {evidence}, so the original would be "
        "measured, not the copy; let the command keep PYTHONPATH, with no -I or -E, or uninstall the "
        "project and give the command PYTHONPATH=src"
    )


def refuse_isolated_install(project: Project) -> None:
    isolated = _ISOLATED.search(_commands(project))
    install = install_of(project) if isolated else ""
    if isolated and install:
        raise refusal(install, f"`{isolated[0]}` keeps that from being redirected")
