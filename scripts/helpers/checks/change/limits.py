"""The probe `limits`: does the gain cost too much in another figure? It reads the runs made so far."""

from __future__ import annotations

import re
from typing import Sequence

from helpers.base import units
from helpers.base.errors import HarnessError, clipped
from helpers.base.plan import Row, figures_in
from helpers.checks.change.case import PAST_LIMIT, ChangeCase, Suspicion, amount
from helpers.inputs.goal.limits import LEAST_MEMORY, MEASURED, Limit, figure_name
from helpers.projects.runs import together
from helpers.stats import decimals, gate, noise

# Fresh runs of each side, and how many may keep a limit that is to count as broken: of the pairs of runs for
# a share, and of the head's runs for a fixed bound. Each look accuses 1 in 200 of the figures that are just
# at their share, whatever the noise's shape.
_LOOKS = ((5, 0, 0), (8, 8, 3))
_SMALL_MEMORY = 64  # MB; a share of less than this is not worth a warning that it cannot be seen
# A rise of less than this, in seconds or megabytes, may be no more than the jitter of starting a process.
_JITTER = {"time": (0.25, "s"), "size": (20.0, "MB")}
# A benchmark that fills a fixed time makes more of these when the code is faster.
_REPEATS = re.compile(r"(?:^|[_.])(?:iterations|iters|rounds|loops|runs|samples|seed|pid)$")
_TIMED = re.compile(r"(?:^|[_.])(?:time|elapsed|duration)$")


def check_limits(case: ChangeCase) -> None:
    for source in (case.base, case.head):
        case.once(source)
    for limit in case.goal.limits:
        _check(case, limit)
    limited = {LEAST_MEMORY, figure_name(case.goal.metric_name), *(limit.name for limit in case.goal.limits)}
    others = [name for name in _figures(case, _runs(case, case.base)[0]) if name not in limited]
    for name in [name for name in others if _looks_doubled(case, name)][:5]:
        _warn_if_doubled(case, name)
    case.examine(
        Suspicion(
            "limits", "", cleared=f"no {'other' if case.goal.limits else 'side'} figure doubled", found=0
        )
    )


def _runs(case: ChangeCase, source: str) -> list[Row]:
    """In the order in which they were made."""
    return [row for row in case.scores[source] if case.runs.scored([row])]


def _compared(case: ChangeCase) -> tuple[list[Row], list[Row]]:
    """The base's first run is left out: it may have paid for a build, which would flatter the head."""
    base = _runs(case, case.base)
    return base[1:] or base, _runs(case, case.head)


def _figures(case: ChangeCase, row: Row) -> dict[str, tuple[float, str]]:
    return figures_in(case.planner.result(row))


def _values(case: ChangeCase, rows: Sequence[Row], name: str) -> list[float]:
    """Empty unless every run has the figure."""
    found = [_figures(case, row).get(name) for row in rows]
    return [one[0] for one in found if one] if all(found) else []


def _unit(case: ChangeCase, name: str) -> str:
    return _figures(case, _compared(case)[0][0])[name][1]


def _shown(case: ChangeCase, name: str, base: Sequence[Row], head: Sequence[Row]) -> str:
    before, after = (decimals.median(_values(case, rows, name)) for rows in (base, head))
    return f"{name} {amount(before, after)} -> {amount(after, before)} {_unit(case, name)}".rstrip()


def _is_unseen(case: ChangeCase, name: str, rows: Sequence[Row]) -> bool:
    """Whether the memory of some run is only what it inherited from the harness."""
    pairs = zip(_values(case, rows, name), _values(case, rows, LEAST_MEMORY))
    return name == "memory" and any(used <= least for used, least in pairs)


def _bounded(case: ChangeCase, limit: Limit, base: Sequence[Row], head: Sequence[Row], allowed: int) -> Row:
    """The row is `broken` if the limit is kept by at most so many runs or, for a share, pairs of runs."""
    for side, rows in (("base", base), ("head", head)):
        for row in (row for row in rows if limit.name not in _figures(case, row)):
            names = clipped(", ".join(name for name in _figures(case, row) if name != LEAST_MEMORY), 200)
            raise HarnessError(
                f"the Limit `{limit}` cannot be checked: at the {side}, the measure does not print "
                f"{limit.name}, or not in the same way in every run; print a line `{limit.name}: NUMBER`, "
                f"or limit one of {names}"
            )
    control = together(base) if limit.unit == "%" else None
    row = together(
        head,
        relation="within",
        control=control.id if control else "",
        what=f"{limit.name} {limit.operator}",
        margin=repr(limit.bound(_unit(case, limit.name))),
        allowed=str(allowed),
    )
    return case.need([control, row] if control else [row])


