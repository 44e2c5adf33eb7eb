"""Promises that tie two calls together: an input is changed in a way that must not move the answer.

The base must keep each on every call that is tried. As it may do so by the way, the comments must state it.
"""

from __future__ import annotations

from typing import Callable, Iterator, NamedTuple, Sequence

from helpers.checks.change.behaviour.confirming import Found, on_its_own
from helpers.checks.change.behaviour.faults import Fault, last_answer
from helpers.checks.change.behaviour.search import Search
from helpers.projects.cases import Steps, bare, numbered
from helpers.projects.replays import Reply
from helpers.projects.variations import weight_of
from helpers.values.compare import difference
from helpers.values.plain import Value, kind_of, length_of, mapped, parts_of, picked

_MOST_CALLS, _FEWEST_PAIRS, _HEAVIEST, _SHORTEST = 12, 3, 20_000, 4


class Relation(NamedTuple):
    broken: str  # to follow "now"
    said: str  # comments that state it
    amounts: Sequence[float]
    changed: Callable[[Value, float], Value]  # a list among the arguments, or the answer that follows it
    may_stay: bool = True  # whether the answer may also be the very same


def _start(items: Value, share: float) -> Value:
    return picked(items, range(int(length_of(items) * share))) if kind_of(items) == "list" else None


def _of_numbers(change: Callable[[float, float], float]) -> Callable[[Value, float], Value]:
    return lambda value, by: mapped(value, lambda x: change(x, by) if type(x) in (int, float) else x)


_RELATIONS = (
    Relation(
        "looks ahead, as it answers otherwise without the later items",
        r"\blive\b|causal|\bonline\b|real[- ]time"
        r"|\b(?:not?|never|without) \w* ?(?:look[- ]?ahead|future|peek)"
        r"|\bonly\b[^.]{0,40}(?:earlier|\bpast|previous|preceding|so far|before|up to|\b0\.\.)",
        (0.25, 0.4, 0.5, 0.6, 0.75, 0.9),
        _start,
        may_stay=False,
    ),
    Relation(
        "depends on the unit, as it answers otherwise with every number scaled",
        r"\b(?:any|arbitrary|whatever) (?:\w+ )?(?:unit|scale|gain|level|volume|amplitude)"
        r"|scale[- ](?:free|inv)"
        r"|(?:units?|scale|gain|amplitude|level)s? (?:\w+ )?(?:var(?:y|ies)|differs?)",
        (64, 1 / 64),  # powers of two, which round nothing
        _of_numbers(lambda x, by: x * by),
    ),
    Relation(
        "depends on where zero lies, as it answers otherwise with every number moved",
        r"\b(?:any|arbitrary|whatever) (?:\w+ )?(?:offset|baseline|origin)|(?:shift|translation)[- ]inv",
        (1024,),
        _of_numbers(lambda x, by: x + by),
    ),
)


def _pairs(search: Search, relation: Relation) -> Iterator[tuple[Steps, float]]:
    """A recorded call, followed by the same with its longest lists changed."""
    variations = search.variations
    calls = [one[0][0] for one in search.faithful() if len(one[0]) == 1 and weight_of(one[0]) < _HEAVIEST]
    for step in [one for one in calls if variations.source(one).says(relation.said)][:_MOST_CALLS]:
        fields = variations.fields(step)
        longest = max([_SHORTEST, *(len(parts_of(one)) for one in fields.values() if kind_of(one) == "list")])
        lists = [name for name, one in fields.items() if len(parts_of(one)) == longest]
        for by in relation.amounts if lists else ():
            other = variations.with_fields(
                step, {**fields, **{name: relation.changed(fields[name], by) for name in lists}}
            )
            yield (
                numbered([{**bare(step), "step": "first"}, {**other, "seconds": step.get("seconds", 0)}]),
                by,
            )


def _keeps(relation: Relation, by: float, reply: Reply) -> bool | None:
    if "result" not in last_answer(reply) or "result" not in reply["answers"][0]:
        return None
    first, second = (one["result"] for one in reply["answers"])
    expected = [relation.changed(first, by), *[first] * relation.may_stay]
    return any(difference(one, second) is None for one in expected)


def broken_relation(search: Search) -> Found | None:
    """The head must break it twice, as once may be a tie that rounding decides."""
    for relation in _RELATIONS:
        pairs = sorted(_pairs(search, relation), key=lambda pair: weight_of(pair[0]))
        sides = search.on_both([steps for steps, _ in pairs]) if pairs else ()
        kept = [[_keeps(relation, by, one) for (_, by), one in zip(pairs, side.replies)] for side in sides]
        for name in dict.fromkeys(steps[0]["name"] for steps, _ in pairs):
            own = [(steps, a, b) for (steps, _), a, b in zip(pairs, *kept) if steps[0]["name"] == name]
            at_base = [a for _, a, _ in own if a is not None]
            broken = [steps for steps, a, b in own if a and b is False]
            if all(at_base) and len(at_base) >= _FEWEST_PAIRS and broken[1:]:
                return on_its_own(search, broken[0], Fault(1, "result", "now " + relation.broken))
    return None
