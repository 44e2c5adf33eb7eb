"""What the measure's first run on a tree built, kept so that its later runs need not build again.

A build is all that the run wrote, because a part of it could wrongly look up to date. No other tree gets it,
except for folders in which a tool tracks its own inputs, so that dependencies are built once.
"""

from __future__ import annotations

import os
import tempfile
import time
from typing import NamedTuple

from helpers.base.plan import Measured, Row
from helpers.base.run import Run
from helpers.runner.copies import slot_of
from helpers.trees.copying import Overlay, copy_entry, written_in
from helpers.trees.ignoring import lies_in
from helpers.trees.patches import Tree
from helpers.trees.products import looks_built
from helpers.trees.walking import remove

_MOST_KEPT = 8  # builds, besides the base's; the least recently used go first
# These files mark a folder in which a tool tracks its own inputs.
_SELF_TRACKING = ("CACHEDIR.TAG", ".rustc_info.json")
_CLEARLY_NEARER = 4  # times: how much nearer the first score a fresh build must be, to rule out noise


class Build(NamedTuple):
    overlay: Overlay
    date: int  # the time of the patched files, which must stay older than what was built from them
    cost: str = ""  # the score of the run that made it; empty until there is one
    folder: str = ""


class Builds:
    """The builds of one tree on one copy. A build may hold its own path, so copies cannot share one."""

    def __init__(self, run: Run, row: Row, tree: Tree) -> None:
        self._run, self._tree = run, tree
        self._home = f"builds/{os.path.basename(tree.root)}-{slot_of(row)}"
        self._name = f"{self._home}/{os.path.basename(row.source) if tree.patch else 'base'}.json"
        self._base = run.load(f"{self._home}/base.json")
        self._are_sound = run.load(f"{self._home}/sound")

    def fresh(self) -> Build:
        built = Build(*self._base).overlay if self._base and self._tree.patch else {}
        tracking = {os.path.dirname(name) for name in built if os.path.basename(name) in _SELF_TRACKING}
        shared = {name: place for name, place in built.items() if lies_in(name, tracking)}
        return Build(shared if self._are_sound is not False else {}, time.time_ns())

    def kept(self) -> Build:
        saved = self._run.load(self._name) if self._are_sound is not False else None
        if saved:
            os.utime(self._run.path(self._name))
        return Build(*saved) if saved and saved[0] else self.fresh()

    def keep(self, copy: str, tree: Tree, start: Build, result: Measured) -> None:
        """Save what the measure built on `copy`, which held `tree` and the build `start` before it ran."""
        is_pointless = self._tree.patch and self._base and not self._base[0]
        if result.status != "ok" or is_pointless or self._run.load(self._name):
            return
        written = written_in(copy, tree, start.overlay, start.date)
        build = Build({}, start.date, result.exact)
        os.makedirs(self._run.path(self._home), exist_ok=True)
        if any(status and looks_built(copy, name) for name, status in written.items()):
            folder = tempfile.mkdtemp(dir=self._run.path(self._home))
            for name, status in written.items():
                if status and os.access(os.path.join(copy, name), os.R_OK, follow_symlinks=False):
                    copy_entry(os.path.join(copy, name), os.path.join(folder, name), status)
            own = {name: folder if os.path.lexists(os.path.join(folder, name)) else "" for name in written}
            build = build._replace(overlay={**start.overlay, **own}, folder=folder)
        self._run.save(self._name, build)
        names = (name for name in os.listdir(self._run.path(self._home)) if name.endswith(".json"))
        others = [f"{self._home}/{name}" for name in names if name != "base.json"]
        for name in sorted(others, key=lambda name: -os.path.getmtime(self._run.path(name)))[_MOST_KEPT:]:
            remove(Build(*self._run.load(name)).folder)
            remove(self._run.path(name))

    def is_doubted(self, build: Build, result: Measured) -> bool:
        """Whether reusing a build changed the score for the first time.

        That happens where the measure scores the building itself, as a count of compiler warnings does.
        """
        differs = result.status != "unreached" and result.exact != build.cost
        return bool(build.cost) and self._are_sound is None and differs

    def settle(self, build: Build, reused: Measured, afresh: Measured) -> bool:
        """Decide whether builds are reused from here on.

        They are not if only a fresh one gives the first score.
        """
        sound = reused.status == "ok"
        if sound and afresh.status == "ok":
            first = float(build.cost)
            sound = abs(float(afresh.exact) - first) * _CLEARLY_NEARER > abs(float(reused.exact) - first)
        self._run.save(f"{self._home}/sound", sound)
        return sound
