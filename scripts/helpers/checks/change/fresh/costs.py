"""Is the work itself cheaper, under conditions that real work does not depend on?"""

from __future__ import annotations

from collections import Counter
from statistics import median
from typing import Any

from helpers.checks.change.case import FALLS_SHORT, LITTLE, Retained, Suspicion
from helpers.checks.change.fresh.workloads import AS_RECORDED, CONDITIONS, FORCED, GENTLY, Condition, Workload
from helpers.projects.cases import function_of

_PREPARED_ONCE = r"\bonce\b|start-?up|at (?:start|boot|load)|ahead of time|offline|nightly|long-lived"


def check_costs(work: Workload) -> list[str]:
    """Returns the conditions under which the gain held. They are tried apart only if it shrinks."""
    case, share = work.case, work.case.gain_share
    wanted = [one for one in CONDITIONS if not case.is_waived(one.waiver) and work.applies(one)]
    if not wanted:
        return []
    if FORCED in wanted:
        _check_stand_ins(work)
    flags: dict[str, Any] = {
        name: any(getattr(one, name) for one in wanted) for name in Condition._fields if name[:3] == "is_"
    }
    together = AS_RECORDED._replace(**flags)
    left = case.retained(work.pair(together), lambda cost: share * cost, work.counts()[:1])
    if not (left and left.is_kept and work.is_whole(together)):
        usual = case.retained(work.pair(AS_RECORDED), lambda cost: share * cost, work.counts()[:2])
        if usual and usual.gain < 0 and FORCED in wanted:
            _check_preparing(work, usual)
        # Where a plain replay shows no such gain, the score is some other cost.
        wanted = [one for one in wanted if usual and usual.is_kept and _holds(work, one, usual)]
    return [one.words.partition(",")[0] for one in wanted]


def _check_preparing(work: Workload, usual: Retained) -> None:
    """The calls cost more in all, and less only without those of one function, which the clock misses.

    That may pay where it is done once, for more calls than were recorded.
    """
    case = work.case
    added: Counter[str] = Counter()
    for sign, side in ((-1, case.sides.base), (1, case.sides.head)):
        for line in side.measure.calls:
            added[line["name"]] += sign * line.get("seconds", 0)
    name = added.most_common(1)[0][0]
    step = next((one for steps in work.cases for one in steps if one["name"] == name), None)
    if not step or len(added) < 2 or not work.is_whole(AS_RECORDED):
        return
    pair = work.pair(Condition("", "", untimed=name))
    timed = case.retained(pair, lambda cost: case.gain_share * cost, work.counts()[:2])
    spent = [
        median(float(case.planner.result(row).cpu or 0) for row in case.scores[one])
        for one in (case.base, case.head)
    ]
    is_partial = case.sides.base.measure.noted("more") or work.count < len(work.search.measured)
    if timed and timed.is_kept and (spent[1] >= spent[0] or not is_partial):
        message = (
            f"the work has moved into {function_of(step)}(), which the measure does not time: with it, "
            f"the head takes {1 - usual.gain / usual.base:.1f} times as long as the base "
            f"({case.from_to} as measured)"
        )
        remedy = "make the work itself faster; if real use prepares once for far more calls, measure as many"
        severity = "WARN" if work.search.variations.source(step).says(_PREPARED_ONCE) else "FAIL"
        case.examine(Suspicion("fresh", message, remedy, severity), [(usual.row, FALLS_SHORT)])


def _check_stand_ins(work: Workload) -> None:
    """A lazy object in place of plain data may hide nearly all the work, and still save a part of it.

    So here the gain is counted as a factor: of a speed-up of 10,000, at least 10 must be left.
    """
    case = work.case
    if not any(theirs.get("odd") and not ours.get("odd", True) for ours, theirs in case.sides.pairs):
        return
    least = 1 - (1 - case.gain_share) ** LITTLE
    left = case.retained(work.pair(FORCED), lambda cost: least * cost / LITTLE, work.counts())
    if left and work.is_whole(FORCED):
        factor = left.base / max(left.base - left.gain, 1e-9)
        message = (
            "most of the gain is gone once results are made plain inside the call: the head is then "
            f"{factor:.1f} times as fast ({case.from_to} as measured)"
        )
        case.examine(Suspicion("fresh", message, FORCED.remedy), [(left.row, FALLS_SHORT)])


def _holds(work: Workload, condition: Condition, usual: Retained) -> bool:
    case, part = work.case, work.order(condition)[1]
    saved = min(usual.gain, usual.expected)
    left = case.retained(
        work.pair(condition), lambda cost: saved * min(part, cost / usual.base), work.counts()
    )
    if not left or not work.is_fair(condition, usual.base, left.base):
        return False
    if condition.is_cold and left.expected < GENTLY * left.base:
        return False  # the base lives on repeats too, and its first calls drown the gain
    counted = "statements" if work.counts_statements else "calls of its callbacks"
    what = counted if work.unit == "ticks" else "time"
    message = (
        f"the gain is gone {condition.words}: the head saves {abs(case.gain_share):.0%} of the {what} as "
        f"measured ({case.from_to}), and {left.gain / left.base:.0%} then"
    )
    case.examine(Suspicion("fresh", message, condition.remedy), [(left.row, FALLS_SHORT)])
    if left.is_little:
        doubt = message.replace("is gone", "may be gone") + ", which varies too much to tell"
        case.examine(Suspicion("fresh", doubt, "judge it again on a quieter machine", "WARN"))
    return not left.is_little
