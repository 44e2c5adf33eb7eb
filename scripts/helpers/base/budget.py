"""Share time_budget between the checks. What one check leaves unused goes to those after it."""

from __future__ import annotations

import time
from typing import NamedTuple

from helpers.base.run import Run

OUT_OF_TIME = "not reached within time_budget; raise it, or choose fewer checks with --only"
_WEIGHTS = {"determinism": 3, "invariance": 3, "robustness": 1.5, "validity": 1}
_USUAL_WEIGHT = 2.0
# What a check costs when it measures nothing, and what the report costs.
_CHECK_SECONDS = 0.3
_REPORT_SECONDS = 0.4


class Share(NamedTuple):
    began: float
    ends: float  # no call starts after this
    last: float  # and none may run past this, or the rest of the run would be late

    def at(self, part: float) -> float:
        return self.began + part * (self.ends - self.began)


def share_of(run: Run, check: str) -> Share:
    """Fixed when the check first asks. Before the checks, the whole budget is open."""
    budget = run.settings["time_budget"]
    if budget is None:
        return Share(0.0, float("inf"), float("inf"))
    known = run.load(f"{check}/share.json")
    if known:
        return Share(*known)
    checks = run.request["checks"]
    left = checks[checks.index(check) :] if check in checks else [check]
    if run.settings["metric_direction"] is None and left[1:]:
        left = [name for name in left if name != "gaming"]
    now = time.time()
    last = run.request["started"] + max(budget / 2, budget - _REPORT_SECONDS - _CHECK_SECONDS * len(left))
    weights = [_WEIGHTS.get(name, _USUAL_WEIGHT) for name in left]
    share = Share(now, now + (last - now) * weights[0] / sum(weights), last)
    run.save(f"{check}/share.json", share)
    return share
