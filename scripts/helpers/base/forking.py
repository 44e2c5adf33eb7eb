"""Map a function over items on several cores. multiprocessing would cost more to import than it saves."""

from __future__ import annotations

import marshal
import os
import signal
import time
from typing import Any, Callable, Sequence, TypeVar

from helpers.base import signals
from helpers.base.errors import HarnessError

Item = TypeVar("Item")
_GROUPS_PER_PROCESS = 3  # fewer would not repay the cost of a fork
_LONGEST_ALARM = 1e8  # seconds; a later deadline gets no alarm, as setitimer would refuse it


class _Late(BaseException):
    """Raised by the alarm, in the middle of whatever is running."""


def _until(deadline: float, function: Callable[[Item], Any], items: Sequence[Item]) -> list[Any]:
    """The results that were finished by the deadline, and None for the rest."""

    def late(*_: object) -> None:
        raise _Late

    results: list[Any] = []
    left = deadline - time.time()
    signal.signal(signal.SIGALRM, late)
    try:
        try:
            signal.setitimer(signal.ITIMER_REAL, left if 0 < left < _LONGEST_ALARM else 0)
            for item in items if left > 0 else ():
                results.append(function(item))
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except _Late:
        pass
    return results + [None] * (len(items) - len(results))


def forked_map(
    function: Callable[[Item], Any], groups: Sequence[Sequence[Item]], jobs: int, deadline: float
) -> list[list[Any]]:
    """Apply the function to each item, with all the items of a group in one process.

    Results must be values that `marshal` can write. Those that missed the deadline are None.
    """

    def share(job: int) -> list[Any]:
        results = iter(_until(deadline, function, [item for group in groups[job::jobs] for item in group]))
        return [[next(results) for _ in group] for group in groups[job::jobs]]

    jobs = max(1, min(jobs, os.cpu_count() or 1, len(groups) // _GROUPS_PER_PROCESS))
    results: list[Any] = [None] * len(groups)
    children: list[tuple[int, int]] = []
    try:
        for job in range(1, jobs):
            reader, writer = os.pipe()
            pid = os.fork()
            if not pid:
                os.close(reader)
                _serve(share, job, writer)
            os.close(writer)
            children.append((pid, reader))
        results[0::jobs] = share(0)
        for job, (_, reader) in enumerate(children, 1):
            with open(reader, "rb") as pipe:
                answer = marshal.loads(pipe.read() or marshal.dumps("a planning process was killed"))
            if isinstance(answer, str):
                raise HarnessError(answer)
            results[job::jobs] = answer
    finally:
        for pid, _ in children:
            os.kill(pid, signal.SIGTERM)
            os.waitpid(pid, 0)
    return results


def _serve(share: Callable[[int], list[Any]], job: int, writer: int) -> None:
    """In a child process: send this job's results, or an error's text, to the parent, and exit."""
    try:
        answer: object
        try:
            answer = share(job)
        except (HarnessError, OSError) as error:
            answer = str(error)
        except Exception as error:
            answer = f"a fault in the harness, not in your metric: {error!r}; please report it"
        with open(writer, "wb") as pipe:
            pipe.write(marshal.dumps(answer))
    finally:
        signals.stop_all()
        os._exit(0)
