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

_MOST_GROUPS, _FEWEST_GROUPS, _FEWEST_SIZES, _MOST_TESTS = 300, 5, 3, 6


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


def _groups(search: Search) -> tuple[list[tuple[int, Steps]], list[tuple[int, Steps]]]:
    """The base's and the head's, of the measure's calls."""
    calls = search.single_calls()
    ours, theirs = (
        [one for steps, *both in calls for one in _alone(steps[0], last_answer(both[side]).get("result"))]
        for side in (0, 1)
    )
    return ours[:_MOST_GROUPS], theirs[:_MOST_GROUPS]


def refused_group(search: Search) -> Found | None:
    """A function of the base's, such as `fits(load)`, says yes to all its groups, and no to the head's."""
    ours, theirs = _groups(search)
    modules = {file: module for module, file in search.replays.setting["modules"].items()}
    tests = [
        {"file": file, "module": modules[file], "name": name, "role": "function", "step": "0", "names": []}
        for file, offered in search.recorded[1].interfaces.items()
        for name, signature in offered.items()
        if len(signature.get("parameters", ())) == 1 and "." not in name and not signature.get("imported")
        if len(ours) >= _FEWEST_GROUPS and name != ours[0][1][0]["name"] and file in modules
    ]
    for test in tests[:_MOST_TESTS]:
        cases = [[{**test, "args": [steps[0]["args"][at]]}] for at, steps in (*ours, *theirs)]
        said = [
            last_answer(one).get("result") for one in search.replayed([search.case.base], cases)[0].replies
        ]
        refused = [one[1] for one, answer in zip(theirs, said[len(ours) :]) if answer is False]
        if refused and all(answer is True for answer in said[: len(ours)]):
            found = _shown(search, [one for one in theirs if one[1] in refused])
            words = f"now makes a group to which the base's {test['name']}() says no"
            return on_its_own(search, found, Fault(0, "result", words)) if found else None
    return None


def _shown(search: Search, groups: Sequence[tuple[int, Steps]]) -> Steps | None:
    """The smallest that the head keeps whole and the base does not, when each is given only its items."""
    base, head = search.on_both([steps for _, steps in groups])
    counted = (
        (one[1], _count(*one, a), _count(*one, b)) for one, a, b in zip(groups, base.replies, head.replies)
    )
    return min((steps for steps, a, b in counted if a > b == 1), key=lambda one: len(repr(one)), default=None)


def overfull_group(search: Search) -> Found | None:
    """The base must keep each of its own groups whole, in any order, and those must vary in size: one that
    only counts its items may well be too careful.
    """
    (ours, theirs), dice = _groups(search), random.Random(0)
    items = [parts_of(steps[0]["args"][at]) for at, steps in ours]
    if len(ours) < _FEWEST_GROUPS or len({*map(len, items)}) < _FEWEST_SIZES or not theirs:
        return None
    ours += [
        (at, _with_items(steps[0], at, dice.sample(own, len(own)))) for (at, steps), own in zip(ours, items)
    ]
    replies = search.replayed([search.case.base], [steps for _, steps in ours])[0].replies
    found = (
        _shown(search, theirs) if {_count(*one, reply) for one, reply in zip(ours, replies)} == {1} else None
    )
    if not found or _follows_order(search):
        return None
    return on_its_own(search, found, Fault(0, "result", "now puts items together that the base cannot"))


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
