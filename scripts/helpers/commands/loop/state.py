"""What a loop has pinned and decided. It is one file in git's own folder, which is replaced whole."""

from __future__ import annotations

import fcntl
import json
import os
import time
from typing import Any, Mapping, NamedTuple

from helpers.base.errors import HarnessError
from helpers.base.run import Run
from helpers.base.textfiles import read_bytes
from helpers.commands.loop.memory import Memory
from helpers.inputs.settings.resolve import record
from helpers.inputs.settings.table import settings_of
from helpers.trees.git import Repository
from helpers.trees.owned import write_whole
from helpers.trees.patches import File
from helpers.trees.snapshots import repository_above

_FILE = "loop.json"
LOCK_DESCRIPTOR = 7  # loop.sh opens it
_LOCK_WAIT = 3  # seconds, for git to finish what a step that was killed had asked of it


class Step(NamedTuple):
    status: str  # baseline, keep or discard
    commit: str
    score: str  # empty if the change was not measured
    description: str = ""
    reason: str = ""
    unit: str = ""  # the score's, if it is a time or a size


class PinnedGoal(NamedTuple):
    """Paths start at the top of the repository."""

    home: str  # the folder that check-change.sh runs in
    folder: str  # the one that the goal's commands run in
    files: list[str]
    editable: list[str]
    direction: str
    fields: dict[str, str]  # all that decides whether a change is kept


class Stretch(NamedTuple):
    """The steps from one start to the next."""

    branch: str  # empty if HEAD is detached
    request: dict[str, Any]  # the settings
    goal: PinnedGoal
    ignored_at_start: str  # the goal's ignored files, as an encoded tree
    ignored: str  # the same at the last kept commit
    steps: list[Step]  # the first is the baseline
    memory: Memory  # of the last kept commit's score

    @property
    def kept(self) -> Step:
        return [step for step in self.steps if step.status != "discard"][-1]

    def with_step(self, step: Step, memory: Memory) -> Stretch:
        return self._replace(steps=[*self.steps, step], memory=memory)


class Loop:
    """Each worktree of a repository has its own."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.folder = os.path.join(Repository(root).git_dir, "metric-harness")
        path = os.path.join(self.folder, _FILE)
        try:
            saved = json.loads(read_bytes(path)) if os.path.exists(path) else []
            self.stretches = [
                one._replace(goal=PinnedGoal(*one.goal), steps=[Step(*step) for step in one.steps])
                for one in map(Stretch._make, saved)
            ]
        except (ValueError, TypeError):
            raise HarnessError(f"{path} is damaged; remove it, and run `loop.sh start` again") from None

    @property
    def stretch(self) -> Stretch:
        return self.stretches[-1]

    def save(self, stretches: list[Stretch]) -> None:
        write_whole(self.folder, {_FILE: File(json.dumps(stretches).encode())})
        self.stretches = stretches

    def tell_bash(self, run: Run, home: str) -> None:
        """Tell loop.sh which folder to run check-change.sh in, and which file is the lock."""
        home = os.path.normpath(os.path.join(self.root, home))
        if not os.path.isdir(home):
            raise HarnessError(f"the goal's folder {home} is gone; restore it")
        os.makedirs(self.folder, exist_ok=True)
        with open(run.path("place"), "wb") as place:
            place.write(os.fsencode(f"{home}\0{self.folder}/lock\0"))


def started_loop(folder: str = ".") -> Loop:
    folder = os.path.realpath(folder)
    root = folder if os.path.exists(os.path.join(folder, ".git")) else repository_above(folder)
    loop = Loop(root) if root else None
    if not loop or not loop.stretches:
        raise HarnessError(f"no loop has been started in {root or folder}; run `loop.sh start` there")
    return loop


def request_run(run: Run, request: Mapping[str, Any], settings: Mapping[str, Any], **fields: Any) -> None:
    """Give the run its settings. No variable and no config file is read."""
    defaults = {key: setting.default for key, setting in settings_of("change").items()}
    every = {**defaults, **request["settings"], **settings}
    fixed = {"checks": ["change"], "config": os.devnull, "notes": [], "started": time.time()}
    run.request = {**request, **fixed, "settings": every, "hides_holdout": True, **fields}
    record(run, run.request)


def take_lock(_run: Run) -> None:
    """Only one start or step may run at a time."""
    deadline = time.monotonic() + _LOCK_WAIT
    while time.monotonic() < deadline:
        try:
            fcntl.flock(LOCK_DESCRIPTOR, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return
        except BlockingIOError:
            time.sleep(0.05)
    raise HarnessError("another start or step of this loop is running; wait for its answer")
