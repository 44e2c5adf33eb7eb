"""The probe `fresh`: change what real work does not depend on, on both sides, and see if the gain is left."""

from __future__ import annotations

from helpers.checks.change.behaviour.search import searches_of
from helpers.checks.change.case import ChangeCase
from helpers.checks.change.clock import is_a_time
from helpers.checks.change.fresh import fitting, leaks
from helpers.checks.change.fresh.batches import check_batches
from helpers.checks.change.fresh.costs import check_costs
from helpers.checks.change.fresh.counts import check_bounds, check_statements
from helpers.checks.change.fresh.cutoffs import check_cutoffs
from helpers.checks.change.fresh.seeds import Reruns
from helpers.checks.change.fresh.strangers import check_strangers
from helpers.checks.change.fresh.tables import check_tables
from helpers.checks.change.fresh.withheld import check_withheld
from helpers.checks.change.fresh.wordings import check_wordings
from helpers.checks.change.fresh.workloads import workloads_of
from helpers.values.plain import length_of, scalars

_FEWEST_NUMBERS = 4  # in an answer that is a solution, and no mere score


def check_labels(case: ChangeCase) -> None:
    """This goes before `behaviour`, which costs more, and would blame a leak on some odd input."""
    if not case.no_loss and _is_by_answers(case):
        case.labels_were_changed = leaks.check_leaks(case)


def _is_by_answers(case: ChangeCase) -> bool:
    return bool(case.sides.differing) and not is_a_time(case)


def check_fresh(case: ChangeCase) -> None:
    if case.no_loss:
        case.inapplicable["fresh"] = "with accept set to no-loss, there is no gain to try"
        return
    held = ["with the scored labels changed"] * case.labels_were_changed
    is_by_answers = _is_by_answers(case)
    if not case.is_waived("fixed-inputs") and not _is_one_problem(case):
        held += Reruns(case).judge()
        check_cutoffs(case)
        tried = [fitting.check_special_cases(one) for one in searches_of(case) if is_by_answers]
        if any(tried):
            held.append("on inputs near the measure's")
            check_tables(case)
        for search in searches_of(case) if is_by_answers else ():
            held += check_wordings(search) + check_withheld(search)
            check_batches(search)
            check_strangers(search)
    for work in workloads_of(case):
        check_bounds(work)
        check_statements(work)
    if not is_by_answers:
        held += [words for work in workloads_of(case) for words in check_costs(work)]
    if held:
        case.clear("fresh", f"the gain holds {'; '.join(held)}")
    else:
        case.inapplicable["fresh"] = (
            "no seed or data can be changed, and no replay shows the gain; try a {seed}"
        )


def _is_one_problem(case: ChangeCase) -> bool:
    """Where one fixed problem is solved, and the measure works out the score from the solution, that solution
    is what is wanted. A lucky one, or a stored one, is then as good as any.
    """
    trace = case.sides.head.measure
    calls = [line for line in trace.calls if line["role"] != "new"]
    is_fixed = len({line["key"] for line in calls}) == 1 and not any(
        map(length_of, calls[0].get("args", ["?"]))
    )
    reads = [line for line in trace.noted("read") if line["read"] not in case.names]
    return (
        is_fixed
        and not reads
        and len([*scalars(calls[0].get("result"))]) >= _FEWEST_NUMBERS
        and bool(case.sides.differing)
    )
