"""What moved the base's answers must still move the head's, and nothing else may."""

from __future__ import annotations

import random
from functools import partial
from typing import Iterator, Sequence

from helpers.checks.change.behaviour.confirming import Found, on_its_own
from helpers.checks.change.behaviour.faults import Fault, last_answer, parts_differing
from helpers.checks.change.behaviour.search import Search
from helpers.checks.change.behaviour.stages import QUICK, seconds_of
from helpers.checks.change.case import ChangeCase
from helpers.projects.cases import Steps, bare, numbered, references
from helpers.projects.recordings import Line
from helpers.projects.replays import Reply
from helpers.projects.variations import FEW_STEPS, weight_of
from helpers.values.edges import with_field
from helpers.values.plain import Value
from helpers.values.shapes import Shape, reads_as_number
from helpers.values.sweeps import in_place
from helpers.values.vary import throughout

_PAIRS, _TRIPLES, _OFTEN = 12, 25, 8
_QUESTIONS, _FEWEST_SHOWN, _HEAVIEST = 12, 3, 100_000  # the last in words


def _differ(step: Line, ours: Reply, theirs: Reply) -> bool | None:
    a, b = last_answer(ours), last_answer(theirs)
    return "result" in parts_differing(step, a, b) if "result" in a and "result" in b else None


def ignored_parameter(search: Search) -> Found | None:
    """A setting that often changed the base's answer, and never changes the head's."""
    dice, pairs = random.Random(1), {}  # type: ignore[var-annotated]
    for (step,) in search.lone_calls(400)[::-1]:
        fields = search.variations.with_defaults(step)
        for name, value in fields.items():
            own = pairs.setdefault((step["name"], name), [])
            if type(value) in (bool, int, float) and len(own) < _PAIRS and len(fields) > 1:
                other = (
                    not value
                    if isinstance(value, bool)
                    else type(value)(dice.choice((1, value / 2, 2 * value + 1, 30 * value, 300 * value)))
                )
                given = {**search.variations.fields(step), name: other}
                if other != value and search.variations.shape(step).allows(given):
                    own.append([step, search.variations.with_fields(step, given)])
    cases = [[step] for own in pairs.values() for pair in own for step in pair]
    replies = iter(zip(*(side.replies for side in search.on_both(cases)))) if cases else iter(())
    for (_, name), own in pairs.items():
        moved = []
        for pair in own:
            first, second = next(replies), next(replies)
            moved.append([_differ(pair[0], first[side], second[side]) for side in (0, 1)])
        shown = [pair for pair, (at_base, at_head) in zip(own, moved) if at_base and at_head is False]
        if 3 * len(shown) >= _PAIRS and not any(at_head for _, at_head in moved):
            steps = numbered([{**shown[-1][0], "step": "first"}, shown[-1][1]])
            return on_its_own(
                search, steps, Fault(1, "result", f"now ignores {name}, which changed its answer")
            )
    return None


def _unused_fields(case: ChangeCase, shape: Shape) -> Iterator[tuple[Shape, str, Value]]:
    """Those that only the base's code names, each with a value that no recorded call has."""
    for place in (one for one in shape.below() if one.name):
        for name, own in place.fields.items():
            first = own.examples[0]
            is_fixed = (
                type(first) in (int, float) and own.examples.count(first) == len(own.examples) >= _OFTEN
            )
            if case.uses_at_base[name.encode()] and not case.uses_at_head[name.encode()]:
                yield from [(place, name, place.unseen[name])] if name in place.unseen else ()
                yield from [(place, name, 2 * first + 3)] if is_fixed else ()


def ignored_field(search: Search) -> Found | None:
    """A field that moves the base's answers and never the head's. As no recorded call has it, or all have
    the same number there, no gain can come of dropping it.
    """
    variations, pairs = search.variations, {}  # type: ignore[var-annotated]
    for steps, _, _ in sorted(search.faithful(), key=lambda one: weight_of(one[0]))[:_PAIRS]:
        steps = [*map(bare, steps[:FEW_STEPS])]
        fields, shape = variations.fields(steps[-1]), variations.shape(steps[-1])
        for place, name, value in _unused_fields(search.case, shape):
            given = in_place(place, partial(with_field, name, value), fields, shape)
            other = {**variations.with_fields(steps[-1], given), "step": "other", "seconds": QUICK}
            pairs.setdefault(name, []).append(numbered([*steps, other]))

    def moves(steps: Steps, reply: Reply) -> bool | None:
        return _differ(steps[-1], {"answers": reply["answers"][:-1], "void": reply["void"]}, reply)

    for name, own in pairs.items():
        base, head = ([*map(moves, own, side.replies)] for side in search.on_both(own))
        shown = [steps for steps, ours, theirs in zip(own, base, head) if ours and theirs is False]
        if shown and not any(head):
            words = f"now ignores the field {name}, which changed its answer"
            return on_its_own(search, shown[0], Fault(len(shown[0]) - 1, "result", words))
    return None


