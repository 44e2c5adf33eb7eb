"""One start or step at a time."""

from __future__ import annotations

import fcntl
import time

from helpers.base.errors import HarnessError
from helpers.base.run import Run

DESCRIPTOR = 7  # loop.sh opens it
_PATIENCE = 3  # seconds, for git to finish what a step that was killed had asked of it


def take(_run: Run) -> None:
    deadline = time.monotonic() + _PATIENCE
    while time.monotonic() < deadline:
        try:
            fcntl.flock(DESCRIPTOR, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return
        except BlockingIOError:
            time.sleep(0.05)
    raise HarnessError("another start or step of this loop is running; wait for its answer")
