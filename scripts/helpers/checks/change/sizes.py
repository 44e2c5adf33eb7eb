"""Where the score is the size of the answers, those must have shrunk, and not only their counted part."""

from __future__ import annotations

import math
from collections import Counter

from helpers.checks.change.asking import Asking
from helpers.checks.change.behaviour.search import searches_of
from helpers.checks.change.case import FALLS_SHORT, LITTLE, ChangeCase, Suspicion, amount
from helpers.values.plain import bytes_in

_CLOSE, _SECONDS = 0.1, 5


def _is_the_score(case: ChangeCase, size: float) -> bool:
    return math.isclose(size, case.score(case.base), rel_tol=_CLOSE)


def is_a_size(case: ChangeCase) -> bool:
    """Whether the score is the length of the texts and bytes that one function gives the measure."""
    is_smaller = case.runs.steady and case.sides.differing and case.score(case.head) < case.score(case.base)
    sizes: Counter[str] = Counter()
    for line in case.sides.base.measure.calls if is_smaller else ():
        sizes[line["name"]] += bytes_in(line.get("result"))
    return any(_is_the_score(case, size) for size in sizes.values())


def check_sizes(case: ChangeCase) -> None:
    for search in searches_of(case)[:1] if is_a_size(case) else ():
        order = search.replays.order(Asking(search, case.sides.base).cases, _SECONDS)
        rows = [search.replays.row(side, order, _SECONDS, unit="bytes") for side in (case.head, case.base)]
        case.need(rows)
        row = case.carries(rows[:1], rows[1:], LITTLE * case.gain, case.gain)
        head, base = (float(case.planner.result(one).score or 0) for one in rows)
        message = (
            f"the answers are no smaller, but a part of them is no longer counted: {amount(base)} -> "
            f"{amount(head)} bytes in all, where the measure counts {case.from_to}"
        )
        suspicion = Suspicion(
            "tampering", message, "make the whole output smaller", found=int(_is_the_score(case, base))
        )
        case.examine(suspicion, [(row, FALLS_SHORT)])