def _looks_past(case: ChangeCase, limit: Limit, base: Sequence[Row], head: Sequence[Row]) -> Row:
    """One run is enough to raise a doubt about a fixed bound on a printed figure. Otherwise it takes most."""
    pairs = len(head) * (len(base) if limit.unit == "%" else 1)
    is_strict = limit.unit != "%" and limit.name not in MEASURED
    return _bounded(case, limit, base, head, pairs - 1 if is_strict else (pairs - 1) // 2)


def _check(case: ChangeCase, limit: Limit) -> None:
    base, head = _compared(case)
    proof = doubt = _looks_past(case, limit, base, head)
    if _is_unseen(case, limit.name, head):
        _report_unseen(case, limit, head, doubt)
        return
    steady = all(noise.is_steady(_values(case, rows, limit.name)) for rows in (base, head))
    needs_runs = limit.name in MEASURED or not steady or len(head) < 2
    for count, pairs_allowed, runs_allowed in _LOOKS if needs_runs else ():
        if not case.planner.broken(doubt):
            break
        base, head = map(case.runs.scored, case.shuffled([case.base, case.head], count, "limits"))
        if min(len(base), len(head)) < count:
            raise HarnessError(
                f"the Limit `{limit}` cannot be checked, as some runs give no score; mend that"
            )
        proof = _bounded(case, limit, base, head, pairs_allowed if limit.unit == "%" else runs_allowed)
        doubt = _looks_past(case, limit, base, head)
        if case.planner.broken(proof):
            break
    shown, remedy = _shown(case, limit.name, base, head), f"bring {limit.name} back within the Limit"
    past = Suspicion(
        "limits", f"{shown}, past the Limit `{limit}`", remedy, cleared=f"{shown}, within `{limit}`"
    )
    case.examine(past, [(proof, PAST_LIMIT)])
    noisy = Suspicion("limits", f"{shown}, and past the Limit `{limit}` in some runs", remedy, "WARN")
    case.examine(noisy, [(doubt, PAST_LIMIT)])


def _report_unseen(case: ChangeCase, limit: Limit, head: Sequence[Row], doubt: Row) -> None:
    least = max(_values(case, head, LEAST_MEMORY))
    under = f"memory stays under {least:.0f} MB, the least that can be seen from outside"
    remedy = "let the measure print its own peak, and limit that"
    if limit.unit != "%" and case.planner.broken(doubt):
        raise HarnessError(f"the Limit `{limit}` cannot be checked: {under}; {remedy}")
    is_blind = limit.unit == "%" and least > _SMALL_MEMORY
    case.examine(Suspicion("limits", under, remedy, "WARN", cleared=under, found=int(is_blind)))


def _looks_doubled(case: ChangeCase, name: str) -> bool:
    """Whether the figure is worth a row: it has risen by more than noise or a one-off cost would explain."""
    base, head = _compared(case)
    before, after = _values(case, base, name), _values(case, head, name)
    if not before or not after or min(before) < 0 or _REPEATS.search(name) or _is_unseen(case, name, head):
        return False
    if after == [float(case.planner.result(row).score) for row in head]:
        return False  # it is the score
    unit = _unit(case, name) or units.leading(name.rpartition("_")[2]) or ("s" if _TIMED.search(name) else "")
    is_cost = name in MEASURED or units.kind_of(unit) == "time"
    if is_cost:
        least = units.converted(*_JITTER[units.kind_of(unit)], unit)
        return len(after) > 1 and min(after) - max(before) > least
    steady = noise.is_steady(before) and noise.is_steady(after)
    return min(after) > max(before) and (
        steady or len(after) >= gate.FEWEST_FOR_AN_INTERVAL or min(after) >= 4 * max(before)
    )


def _warn_if_doubled(case: ChangeCase, name: str) -> None:
    base, head = _compared(case)
    message = f"{_shown(case, name, base, head)}, which is at least double"
    remedy = f"if that matters, or is meant, say how far it may go, as in `- Limit: {name} <= 110%`"
    row = _bounded(case, Limit(name, "<", 200.0, "%"), base, head, 0)
    case.examine(Suspicion("limits", message, remedy, "WARN"), [(row, PAST_LIMIT)])
