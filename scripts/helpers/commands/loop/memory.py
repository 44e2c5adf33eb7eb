"""Decide when a loop may reuse the steady score of its last kept commit, and not measure it again."""

from __future__ import annotations

import hashlib
import os
from typing import Any, Dict, Iterable, Optional

from helpers.base.run import Run
from helpers.checks.change import remembered
from helpers.trees.products import looks_built

Memory = Optional[Dict[str, Any]]  # a `run`, the `ignored` files beside it, and its count of `uses`
# The base is measured again after this many uses. Otherwise, a score that moved for a cause outside the
# project would revert every change.
_MOST_USES = 10


def ignored_digest(root: str, names: Iterable[str]) -> str:
    """A digest of the ignored data and packages.

    Build products are left out, as each run makes them again.
    """
    paths = (name for name in sorted(names) if os.path.isfile(os.path.join(root, name)))
    stats = ((name, os.stat(os.path.join(root, name))) for name in paths if not looks_built(root, name))
    return hashlib.sha256(
        ascii([(name, one.st_size, one.st_mtime_ns) for name, one in stats]).encode()
    ).hexdigest()


def usable(memory: Memory, ignored: str) -> dict[str, Any] | None:
    return memory["run"] if memory and memory["ignored"] == ignored and memory["uses"] < _MOST_USES else None


def learnt(run: Run, side: str, ignored: str) -> Memory:
    """The memory of the side, `base` or `head`, that is now the last kept commit."""
    known = run.load(remembered.FILE, {}).get(side)
    return known and {"run": known, "ignored": ignored, "uses": 0}


def after_revert(run: Run, memory: Memory, ignored: str) -> Memory:
    """The memory after a revert, which makes too few runs to start one, and can only confirm or drop it."""
    fresh = learnt(run, "base", ignored)
    if not memory or not fresh or fresh["run"]["result"]["exact"] != memory["run"]["result"]["exact"]:
        return None
    return {**memory, "uses": memory["uses"] + 1} if run.request["remembered"] else fresh
