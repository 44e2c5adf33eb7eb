"""What every example happens to keep, though nothing says that it must: the rules that are not plain.

Variations may break these. But code that then crashes may only have been handed nonsense, such as a polygon
with no corners, unless its comments speak of that very case.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Callable, Iterator, NamedTuple

from helpers.values.plain import COLLECTIONS, Value, keys_of, kind_of, length_of, parts_of, scalars
from helpers.values.rules import column
from helpers.values.shapes import Shape
from helpers.values.source import Source

_FAR = 100  # times the largest number that was seen in a place
_SMALL, _MANY_EDGES = 1000, 50
_GRAPH = re.compile(r"(?i)graph|edges|^adj|neighbou?rs|^arcs")


class Habit(NamedTuple):
    broken: str  # to follow "on"
    vouched: str  # comments that allow for it
    keeps: Callable[[Shape, Value], bool]
    is_form: bool = False  # whether the right answer is in doubt without it, and not only that there is one


def _is_filled(shape: Shape, value: Value) -> bool:
    """A whole argument may always be empty."""
    return not shape.name[1:] or kind_of(value) not in (*COLLECTIONS, "text") or length_of(value) > 0


def _is_positive(_: Shape, value: Value) -> bool:
    return type(value) not in (int, float) or value > 0


def _is_near(shape: Shape, value: Value) -> bool:
    return type(value) not in (int, float) or abs(value) <= max(
        _SMALL, _FAR * max(shape.greatest, -shape.least)
    )


def _has_no_namesakes(shape: Shape, value: Value) -> bool:
    """Among texts, or in the first field of records."""
    first = parts_of(value)[:1] if shape.item else []
    own = column(value, str(keys_of(first[0])[0]) if first and parts_of(first[0]) else None) if first else []
    names = [one for one in own if isinstance(one, str)]
    return len(set(names)) == len(names)


def _edges(shape: Shape, value: Value) -> list[tuple[str, str]]:
    """Those of a graph, as the neighbours of each node or as pairs. Its name must say that it is one."""
    if not (shape.item and _GRAPH.search(shape.word)) or "*" in shape.name:
        return []
    if shape.item.fields:
        return [(repr(a), repr(b)) for a, b, *_ in (parts_of(row) + [0, 0] for row in parts_of(value))]
    rows = zip(keys_of(value), parts_of(value))
    ends = ((key, keys_of(row) if kind_of(row) == "map" else parts_of(row)) for key, row in rows)
    return [(repr(key), repr(next(scalars(end), None))) for key, own in ends for end in own]


def _of_graph(keeps: Callable[[list[tuple[str, str]]], bool]) -> Callable[[Shape, Value], bool]:
    """A few edges may be so by chance."""
    return lambda shape, value: keeps(_edges(shape, value)) or not _has_many_edges(shape)


@lru_cache(maxsize=1000)
def _has_many_edges(shape: Shape) -> bool:
    return any(len(_edges(shape, one)) >= _MANY_EDGES for one in shape.examples)


_HABITS = (
    Habit(
        "an edge from a node to itself",
        r"\bloop|itself",
        _of_graph(lambda own: all(a != b for a, b in own)),
        True,
    ),
    Habit(
        "an edge that comes twice",
        r"parallel|duplicate|multi-?graph|\btwice|repeat|more than on|several",
        _of_graph(lambda own: len({*own}) == len(own)),
        True,
    ),
    Habit(
        "an edge that comes both ways",
        r"\bdirected|one-way|parallel|duplicate|cycle",
        _of_graph(lambda own: not any(a != b and (b, a) in known for known in [{*own}] for a, b in own)),
        True,
    ),
    Habit(
        "an edge that has no way back",
        r"\bdirected|one-way",
        _of_graph(lambda own: {*own} == {(b, a) for a, b in own}),
        True,
    ),
    Habit("an empty part", r"\bempty|\bblank|\bno \w+s\b|\bwithout any", _is_filled),
    Habit("a number that is not positive", r"\bzero|\b0\b|negative|\bsigned", _is_positive),
    Habit("a far larger number", r"\blarge|\bhuge|\bany size|unbounded|overflow", _is_near),
    Habit("a name that comes twice", r"duplicate|\btwice|repeat|more than once", _has_no_namesakes),
)


@lru_cache(maxsize=10_000)
def _has(shape: Shape, habit: Habit) -> bool:
    return bool(shape.examples) and all(habit.keeps(shape, one) for one in shape.examples)


def broken_habits(shape: Shape, value: Value, source: Source, only_forms: bool = False) -> Iterator[str]:
    for own, part in shape.within(value):
        for habit in (one for one in _HABITS if one.is_form or not only_forms):
            is_broken = not habit.keeps(own, part) and _has(own, habit)
            yield from [habit.broken] * (is_broken and not source.says(habit.vouched))
