"""Work through rows on several threads, but never on two that share a scratch path."""

from __future__ import annotations

import heapq
import threading
from collections import deque
from typing import Callable, Iterator, Sequence

from helpers.base import signals
from helpers.base.plan import Row
from helpers.runner.copies import slot_of

_LONG = 8  # rows. Shorter chains keep their order, so small files are measured before a large one can hang


def in_parallel(
    rows: Sequence[Row], jobs: int, work: Callable[[Iterator[Row]], None], longest_first: bool = False
) -> None:
    """Each thread runs `work` on an iterator of rows. Asking for the next row frees the last one's path.

    The rows of one path keep their order. So do all rows, unless the path with the most left is to go first,
    which leaves no core idle at the end.
    """
    queues: dict[str, deque[int]] = {}
    for position, row in enumerate(rows):
        queues.setdefault(slot_of(row), deque()).append(position)

    def rank(queue: deque[int]) -> tuple[int, int]:
        return -(len(queue) // _LONG) * longest_first, queue[0]

    ready = sorted(map(rank, queues.values()))
    lock = threading.Lock()
    failures: list[BaseException] = []

    def claims() -> Iterator[Row]:
        queue: deque[int] = deque()
        while not signals.stopping:
            with lock:
                if queue:
                    heapq.heappush(ready, rank(queue))
                if not ready:
                    return
                row = rows[heapq.heappop(ready)[1]]
                queue = queues[slot_of(row)]
                queue.popleft()
            yield row

    def thread(done: threading.Event) -> None:
        try:
            work(claims())
        except BaseException as failure:
            failures.append(failure)
            signals.stop_all()
        finally:
            done.set()

    # This waits on events, because some Pythons stop waiting for a thread if a signal arrives during join().
    finished = [threading.Event() for _ in range(min(jobs, len(queues)))]
    threads = [threading.Thread(target=thread, args=(done,)) for done in finished]
    for one in threads:
        one.start()
    for done, one in zip(finished, threads):
        while not done.wait(0.2):  # a signal that lands on another thread is handled only once this one wakes
            pass
        one.join()  # the planner may fork next, which is unsafe while threads are alive
    if failures:
        raise failures[0]
