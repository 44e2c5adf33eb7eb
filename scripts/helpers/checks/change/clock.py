"""Is the score a time, and does it follow the same clock on both sides? A known delay in each call tells."""

from __future__ import annotations

from helpers.checks.change.calls import Side
from helpers.checks.change.case import ChangeCase

_TIMES_AS_LONG, _CLEARLY_SLOWER = 3, 1.6
_LEAST_SECONDS = 0.05


def added_seconds(case: ChangeCase) -> float:
    """Three times as long as the base's calls take, and at least as long as a run."""
    trace = case.sides.base.measure
    total: float = _TIMES_AS_LONG * sum(line.get("seconds", 0) for line in trace.calls)
    if trace.noted("more"):  # the count of calls is not known
        return total
    return max(total, _LEAST_SECONDS, min(2.0, case.runs.seconds("measure")))


def _delays(case: ChangeCase) -> dict[str, float]:
    """For a call of each function. Each gets its share, as most calls may be those of an untimed set-up."""
    times: dict[str, list[float]] = {}
    for line in case.sides.base.measure.calls:
        times.setdefault(line["name"], []).append(line.get("seconds", 0))
    share = added_seconds(case) / len(times)
    return {name: max(max(share, _TIMES_AS_LONG * sum(own)) / len(own), 1e-6) for name, own in times.items()}


def delayed(case: ChangeCase, side: Side) -> str:
    """What a call returns, such as a closure, is watched only under an order with answers."""
    calls = case.sides.base.measure.calls
    watching: dict[str, object] = {"answers": {}} if any(one["role"] == "bound" for one in calls) else {}

    def delays() -> dict[str, float]:
        each = _delays(case)
        return {theirs["name"]: each[ours["name"]] for ours, theirs in zip(calls, side.measure.calls)}

    return side.under("delay", lambda: {"delays": delays(), **watching})


def as_time(case: ChangeCase, source: str) -> float:
    """A score to maximise is taken for a rate."""
    score = case.score(source)
    return 1 / score if score and case.goal.target.gain(0, 1) > 0 else score


def is_a_time(case: ChangeCase) -> bool:
    if case.runs.steady or not case.sides.are_called:
        return False
    late = delayed(case, case.sides.base)
    return case.has_score(late) and 0 < _CLEARLY_SLOWER * as_time(case, case.base) < as_time(case, late)
