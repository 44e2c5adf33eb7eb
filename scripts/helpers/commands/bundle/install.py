"""Copy the skill into a skills folder, and take it out again. Neither loses an edit of the user's."""

from __future__ import annotations

import os

from helpers.base.errors import HarnessError, clipped
from helpers.base.run import VERSION
from helpers.commands.bundle.contents import NAME, chosen_folder, contents
from helpers.trees.owned import OwnedFiles

_CONFIG = "config.json"


def _target() -> str:
    return os.path.join(chosen_folder("SKILLS_DIR", "~/.claude/skills"), NAME)


def install() -> list[str]:
    target, files = _target(), contents()
    owned = OwnedFiles(target, NAME)
    edited = owned.edited()
    lost = [name for name in edited if name != _CONFIG]
    if lost:
        raise HarnessError(
            f"these files in {target} were edited, and an upgrade would lose that: "
            f"{clipped(', '.join(lost), 400)}; move or delete them, then install again"
        )
    kept = [_CONFIG] if _CONFIG in edited or owned.obstacle([_CONFIG]) else []
    owned.replace({name: file for name, file in files.items() if name not in kept}, spare=kept)
    return [f"installed {NAME} {VERSION} in {target}", *(f"kept your {name}" for name in kept)]


def uninstall() -> list[str]:
    target = _target()
    owned = OwnedFiles(target, NAME)
    if not owned.digests:
        found = "was not put there by install" if os.path.lexists(target) else "does not exist"
        return [f"nothing to remove: {target} {found}"]
    owned.replace({}, spare=owned.edited())
    left = sorted(os.listdir(target)) if os.path.isdir(target) else []
    kept = [f"kept what you edited or added there, in: {', '.join(left)}"] if left else []
    return [f"removed {NAME} from {target}", *kept]
