"""Where the score counts statements or calls of a callback, the head must really make fewer."""

from __future__ import annotations

import math
import re
from collections import Counter
from itertools import islice
from typing import Sequence

from helpers.checks.change.case import BETTER, FALLS_SHORT, LITTLE, SAME_OR_WORSE, Suspicion
from helpers.checks.change.fresh.workloads import AS_RECORDED, GENTLY, Workload
from helpers.projects.replays import Reply

_BOUND = re.compile(r"(?i)capacity|^cap$|max|limit|size")


def _ticks(replies: Sequence[Reply]) -> Counter[str]:
    return sum((Counter(one["each"]) for one in replies), Counter())


def check_statements(work: Workload) -> None:
    """The measure hears one connection, or one method, and the replay hears them all."""
    case = work.case
    if not (work.count and work.counts_statements and work.is_whole(AS_RECORDED)):
        return
    head, base = map(_ticks, work.replies(AS_RECORDED))
    calls = Counter(step["name"] for steps in work.cases for step in steps)
    # The score may be a mean, and may leave out the calls that fill the database.
    fitting = (
        times
        for ticks, count in [(sum(base.values()), work.count), *((base[name], calls[name]) for name in base)]
        for times in (1, count)
        if math.isclose(ticks, times * case.score(case.base), rel_tol=GENTLY)
    )
    for times in islice(fitting, 1):
        message = (
            f"the gain is gone once every connection's statements are counted: {sum(base.values())} -> "
            f"{sum(head.values())}, where the measure counts {case.from_to}"
        )
        ours, theirs = work.pair(AS_RECORDED)(0)
        row = case.carries([ours], [theirs], LITTLE * times * case.gain, times * case.gain)
        case.examine(Suspicion("fresh", message, "run fewer statements in all"), [(row, FALLS_SHORT)])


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
