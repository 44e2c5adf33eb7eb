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


def forked_map(
    function: Callable[[Item], Any], items: Sequence[Item], jobs: int, deadline: float = float("inf")
) -> list[Any]:
    """Results must be plain values. An item that was not begun by the deadline gives None."""

    def share(job: int) -> list[Any]:
        return [function(item) if time.time() < deadline else None for item in items[job::jobs]]

    jobs = max(1, min(jobs, os.cpu_count() or 1, len(items) // 3))
    results: list[Any] = [None] * len(items)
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
