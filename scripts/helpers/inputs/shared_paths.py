"""The setting shared_paths: what the user vouches is only read, and what is therefore not copied."""

from __future__ import annotations

import os

from helpers.base.errors import HarnessError
from helpers.base.run import Run
from helpers.trees.walking import is_within


def shared_paths(run: Run, root: str) -> list[str]:
    """The real paths. Like other paths, those in a config file start from its folder."""
    config = run.request["config"]
    home = os.path.dirname(config) if run.request["sources"].get("shared_paths") == config else ""
    paths = [os.path.join(home, os.path.expanduser(name)) for name in run.settings["shared_paths"]]
    for path in paths:
        if not os.path.exists(path):
            raise HarnessError(f"{run.named('shared_paths')}: there is no {path}; correct the name")
        if is_within(root, os.path.realpath(path)):
            raise HarnessError(
                f"{run.named('shared_paths')}: {path} holds the project, which must be copied to be "
                "edited; name only the folders that are read"
            )
    return [os.path.realpath(path) for path in paths]