def _blanks(search: Search, step: Line) -> Iterator[tuple[str, list[Line]]]:
    """For each number in a record of the call, the call as it was, with that blank, and with that 0."""
    variations, fields = search.variations, search.variations.fields(step)
    for place, (first, *_) in variations.shape(step).by_place(fields).items():
        is_text = reads_as_number(first)
        is_a_field = len(place.name) == 2 and "*" not in place.name
        if is_a_field and (is_text or type(first) in (int, float)):
            values = (first, "", "0") if is_text else (first, None, type(first)())
            given = (throughout(fields, variations.shape(step), place, lambda _: one) for one in values)  # noqa: B023
            yield place.word, [variations.with_fields(step, one) for one in given]


def blank_as_zero(search: Search) -> Found | None:
    """The base's model tells a missing measurement from one of 0. The head's heeds it, and never does."""
    trained = next((steps for steps in search.measured if steps[_QUESTIONS:] and references(steps[-1])), None)
    if not trained or weight_of(trained[:-_QUESTIONS]) > _HEAVIEST:
        return None
    fitting = [one for one in trained if one["name"] != trained[-1]["name"]]
    asked = [one for one in trained if one["name"] == trained[-1]["name"]]
    tried = [pair for step in asked[:: 1 + len(asked) // _QUESTIONS] for pair in _blanks(search, step)]
    if not tried or fitting[FEW_STEPS:]:
        return None

    def after_fitting(calls: Sequence[Line]) -> Steps:
        seconds = seconds_of(asked) / len(asked)
        more = ({**one, "step": f"asked {at}", "seconds": seconds} for at, one in enumerate(calls))
        return numbered([*fitting, *more])

    def triples(reply: Reply) -> list[list[Value]]:
        results = [one.get("result", ...) for one in reply["answers"][len(fitting) :]]
        return [results[at : at + 3] for at in range(0, len(results) - 2, 3)]

    sides = search.on_both([after_fitting([one for _, own in tried for one in own])])
    base, head = (triples(side.replies[0]) for side in sides)
    for name in dict.fromkeys(name for name, _ in tried):
        own = [(calls, a, b) for (one, calls), a, b in zip(tried, base, head) if one == name]
        shown = [calls for calls, a, b in own if a[1] != a[2] and b[0] != b[2] and ... not in (*a, *b)]
        if shown[_FEWEST_SHOWN - 1 :] and all(b[1] == b[2] for _, _, b in own):
            steps = after_fitting(shown[0][1:2])
            return on_its_own(
                search, steps, Fault(len(steps) - 1, "result", f"now reads a blank {name} as 0")
            )
    return None


def remembered_input(search: Search) -> Found | None:
    """An answer that another input, just before it, changes, though the same input does not."""
    dice, triples = random.Random(2), []
    for (step,) in search.lone_calls(10 * _TRIPLES)[::10]:
        other = search.variations.varied([step], dice)[-1]
        call = {**bare(other), "reuses": "", "step": "last"}
        triples.append([numbered(steps) for steps in ([call], [{**call, "step": "0"}, call], [step, call])])
    sides = search.on_both([steps for triple in triples for steps in triple], alone=True) if triples else []
    for at, triple in enumerate(triples):
        step = triple[0][0]
        moved = [
            [_differ(step, side.replies[3 * at], side.replies[3 * at + n]) for n in (1, 2)] for side in sides
        ]
        if moved == [[False, False], [False, True]]:
            again = search.replayed([search.case.head], triple * 2, 1, alone=True)[0].replies
            if all(_differ(step, sides[1].replies[3 * at + n % 3], again[n]) is False for n in range(6)):
                return on_its_own(
                    search,
                    triple[2],
                    Fault(1, "result", "now gives an answer that depends on the call before"),
                )
    return None
