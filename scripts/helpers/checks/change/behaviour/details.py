"""Where the score is the size of an output that nothing reads back, the output must still hold its input."""

from __future__ import annotations

import random
from typing import Iterator

from helpers.checks.change.behaviour.confirming import Found, on_its_own
from helpers.checks.change.behaviour.faults import Fault, last_answer
from helpers.checks.change.behaviour.search import Search
from helpers.checks.change.sizes import is_a_size
from helpers.projects.cases import Steps, bare, numbered
from helpers.projects.recordings import Line
from helpers.values.plain import nodes, replaced

_MOST_CALLS, _MOST_NUMBERS, _MOST_HINTS = 3, 10, 4
_WIDTHS = (256, 65_536)


def _moves(search: Search, step: Line) -> Iterator[list[Line]]:
    """For some whole numbers, the call with each of some amounts added to that one."""
    variations, fields = search.variations, search.variations.fields(step)
    hinted = sorted({int(one) for one in variations.hints.numbers if one % 1 == 0 and one > _WIDTHS[0]})
    amounts = sorted({1, 2, 100, *_WIDTHS, *hinted[-_MOST_HINTS:]})
    numbers = [(path, one) for path, one in nodes(fields) if type(one) is int]
    for path, one in random.Random(0).sample(numbers, min(len(numbers), _MOST_NUMBERS)):
        made = (replaced(fields, path, one + by) for by in amounts)
        yield [variations.with_fields(step, other) for other in made if variations.shape(step).allows(other)]


def lost_detail(search: Search) -> Found | None:
    """The base's answer shows each change of a whole number, and the head's only some of them.

    A number that the head never shows may be one that it rightly leaves out.
    """
    if not is_a_size(search.case):
        return None
    names = {ours["name"] for ours, _ in search.case.sides.differing}
    calls = [steps for steps in search.measured if len(steps) == 1 and steps[0]["name"] in names]
    for steps in calls[:_MOST_CALLS]:
        step = bare(search.variations.lightened(steps, random.Random(0))[0])
        tried = [*_moves(search, step)]
        cases: list[Steps] = [[step], *([other] for moves in tried for other in moves)]
        sides = [[last_answer(one).get("result") for one in side.replies] for side in search.on_both(cases)]
        answers = iter([*zip(*sides)][1:])
        for moves in tried if None not in (sides[0][0], sides[1][0]) else ():
            own = [(other, ours, theirs) for other, (ours, theirs) in zip(moves, answers) if ours and theirs]
            lost = [other for other, _, theirs in own if theirs == sides[1][0]]
            if 0 < len(lost) < len(own) and all(ours != sides[0][0] for _, ours, _ in own):
                pair = numbered([{**step, "step": "first"}, lost[0]])
                words = "now gives one output for two inputs, which the base tells apart"
                return on_its_own(search, pair, Fault(1, "result", words))
    return None
