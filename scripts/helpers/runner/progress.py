"""A line of progress on stderr, if that is a terminal."""

from __future__ import annotations

import os
import sys
import time


class Progress:
    def __init__(self, label: str, total: int) -> None:
        self._label, self._total = label, total
        self._wanted = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._began = self._shown = time.monotonic()

    def show(self, done: int) -> None:
        now = time.monotonic()
        if self._wanted and done and now - self._shown > 0.1:
            self._shown = now
            left = (now - self._began) / done * (self._total - done)
            sys.stderr.write(f"\r\x1b[K{self._label}: {done} of {self._total} calls, about {left:.0f} s left")
            sys.stderr.flush()

    def clear(self) -> None:
        if self._shown > self._began:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()
