"""Stopping cleanly: a signal kills every process group that was started, then unwinds the stack."""

from __future__ import annotations

import os
import signal

groups: set[int] = set()
stopping = False


def kill_group(group: int) -> None:
    try:  # noqa: SIM105 (contextlib would cost every helper its import)
        os.killpg(group, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):  # macOS gives EPERM for a group of zombies
        pass


def stop_all() -> None:
    global stopping
    stopping = True
    for group in list(groups):
        kill_group(group)


def exit_on_signals() -> None:
    def stop(number: int, _frame: object) -> None:
        if not stopping:  # a second signal must not interrupt the clean-up
            stop_all()
            raise SystemExit(128 + number)

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # nohup asks for HUP to be ignored. INT is ignored only because bash started us in the background.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, stop)
