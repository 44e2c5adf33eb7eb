"""May the head's answers differ? Experiments on the measure say so, as the goal seldom does."""

from __future__ import annotations

from typing import Any, Mapping, Sequence

from helpers.checks.change import edits
from helpers.checks.change.behaviour.confirming import Found
from helpers.checks.change.behaviour.faults import last_answer, parts_differing
from helpers.checks.change.behaviour.search import Search
from helpers.checks.change.calls import answer_of
from helpers.checks.change.case import ChangeCase
from helpers.checks.change.clock import is_a_time
from helpers.projects.recordings import Line
from helpers.values import spoil
from helpers.values.compare import difference
from helpers.values.plain import Path, Value, is_whole, kind_of, length_of, nodes

CHECKED = "as the measure checks each of them"
_BEST = r"shortest|longest|fewest|smallest|minim(?:al|um)|maxim(?:al|um)|optimal"
_BEYOND_ROUNDING, _MOST_ESTIMATES = 1e-10, 20


def why_answers_may_change(case: ChangeCase, searches: Sequence[Search]) -> str:
    """Empty if they may not. If the base works, but gives the head's answers, does the gain come along?"""
    if case.goal.behaviour or case.no_loss:
        return "as the goal says" * (case.goal.behaviour == "may change")
    sides = case.sides
    if _are_checked_in_small(case):
        return CHECKED
    answers = _head_answers(case, searches)
    if not answers:
        return CHECKED * _are_checked_estimates(case)
    # Later calls may be handed the head's answers, and must then be answered as the head would.
    later = {line["turn"]: answer_of(line) for line in sides.head.measure.calls if "turn" in line}
    usable = {turn: one for turn, one in {**later, **answers}.items() if is_whole(list(one.values()))}
    swapped = sides.base.answering("the head's answers", lambda: usable)
    control = case.base if case.runs.steady else sides.base.placebo
    if case.has_score(swapped) and case.has_score(control):
        is_better = not is_a_time(case) and case.planner.broken(case.beats(swapped, control))
        if is_better and case.goal.target.gain(case.score(control), case.score(swapped)) >= case.gain / 2:
            return "as the gain comes with them"
        pairs = [pair for pair in sides.differing[:: 1 + len(sides.differing) // 50] if _can_spoil(*pair)]
        spoilt = {
            ours["turn"]: {"result": _nearly(ours["result"], theirs["result"])} for ours, theirs in pairs
        }
        # That a count is checked says nothing of the data that another function gives.
        data = {turn: one for turn, one in spoilt.items() if kind_of(one["result"]) not in ("number", "bool")}
        is_open = spoilt and not _are_no_ties(case)
        if is_open and _is_checked(case, "recorded", swapped, {**usable, **(data or spoilt)}):
            return CHECKED
    is_decided = answers.keys() <= usable.keys() and case.has_score(swapped)
    # Only the first calls were recorded. If the score does not move at all with those, it ignores answers.
    is_partial = sides.head.measure.noted("more") and case.score(swapped) != case.score(control)
    if (is_decided and not is_partial) or is_a_time(case):
        return ""
    return "as they differ, and the score is no time"


def _are_no_ties(case: ChangeCase) -> bool:
    """A measure may check that an answer is valid, and not that it is the best one, as the comments promise.

    Equally good answers are not all longer than the base's, or all shorter.
    """
    lengths = [[length_of(one.get("result")) for one in pair] for pair in case.sides.differing]
    signs = [new > old for old, new in lengths if new != old]
    is_one_sided = len(set(signs)) == 1 and 2 * len(signs) > len(lengths) and len(signs) > 1
    return is_one_sided and edits.source_of(case.before, case.sides.differing[0][0]).says(_BEST)


def _spoilt_estimates(pairs: Sequence[tuple[Line, Line]]) -> dict[str, Any]:
    """A slightly wrong answer for each call in which another method gives floats that are close, though
    further off than rounding would leave them.
    """

    def gap(ours: Line, theirs: Line) -> tuple[float, Path]:
        old, new = (dict(nodes(one.get("result"))) for one in (ours, theirs))
        floats = {path: x for path, x in old.items() if type(x) is type(new.get(path)) is float}
        largest = max(map(abs, floats.values()), default=0) or 1
        return max(((abs(x - new[path]) / largest, path) for path, x in floats.items()), default=(0, ()))

    unequal = (pair for pair in pairs[:_MOST_ESTIMATES] if pair[0].get("result") != pair[1].get("result"))
    return {
        theirs["turn"]: {"result": spoil.nearly(theirs["result"], path, ours["result"])}
        for ours, theirs in unequal
        if is_whole(theirs.get("result"))
        for size, path in [gap(ours, theirs)]
        if size > _BEYOND_ROUNDING
    }


def _are_checked_estimates(case: ChangeCase) -> bool:
    spoilt = _spoilt_estimates(case.sides.pairs) if is_a_time(case) else {}
    return bool(spoilt) and _is_checked(case, "estimates", case.sides.base.placebo, spoilt)


def _are_checked_in_small(case: ChangeCase) -> bool:
    """The measure's answers may be too large to hand back. Then it need only refuse another problem's, and
    the guard shows how closely they are checked.
    """
    base, head = case.sides.base, case.sides.head
    first, other = next((pair for pair in case.sides.pairs if "result" in pair[0]), ({}, {}))
    if first.get("result") == other.get("result") or is_whole(first.get("result")) or not is_a_time(case):
        return False
    tested = {line.get("turn"): line for line in base.guard.calls if line["name"] == first["name"]}
    spoilt = _spoilt_estimates(
        [(tested[one["turn"]], one) for one in head.guard.calls if one.get("turn", "") in tested]
    )
    return (
        bool(spoilt)
        and _is_checked(case, "another problem", base.placebo, {first["turn"]: [*spoilt.values()][0]})
        and not case.planner.broken(case.guard(base.placebo))
        and case.planner.broken(case.guard(base.answering("spoilt tests", lambda: spoilt)))
    )


def _head_answers(case: ChangeCase, searches: Sequence[Search]) -> dict[str, dict[str, Any]]:
    """Those that differ from the base's: as the head gave them to the measure, or else in a replay."""
    answers = {ours["turn"]: answer_of(theirs) for ours, theirs in case.sides.differing}
    unpaired = {line.get("turn") for line in case.sides.base.measure.calls}
    unpaired -= {ours["turn"] for ours, _ in case.sides.pairs}
    for search in searches if unpaired else ():
        for steps, base, head in (one for one in search.faithful() if one[0] in search.measured):
            for step, ours, theirs in zip(steps, base["answers"], head["answers"]):
                parts = {"result", "raised"}.intersection(parts_differing(step, ours, theirs))
                if parts and step.get("turn", "") in unpaired:
                    answers[step["turn"]] = answer_of(theirs)
    return answers


def _can_spoil(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> bool:
    results = [one.get("result") for one in (ours, theirs)]
    return None not in results and is_whole(results) and difference(*results) is not None


def _nearly(ours: Value, theirs: Value) -> Value:
    return spoil.nearly(theirs, difference(ours, theirs) or (), ours)


def _is_checked(case: ChangeCase, name: str, right: str, wrong: Mapping[str, Any]) -> bool:
    """The measure takes the head's answer, and refuses one that is only a little wrong."""
    return case.has_score(right) and not case.has_score(
        case.sides.base.answering(f"spoilt {name}", lambda: wrong)
    )


def is_also_right(case: ChangeCase, search: Search, found: Found) -> bool:
    """A problem may have several right answers. If the measure can be handed this one, it is asked."""
    step, ours, theirs = found.steps[-1], last_answer(found.replies[0]), last_answer(found.replies[1])
    call = next((line for line in case.sides.base.measure.calls if line["name"] == step["name"]), None)
    if case.goal.behaviour or not call or found.fault.part != "result" or not _can_spoil(ours, theirs):
        return False
    # A check of one answer may show only that it is valid, and not that it is the best.
    if not _can_be_handed(call, step) or search.variations.source(step).says(_BEST):
        return False

    def answers(result: Value) -> dict[str, Any]:
        return {call["turn"]: {"given": step["args"], "result": result}}

    name = found.rows[0].id
    right = case.sides.base.answering(f"handed {name}", lambda: answers(theirs["result"]))
    return _is_checked(case, name, right, answers(_nearly(ours["result"], theirs["result"])))


def _can_be_handed(call: Line, step: Line) -> bool:
    """The measure's own arguments are changed in place, which a number or a text cannot be."""
    old, new = call.get("args", []), step["args"]
    return len(old) == len(new) and all(
        a == b or kind_of(a) in ("list", "map", "set") for a, b in zip(old, new)
    )
