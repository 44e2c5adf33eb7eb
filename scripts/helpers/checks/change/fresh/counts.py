"""Where the score counts statements or calls of a callback, the head must really make fewer."""

from __future__ import annotations

import re

from helpers.checks.change.case import BETTER, FALLS_SHORT, SAME_OR_WORSE, Suspicion
from helpers.checks.change.fresh.workloads import AS_RECORDED, GENTLY, Workload

_BOUND = re.compile(r"(?i)capacity|^cap$|max|limit|size")


def check_statements(work: Workload) -> None:
    """The measure hears one connection, and the replay hears them all."""
    case = work.case
    row = work.saves_nothing() if work.counts_statements and work.is_whole(AS_RECORDED) else None
    if row:
        head, base = (sum(one["ticks"] for one in own) for own in work.replies(AS_RECORDED))
        message = (
            f"the gain is gone once every connection's statements are counted: {base} -> {head}, "
            f"where the measure counts {case.from_to}"
        )
        totals = (case.score(case.base) * calls for calls in (1, work.count))  # it may be a mean
        is_the_score = any(abs(base - total) <= GENTLY * base for total in totals)
        suspicion = Suspicion("fresh", message, "run fewer statements in all", found=int(is_the_score))
        case.examine(suspicion, [(row, FALLS_SHORT)])


def check_bounds(work: Workload) -> None:
    """Where a tighter bound, such as a cache's capacity, costs the base calls, it must cost the head."""
    if not work.count or work.unit != "ticks":
        return
    case, variations, first = work.case, work.search.variations, work.cases[0][0]
    fields = variations.fields(first)
    for name in (one for one in fields if _BOUND.search(one) and type(fields[one]) is int):
        tight = [[variations.with_fields(first, {**fields, name: 1}), *work.cases[0][1:]]]
        orders = [
            work.search.replays.order(one, work.patience, costs=True) for one in (work.cases[:1], tight)
        ]
        base, head = (
            [work.search.replays.row(side, order, work.patience, unit="ticks") for order in orders]
            for side in (case.base, case.head)
        )
        case.need([*base, *head])
        ticks = [work.search.replays.read(row, 1).replies[0].get("ticks") for row in (*base, *head)]
        message = (
            f"the gain comes from ignoring {name}: with {name}=1 in place of {fields[name]}, the base's "
            f"calls of callbacks go from {ticks[0]} to {ticks[1]}, and the head's stay at {ticks[3]}"
        )
        suspicion = Suspicion(
            "fresh", message, f"keep within {name}", found=int(all(ticks) and ticks[2] == ticks[3])
        )
        evidence = [
            (case.ranks(base[:1], base[1:]), BETTER),
            (case.ranks(head[:1], head[1:]), SAME_OR_WORSE),
        ]
        case.examine(suspicion, evidence)
