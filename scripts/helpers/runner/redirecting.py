"""The environment of a command on a project's copy: neither git nor an import leads back to the original."""

from __future__ import annotations

import os
import shutil
from typing import Mapping

from helpers.trees.git import GIT_PLACES


def redirected(env: Mapping[str, str], original: str, copy: str, scratch: str, site: str) -> dict[str, str]:
    """`site` is a folder of this copy's own, which gets import_redirect.py as its sitecustomize.py."""
    if not os.path.isdir(site):
        os.makedirs(site)
        hook = os.path.join(os.path.dirname(__file__), "import_redirect.py")
        shutil.copyfile(hook, os.path.join(site, "sitecustomize.py"))
    return {
        **{name: value for name, value in env.items() if name not in GIT_PLACES},
        "PYTHONPATH": os.pathsep.join(filter(None, (site, env.get("PYTHONPATH")))),
        "HARNESS_ORIGINAL": original,
        "HARNESS_COPY": copy,
        "HARNESS_SCRATCH": scratch,
    }
