"""A route is shorter with fewer stops, unless the measure minds. The head must make the base's."""

from __future__ import annotations

from functools import partial
from typing import Callable

from helpers.checks.change.behaviour.confirming import Found, on_its_own
from helpers.checks.change.behaviour.faults import Fault, last_answer
from helpers.checks.change.behaviour.search import Search
from helpers.projects.cases import Steps
from helpers.projects.replays import Reply
from helpers.projects.variations import weight_of
from helpers.values.plain import Fields, Value, fields_of, kind_of, parts_of, with_parts
from helpers.values.plans import Plan, need_nothing, rolls_of


def _stops(search: Search, steps: Steps, reply: Reply) -> dict[int, Fields]:
    """The records that the answer names, by their positions."""
    plan = Plan(search.variations.fields(steps[0]), last_answer(reply).get("result"))
    return {
        at: fields_of(plan.items[at]) for _, at in plan.named if plan.has_names and fields_of(plan.items[at])
    }


def _with_middle(change: Callable[[list[Value]], list[Value]], route: Value) -> Value:
    """Its ends stay. The answer may be a list of routes."""
    own = parts_of(route)
    if any(kind_of(one) == "list" for one in own):
        return with_parts(route, [_with_middle(change, one) for one in own])
    middle = change(own[1:-1])
    return with_parts(route, [*own[:1], *middle, *own[1:][-1:]]) if kind_of(route) == "list" else route


def skipped_stop(search: Search) -> Found | None:
    """The answer is taken for a route if it scores better with fewer stops, and its order counts."""
    case = search.case
    pairs = [
        (steps, _stops(search, steps, a), _stops(search, steps, b)) for steps, a, b in search.single_calls()
    ]
    fewer = [(steps, ours.keys() - theirs) for steps, ours, theirs in pairs if 0 < len(theirs) < len(ours)]
    if not (fewer and case.runs.steady and all(theirs.keys() <= ours.keys() for _, ours, theirs in pairs)):
        return None
    left = [one for _, ours, theirs in pairs for name, one in ours.items() if name not in theirs]
    if need_nothing(left, [one for _, _, theirs in pairs for one in theirs.values()]):
        return None
    shorter, mixed = (
        case.sides.head.spoiling(f"route {name}", partial(_with_middle, change))
        for name, change in (("thinned", lambda own: own[::2]), ("mixed", lambda own: own[::2] + own[1::2]))
    )
    follows_order = case.has_score(mixed) and case.score(mixed) != case.score(case.head)
    if not (follows_order and case.planner.broken(case.beats(shorter, case.head))):
        return None
    steps, lost = min(fewer, key=lambda one: weight_of(one[0]))
    stop = rolls_of(search.variations.fields(steps[0]))[0].called(min(lost))
    words = f"now leaves out stops that the base makes, such as {stop}"
    return on_its_own(search, steps, Fault(0, "result", words))
