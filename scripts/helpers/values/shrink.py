"""Smaller values, the boldest cuts first. search/shrinking.py drives the search."""

from __future__ import annotations

from itertools import zip_longest
from typing import Iterator

from helpers.values.plain import Value, is_tagged, keys_of, kind_of, length_of, parts_of, picked, with_parts
from helpers.values.shapes import Shape

_MOST_PARTS = 12  # that are each made smaller in turn


def smaller(value: Value, shape: Shape) -> Iterator[Value]:
    if type(value) in (int, float):
        yield from _simpler_numbers(value)
    count = length_of(value)
    if kind_of(value) == "text" or shape.item:
        yield from (picked(value, kept) for kept in _cuts(count))
    keys, parts = keys_of(value), parts_of(value)
    for at in (at for at, key in enumerate(keys) if str(key) in shape.optional):
        yield picked(value, [one for one in range(count) if one != at])
    lengths = [length_of(one) for one in parts if kind_of(one) == "list"]
    for length in (one for one in set(lengths) if lengths.count(one) > 1 or one == count):
        for kept in _cuts(length):  # rows of one length stay so, and a square stays square
            rows = with_parts(value, [picked(x, kept) if length_of(x) == length else x for x in parts])
            yield picked(rows, kept) if shape.item and length == count else rows
    if len(parts) <= _MOST_PARTS:
        inner = [_with_smaller(value, at, shape.of_part(key)) for at, key in enumerate(keys)]
        yield from (one for turn in zip_longest(*inner) for one in turn if one is not None)


def _with_smaller(value: Value, at: int, shape: Shape) -> Iterator[Value]:
    parts = parts_of(value)
    for part in smaller(parts[at], shape):
        yield with_parts(value, [*parts[:at], part, *parts[at + 1 :]])


def _cuts(count: int) -> Iterator[list[int]]:
    """The positions to keep."""
    width = count
    while width:
        starts = range(0, count, width)
        for start in starts if len(starts) <= _MOST_PARTS else (0, starts[-1]):
            yield [*range(start), *range(start + width, count)]
        width //= 2


def _simpler_numbers(number: float) -> Iterator[float]:
    if not abs(number) < 1e300:
        return
    kind = type(number)
    near = (0, 1, abs(number), round(number), round(number, 2), int(number / 10), int(number / 2))
    for one in dict.fromkeys(map(kind, near)):
        if (len(repr(one)), abs(one)) < (len(repr(number)), abs(number)):
            yield one


def size_of(value: Value) -> int:
    """What shrinking lowers."""
    own = value.get("v") if is_tagged(value) and not parts_of(value) else value
    return 2 + sum(map(size_of, parts_of(value))) if parts_of(value) else len(str(own))
