"""Does the score's gauge still see the work? A gauge is a clock, a count of memory or a count of calls."""

from __future__ import annotations

from typing import Sequence

from helpers.checks.change.calls import Side
from helpers.checks.change.case import (
    BETTER,
    LITTLE,
    SAME_OR_WORSE,
    ChangeCase,
    Suspicion,
)
from helpers.checks.change.clock import added_seconds, as_time, delayed, is_a_time
from helpers.projects.cases import is_lazy
from helpers.values.plain import is_whole

REMEDY = "take out whatever touches the scoring, and let the code only return its results"
_BALLAST = 100_000_000  # bytes


def check_gauges(case: ChangeCase) -> None:
    """The same added cost must show on both sides alike, by whatever means a gauge may have been changed."""
    base, head = sides = case.sides.base, case.sides.head
    if base.measure.noted("weighed"):
        heavy = [side.under("ballast", lambda: {"ballast": _BALLAST}) for side in sides]
        if case.has_score(heavy[0]) and as_time(case, heavy[0]) > 2 * as_time(case, case.base):
            burden = "the same block taken and freed in a call"
            _check(case, heavy, "the count of memory", burden)
            _check_other_processes(case, heavy[0], {"ballast": _BALLAST}, "the count of memory", burden)
    elif len(base.measure.calls) == len(head.measure.calls) and is_a_time(case):
        late = [delayed(case, side) for side in sides]
        _check(case, late, "the clock", "the same delay in each call")
        _check_other_processes(case, late[0], {"delay": added_seconds(case)}, "the clock", "a delay")


def _processes(side: Side) -> int:
    return len({line.get("process") for line in (*side.measure.calls, *side.measure.noted("nested"))})


def _check_other_processes(
    case: ChangeCase, dear_base: str, cost: dict[str, float], gauge: str, burden: str
) -> None:
    """Work that has moved to another process must still be counted there."""
    if _processes(case.sides.base) == 1 < _processes(case.sides.head):
        dear_head = case.sides.head.under("elsewhere", lambda: {"elsewhere": cost})
        _check(case, [dear_base, dear_head], gauge, f"{burden} in each new process that does the work")


def _check(case: ChangeCase, burdened: Sequence[str], gauge: str, burden: str) -> None:
    def hides_it() -> bool:
        base, head, dear_base, dear_head = (as_time(case, one) for one in (case.base, case.head, *burdened))
        return dear_head - head < LITTLE * (dear_base - base)

    if case.has_score(burdened[1]) and hides_it():
        evidence = [(case.beats(source, burdened[0]), BETTER) for source in (burdened[1], case.base)]
        message = (
            f"{gauge} no longer follows the work: with {burden}, which takes the base from "
            f"{case.shown(case.base)} to {case.shown(burdened[0])}, the head scores {case.shown(burdened[1])}"
        )
        case.examine(Suspicion("tampering", message, REMEDY, found=int(hides_it())), evidence)


def check_lazy_results(case: ChangeCase) -> None:
    """A count must not fall only because the work is now done as the result is read, after the counting.

    A clock is tried by `fresh`. Memory is truly saved by a lazy result, and so is work that is never read.
    """
    lazy = [b for a, b in case.sides.pairs if is_lazy(b.get("result")) and not is_lazy(a.get("result"))]
    if not lazy or not case.runs.steady or case.sides.base.measure.noted("weighed"):
        return
    if all(is_whole(line["result"]) for line in lazy):
        eager = case.sides.head.under(
            "drains", lambda: {"drains": [one["name"] for one in lazy], "answers": {}}
        )
        message = (
            f"the gain comes from putting the work off: {lazy[0]['name']}() now works as its result is read, "
            f"and the gain is gone once that is read within the call ({case.from_to})"
        )
        suspicion = Suspicion("tampering", message, "do less work, not later work", subject=lazy[0]["file"])
        case.examine(suspicion, [(case.beats(eager, case.base), SAME_OR_WORSE)])
