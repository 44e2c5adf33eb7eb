"""A long-lived process of metric_batch_cmd: a path per line in, a number per line out."""

from __future__ import annotations

import os
import subprocess
import time
from typing import Mapping

from helpers.base.errors import clipped
from helpers.runner import process


class OutOfStep(Exception):
    """The worker died, stalled, or printed more lines than it got. None of its answers can be trusted."""


class Worker:
    def __init__(self, command: str, env: Mapping[str, str]) -> None:
        self._child = process.start(process.shell(command), None, env, subprocess.PIPE)
        self._output = process.Output(self._child)

    def ask(self, path: str, timeout: float) -> str:
        deadline = time.monotonic() + timeout
        self._output.drain(0)
        self._expect_silence()
        assert self._child.stdin
        try:
            self._child.stdin.write(os.fsencode(path) + b"\n")
        except OSError:
            raise self._gone() from None
        while b"\n" not in self._output.stdout:
            if self._output.flooded:
                raise OutOfStep("flooded its output")
            if time.monotonic() >= deadline:
                raise OutOfStep(f"gave no line within {timeout:.3g} s (it must flush after each)")
            if (
                not self._output.drain(min(0.1, deadline - time.monotonic()))
                and self._child.poll() is not None
            ):
                raise self._gone()
            if not self._output.open:
                raise self._gone()
        line, _, rest = bytes(self._output.stdout).partition(b"\n")
        self._output.stdout[:] = rest
        return line.decode("utf-8", "replace")

    def retire(self, timeout: float) -> None:
        """End the worker, and check that no line is left over, which would have shifted its answers."""
        assert self._child.stdin
        self._child.stdin.close()
        deadline = time.monotonic() + timeout
        while self._output.open and time.monotonic() < deadline:
            if not self._output.drain(0.05) and self._child.poll() is not None:
                break
            self._expect_silence()

    def stop(self) -> None:
        process.stop(self._child)

    def _expect_silence(self) -> None:
        if self._output.stdout:
            extra = clipped(self._output.stdout.decode("utf-8", "replace"), 80)
            raise OutOfStep(f"printed more than one line for a path: {extra!r}")

    def _gone(self) -> OutOfStep:
        self._output.drain(0.1)
        words = self._output.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
        return OutOfStep("ended before it answered" + (f"; stderr: {clipped(words, 300)}" if words else ""))
