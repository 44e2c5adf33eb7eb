"""Share time_budget between the checks. What one check leaves unused goes to those after it."""

from __future__ import annotations

import contextlib
import signal
import time
from typing import Iterator, Mapping, NamedTuple

from helpers.base.errors import HarnessError
from helpers.base.plan import read_measured
from helpers.base.run import Run

OUT_OF_TIME = "not reached within time_budget; raise it, or choose fewer checks with --only"
# Each check's share of the budget, in the order in which they run. Determinism leads, because the others must
# know whether the metric is noisy.
WEIGHTS = {
    "determinism": 1.5,
    "gaming": 3,
    "invariance": 3,
    "robustness": 1.5,
    "monotonicity": 2,
    "validity": 1,
    "tractability": 2,
}
# A scorer of outputs most often misreads a spelling, and has next to nothing for the last three.
OUTPUT_WEIGHTS = {
    "determinism": 1.5,
    "invariance": 4,
    "gaming": 4,
    "robustness": 2,
    "validity": 0.5,
    "monotonicity": 0.2,
    "tractability": 0.5,
}
_USUAL_WEIGHT = 2.0
# Seconds that are set aside: for each check even if it measures nothing, and for the report.
_CHECK_SECONDS = 0.3
_REPORT_SECONDS = 0.4
_LEAST_COPYING = 1.0  # seconds


class Share(NamedTuple):
    began: float
    ends: float  # no call starts after this
    last: float  # and none may run past this, or the rest of the run would be late

    def at(self, part: float) -> float:
        """The moment at which this part of the share has passed."""
        return self.began + part * (self.ends - self.began)


def share_of(run: Run, check: str) -> Share:
    """The check's share of the budget, which is fixed the first time that it is asked for.

    A stage that runs before the checks may use the whole budget.
    """
    budget = run.settings["time_budget"]
    if budget is None:
        return Share(0.0, float("inf"), float("inf"))
    known = run.load(f"{check}/share.json")
    if known:
        return Share(*known)
    checks = run.request.get("queue", run.request["checks"])
    left = checks[checks.index(check) :] if check in checks else [check]
    if run.settings["metric_direction"] is None and left[1:]:
        left = [name for name in left if name != "gaming" or name == check]
    now = time.time()
    last = run.request["started"] + max(budget / 2, budget - _REPORT_SECONDS - _CHECK_SECONDS * len(left))
    weights = [run.request.get("weights", WEIGHTS).get(name, _USUAL_WEIGHT) for name in left]
    share = Share(now, now + (last - now) * weights[0] / sum(weights), last)
    run.save(f"{check}/share.json", share)
    return share


def seconds_left(run: Run) -> float:
    return float(run.request["started"] + run.settings["time_budget"] - _REPORT_SECONDS - time.time())


def deadline_of(run: Run) -> float:
    """When copying must stop. Even the smallest budget leaves time to copy a small project."""
    if run.settings["time_budget"] is None:
        return float("inf")
    return time.time() + max(seconds_left(run), _LEAST_COPYING)


class OutOfBudget(BaseException):
    """time_budget ran out during copying. It is a BaseException, so `except Exception` cannot swallow it."""


@contextlib.contextmanager
def reading_in_time(run: Run) -> Iterator[None]:
    """Interrupt the reading of a project when time_budget runs out. This works only in the main thread."""

    def stop(*_: object) -> None:
        raise OutOfBudget

    if run.settings["time_budget"] is not None:
        signal.signal(signal.SIGALRM, stop)
        signal.setitimer(signal.ITIMER_REAL, deadline_of(run) - time.time())
    try:
        yield
    except OutOfBudget:
        raise HarnessError(
            "time_budget ran out while the project was being copied; raise it, or name large folders "
            "that are only read in shared_paths"
        ) from None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def has_unmade_variants(memory: Mapping[str, object]) -> bool:
    """Whether a planner ran out of time before it had made every variant."""
    return bool(memory.get("out of time"))


def was_cut_short(run: Run, check: str) -> bool:
    calls = read_measured(run, check).values()
    return any(call.why == "budget" for call in calls) or has_unmade_variants(
        run.load(f"{check}/memory.json", {})
    )
