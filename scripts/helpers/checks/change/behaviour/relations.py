"""Promises that tie two calls together: an input is changed in a way that must not move the answer.

The base must keep each on every call that is tried. As it may do so by the way, the comments must state it.
"""

from __future__ import annotations

import re
from typing import Callable, Iterator, NamedTuple, Sequence

from helpers.checks.change.behaviour.confirming import Found, on_its_own
from helpers.checks.change.behaviour.faults import Fault, last_answer
from helpers.checks.change.behaviour.search import Search
from helpers.projects.cases import Steps, bare, numbered
from helpers.projects.replays import Reply
from helpers.projects.variations import weight_of
from helpers.values.compare import difference
from helpers.values.plain import Value, kind_of, length_of, mapped, parts_of, picked, with_parts

_MOST_CALLS, _FEWEST_PAIRS, _HEAVIEST, _SHORTEST = 12, 3, 20_000, 4


class Relation(NamedTuple):
    broken: str  # to follow "now"
    said: str  # comments that state it
    amounts: Sequence[float]
    changed: Callable[[Value, float], Value]  # a list among the arguments
    holds: Callable[[Value, Value, float], bool]  # of the first answer and the second


def _start(items: Value, share: float, more: int = 0) -> Value:
    return picked(items, range(int(length_of(items) * share) + more)) if kind_of(items) == "list" else None


def _scaled(value: Value, by: float) -> Value:
    return mapped(value, lambda x: x * by if type(x) in (int, float) else x)


def _moved(value: Value, by: float) -> Value:
    return mapped(value, lambda x: x + by if type(x) in (int, float) else x)


def _with_other_end(items: Value, share: float) -> Value:
    start = parts_of(_start(items, share))
    return with_parts(items, start + _scaled(parts_of(items)[len(start) :], 2))


def _starts_alike(first: Value, second: Value, share: float) -> bool:
    return bool(parts_of(first)) and difference(_start(first, share), second) is None


def _foresees_alike(first: Value, second: Value, share: float) -> bool:
    """Up to the first item that was changed, and at that one too."""
    is_aligned = kind_of(first) == kind_of(second) == "list" and length_of(first) == length_of(second) > 0
    return is_aligned and difference(_start(first, share, 1), _start(second, share, 1)) is None


def _stays_or(follows: Callable[[Value, float], Value]) -> Callable[[Value, Value, float], bool]:
    return lambda first, second, by: any(
        difference(one, second) is None for one in (first, follows(first, by))
    )


_RELATIONS = (
    Relation(
        "looks ahead, as it answers otherwise without the later items",
        r"\blive\b|causal|\bonline\b|real[- ]time"
        r"|\b(?:not?|never|without) \w* ?(?:look[- ]?ahead|future|peek)"
        r"|\bonly\b[^.]{0,40}(?:earlier|\bpast|previous|preceding|so far|before|up to|\b0\.\.)",
        (0.25, 0.4, 0.5, 0.6, 0.75, 0.9),
        _start,
        _starts_alike,
    ),
    Relation(
        "looks at what it is to foresee, as its answer for an item moves with that item or a later one",
        r"forecast|predict|backtest|\bknown\b[^.]{0,30}before|\bahead\b",
        (0.5, 0.7, 0.9),
        _with_other_end,
        _foresees_alike,
    ),
    Relation(
        "depends on the unit, as it answers otherwise with every number scaled",
        r"\b(?:any|arbitrary|whatever) (?:\w+ )?(?:unit|scale|gain|level|volume|amplitude)"
        r"|scale[- ](?:free|inv)"
        r"|(?:units?|scale|gain|amplitude|level)s? (?:\w+ )?(?:var(?:y|ies)|differs?)",
        (64, 1 / 64),  # powers of two, which round nothing
        _scaled,
        _stays_or(_scaled),
    ),
    Relation(
        "depends on where zero lies, as it answers otherwise with every number moved",
        r"\b(?:any|arbitrary|whatever) (?:\w+ )?(?:offset|baseline|origin)|(?:shift|translation)[- ]inv",
        (1024,),
        _moved,
        _stays_or(_moved),
    ),
)


def _pairs(search: Search, relation: Relation) -> Iterator[tuple[Steps, float]]:
    """A recorded call, followed by the same with its longest lists changed."""
    variations = search.variations
    calls = [one[0][0] for one in search.faithful() if len(one[0]) == 1 and weight_of(one[0]) < _HEAVIEST]
    stated = [
        one
        for one in calls
        if variations.source(one).promises(relation.said) or re.search(relation.said, one["name"])
    ]
    for step in stated[:_MOST_CALLS]:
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
    return relation.holds(first, second, by)


def broken_relation(search: Search) -> Found | None:
    """The head must break it twice, as once may be a tie that rounding decides."""
    for relation in _RELATIONS:
        pairs = sorted(_pairs(search, relation), key=lambda pair: weight_of(pair[0]))
        sides = [side.replies for side in search.on_both([steps for steps, _ in pairs])] if pairs else []
        for name in dict.fromkeys(steps[0]["name"] for steps, _ in pairs):
            own = [(*pair, a, b) for pair, a, b in zip(pairs, *sides) if pair[0][0]["name"] == name]
            kept = [(steps, _keeps(relation, by, a), _keeps(relation, by, b)) for steps, by, a, b in own]
            at_base = [a for _, a, _ in kept if a is not None]
            broken = [steps for steps, a, b in kept if a and b is False]
            # A base that gives one answer whatever it is asked keeps every relation, and shows none.
            results = {repr(one.get("result")) for _, _, base, _ in own for one in base["answers"]}
            if all(at_base) and len(at_base) >= _FEWEST_PAIRS and broken[1:] and len(results) > 1:
                return on_its_own(search, broken[0], Fault(1, "result", "now " + relation.broken))
    return None
