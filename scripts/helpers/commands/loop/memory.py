"""When a loop may go by the steady score that it has measured of its last kept commit."""

from __future__ import annotations

import hashlib
import os
from typing import Any, Dict, Iterable, Optional

from helpers.base.run import Run
from helpers.checks.change import remembered
from helpers.trees.products import looks_built

Memory = Optional[Dict[str, Any]]  # a `run`, the `ignored` files beside it, and its count of `uses`
# A score can move for a cause that is outside the project, and would then revert every change.
_MOST_USES = 10


def ignored_digest(root: str, names: Iterable[str]) -> str:
    """Of data and installed packages. What a build makes again cannot move the score."""
    paths = (name for name in sorted(names) if os.path.isfile(os.path.join(root, name)))
    stats = ((name, os.stat(os.path.join(root, name))) for name in paths if not looks_built(root, name))
    return hashlib.sha256(
        ascii([(name, one.st_size, one.st_mtime_ns) for name, one in stats]).encode()
    ).hexdigest()


def usable(memory: Memory, ignored: str) -> dict[str, Any] | None:
    return memory["run"] if memory and memory["ignored"] == ignored and memory["uses"] < _MOST_USES else None


def learnt(run: Run, side: str, ignored: str) -> Memory:
    """Of the side that is now the last kept commit."""
    known = run.load(remembered.FILE, {}).get(side)
    return known and {"run": known, "ignored": ignored, "uses": 0}


def after_revert(run: Run, memory: Memory, ignored: str) -> Memory:
    """A revert makes too few runs to show that a score is steady, so it can only bear one out."""
    fresh = learnt(run, "base", ignored)
    if not memory or not fresh or fresh["run"]["result"]["exact"] != memory["run"]["result"]["exact"]:
        return None
    return {**memory, "uses": memory["uses"] + 1} if run.request["remembered"] else fresh
