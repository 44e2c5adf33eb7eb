"""Do the items that the head puts together fit together? The base is handed each group alone, and says."""

from __future__ import annotations

import random
from typing import Iterator, Sequence

from helpers.checks.change.behaviour.confirming import Found, on_its_own
from helpers.checks.change.behaviour.faults import Fault, last_answer
from helpers.checks.change.behaviour.search import Search
from helpers.projects.cases import Steps, bare
from helpers.projects.recordings import Line
from helpers.projects.replays import Reply
from helpers.values.plain import Value, kind_of, parts_of, with_parts
from helpers.values.traits import groups_of

_MOST_GROUPS, _FEWEST_GROUPS, _FEWEST_SIZES = 300, 5, 3


def _alone(step: Line, result: Value) -> Iterator[tuple[int, Steps]]:
    """For each group of several items, the place of their argument, and the call with only those."""
    for at, items in (one for one in enumerate(step["args"]) if kind_of(one[1]) == "list"):
        for group in (one for one in groups_of(items, result) if one[1:]):
            yield at, _with_items(step, at, group)


def _with_items(step: Line, at: int, items: Sequence[Value]) -> Steps:
    args = [*step["args"][:at], with_parts(step["args"][at], items), *step["args"][at + 1 :]]
    return [{**bare(step), "args": args, "seconds": step.get("seconds", 0)}]


def _count(at: int, steps: Steps, reply: Reply) -> int:
    """Of the groups in the reply, or 0 if it is no grouping."""
    return len([*filter(None, groups_of(steps[0]["args"][at], last_answer(reply).get("result")))])


def overfull_group(search: Search) -> Found | None:
    """The base must keep each of its own groups whole, in any order, and those must vary in size: one that
    only counts its items may well be too careful.
    """
    calls = [one for one in search.faithful() if len(one[0]) == 1 and one[0] in search.measured]
    ours, theirs = (
        [one for steps, *both in calls for one in _alone(steps[0], last_answer(both[side]).get("result"))]
        for side in (0, 1)
    )
    ours, theirs, dice = ours[:_MOST_GROUPS], theirs[:_MOST_GROUPS], random.Random(0)
    items = [parts_of(steps[0]["args"][at]) for at, steps in ours]
    if len(ours) < _FEWEST_GROUPS or len({*map(len, items)}) < _FEWEST_SIZES or not theirs:
        return None
    ours += [
        (at, _with_items(steps[0], at, dice.sample(own, len(own)))) for (at, steps), own in zip(ours, items)
    ]
    replies = search.replayed([search.case.base], [steps for _, steps in ours + theirs])[0].replies
    counts = [_count(*one, reply) for one, reply in zip(ours + theirs, replies)]
    split = [one for one, count in zip(theirs, counts[len(ours) :]) if count > 1]
    if {*counts[: len(ours)]} != {1} or not split or _follows_order(search):
        return None
    at_head = search.replayed([search.case.head], [steps for _, steps in split])[0].replies
    shown = [one for one, reply in zip(split, at_head) if _count(*one, reply) == 1]
    if not shown:
        return None
    steps = min((steps for _, steps in shown), key=lambda one: len(repr(one)))
    return on_its_own(search, steps, Fault(0, "result", "now puts items together that the base cannot"))


def _follows_order(search: Search) -> bool:
    """Where the score moves with the order in a group, as on a route, so may what fits."""
    case, dice = search.case, random.Random(0)

    def of_group(group: Value) -> Value:
        own = parts_of(group)
        made = dice.sample(own, len(own)) if kind_of(group) == "list" else [*map(of_group, own)]
        return with_parts(group, made) if own else group

    def shuffled(result: Value) -> Value:
        return with_parts(result, [*map(of_group, parts_of(result))]) if parts_of(result) else result

    source = case.sides.head.spoiling("shuffled groups", shuffled)
    return not case.has_score(source) or case.score(source) != case.score(case.head)
