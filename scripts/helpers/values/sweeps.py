"""Changes that are made once in each place of a value, as chance seldom brings a rare one to the right place.

Each is made throughout its place, so that it meets whichever item matters.
"""

from __future__ import annotations

import re
from functools import partial
from typing import Callable, Iterator, Mapping, Sequence

from helpers.values.edges import day_of, edges
from helpers.values.mending import mended
from helpers.values.moves import Dice, Hints, shifting
from helpers.values.plain import (
    Value,
    keys_of,
    kind_of,
    mapped,
    nodes,
    part_at,
    parts_of,
    replaced,
    with_parts,
)
from helpers.values.shapes import Shape

Change = Callable[[Value, Shape], Value]
_PIECES = (",", " ", "\u00a0", "é", "-", "'", '"', "😀", ".", "/", "\\", "\n", ":", "%", "|")
_NUMBERS = re.compile(r"[0-9][^0-9]+[0-9]")
# The ends of months and of years, a leap day, and days that are whole years apart across it.
_EDGE_DAYS = [
    f"{year}-{day}" for year in (2023, 2024, 2025) for day in ("01-01", "01-31", "02-28", "03-01", "12-31")
]
_EDGE_DAYS += ["2024-02-29"]
_MOST_HINTED, _MOST_TWINS, _SHIFTS, _CALENDARS = 6, 8, 4, 20


def sweeps(value: Value, shape: Shape, hints: Hints) -> Iterator[Change]:
    """Those of lists come first, and then each piece of text in every place, the code's own marks first."""
    present = shape.by_place(value)
    for place, parts in present.items():
        yield from (partial(in_place, place, edge) for edge in edges(place, present))
        has_lines = any(isinstance(one, str) and "\n" in one.strip() for one in parts)
        for order in _ORDERS if place.item or has_lines else ():
            yield partial(in_place, place, partial(_rearranged, order))
        yield from [partial(in_place, place, lambda _: None)] * place.may_be_null
        for like in [one for one in parts if isinstance(one, str) and _NUMBERS.search(one)][:1]:
            for turn in range(_SHIFTS):
                yield partial(_throughout, shifting(like, place.examples, Dice(turn)))
    days = sorted({day for _, one in nodes(value) for day in [day_of(one)] if day})
    for turn in range(_CALENDARS * (0 < len(days) <= len(_EDGE_DAYS))):
        chosen = sorted(Dice(turn).sample(_EDGE_DAYS, len(days)))
        yield partial(_on_days, dict(zip(days, chosen)))
    marks = [one for one in dict.fromkeys(hints.texts) if len(one) < 4 and not one.isalnum()]
    for piece in dict.fromkeys([*marks[:_MOST_HINTED], *_PIECES]):
        for texts in filter(None, ({one for one in own if isinstance(one, str)} for own in present.values())):
            yield partial(_throughout, partial(_with_piece, texts, piece))


_ORDERS: Sequence[Callable[[list[Value]], list[Value]]] = (
    lambda items: items[::-1],
    lambda items: [one for one in items for _ in range(2)],
    lambda items: items + items,
    lambda items: items[1:] + items[:1],
)


def _rearranged(order: Callable[[list[Value]], list[Value]], value: Value) -> Value:
    if isinstance(value, str):
        return "\n".join(order(value.rstrip("\n").split("\n"))) + "\n" * value.endswith("\n")
    return with_parts(value, order(parts_of(value))) if kind_of(value) == "list" else value


def in_place(place: Shape, change: Callable[[Value], Value], value: Value, shape: Shape) -> Value:
    def walk(one: Value, own: Shape) -> Value:
        if own is place:
            return change(one)
        parts = [walk(part, own.of_part(key)) for key, part in zip(keys_of(one), parts_of(one))]
        return with_parts(one, parts) if parts else one

    return mended(walk(value, shape), shape)


def _throughout(change: Callable[[Value], Value], value: Value, _: Shape) -> Value:
    return with_parts(value, [mapped(part, change, keys=True) for part in parts_of(value)])


def _on_days(days: Mapping[str, str], value: Value, _: Shape) -> Value:
    def walk(one: Value) -> Value:
        day = days.get(day_of(one))
        if day:
            return (
                day + one[10:]
                if isinstance(one, str)
                else with_parts(one, [*map(int, day.split("-")), *one["v"][3:]])
            )
        keys = [*map(walk, keys_of(one))] if kind_of(one) == "map" else None
        return with_parts(one, [*map(walk, parts_of(one))], keys) if parts_of(one) else one

    return walk(value)


def other_values(value: Value, shape: Shape, hints: Hints) -> Iterator[Change]:
    """For each place, other usual values in it alone. A call with those, after one without, must not get the
    answer that a cache holds for the first.
    """
    for place in {own: 0 for own, part in shape.within(value) if type(part) in (bool, int, float, str)}:
        for turn in range(2):
            yield partial(in_place, place, partial(_another, place, hints, turn))


def _another(place: Shape, hints: Hints, turn: int, one: Value) -> Value:
    if not isinstance(one, str):
        return (
            (not one) if isinstance(one, bool) else one * (1 + turn) + 1 if type(one) in (int, float) else one
        )
    known = [
        x for x in (*place.examples, *hints.texts) if isinstance(x, str) and x != one and len(x) == len(one)
    ]
    return known[0] if known and not turn else one[:-2] + one[-2:][::-1]


def _with_piece(texts: set[str], piece: str, one: Value) -> Value:
    """These texts get it wherever they stand, so that what matched still does."""
    if not isinstance(one, str) or one not in texts:
        return one
    return one[: len(one) // 2 or 1] + piece + one[len(one) // 2 or 1 :]


def crowded(value: Value, shape: Shape, dice: Dice) -> Value:
    """An item of each list gets twins that differ from it in one number or text only.

    A cache whose key leaves something out takes such twins for the same.
    """
    if shape.item and kind_of(value) == "list" and parts_of(value):
        items, at = parts_of(value), dice.randrange(len(parts_of(value)))
        twins = [one for one in _twins(items[at], items, dice) if shape.item.allows(one)]
        twins = dice.sample(twins, min(len(twins), _MOST_TWINS))
        return mended(with_parts(value, [*items[: at + 1], *twins, *items[at + 1 :]]), shape)
    parts = [crowded(part, shape.of_part(key), dice) for key, part in zip(keys_of(value), parts_of(value))]
    return with_parts(value, parts) if parts and shape.fields else value


def _twins(item: Value, others: Sequence[Value], dice: Dice) -> Iterator[Value]:
    for path, one in nodes(item):
        if type(one) in (int, float):
            yield replaced(item, path, one + 1)
        for number in re.finditer(r"[0-9]{1,9}", one[:100]) if isinstance(one, str) else ():
            for new in (int(number[0]) + 1, dice.randint(0, 3 * int(number[0]) + 9)):
                yield replaced(
                    item, path, f"{one[: number.start()]}{new:0{len(number[0])}}{one[number.end() :]}"
                )
        other = dice.choice(others)
        is_alike = keys_of(other) == keys_of(item) and path in dict(nodes(other))
        if path and not parts_of(one) and is_alike and part_at(other, path) != one:
            yield replaced(item, path, part_at(other, path))
