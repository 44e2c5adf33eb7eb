"""What every example happens to keep, though nothing says that it must: the rules that are not plain.

Variations may break these. But code that then crashes may only have been handed nonsense, such as a polygon
with no corners, unless its comments speak of that very case.
"""

from __future__ import annotations

from typing import Callable, Iterator, NamedTuple

from helpers.values.plain import COLLECTIONS, Value, keys_of, kind_of, length_of, parts_of
from helpers.values.rules import column
from helpers.values.shapes import Shape
from helpers.values.source import Source

_FAR = 100  # times the largest number that was seen in a place
_SMALL = 1000


class Habit(NamedTuple):
    broken: str  # to follow "on"
    vouched: str  # comments that allow for it
    keeps: Callable[[Shape, Value], bool]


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


_HABITS = (
    Habit("an empty part", r"\bempty|\bblank|\bno \w+s\b|\bwithout any", _is_filled),
    Habit("a number that is not positive", r"\bzero|\b0\b|negative|\bsigned", _is_positive),
    Habit("a far larger number", r"\blarge|\bhuge|\bany size|unbounded|overflow", _is_near),
    Habit("a name that comes twice", r"duplicate|\btwice|repeat|more than once", _has_no_namesakes),
)


def broken_habits(shape: Shape, value: Value, source: Source) -> Iterator[str]:
    for own, part in shape.within(value):
        for habit in _HABITS if own.examples else ():
            is_broken = not habit.keeps(own, part) and all(habit.keeps(own, one) for one in own.examples)
            yield from [habit.broken] * (is_broken and not source.says(habit.vouched))
