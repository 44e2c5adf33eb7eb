"""Changes that are made once in each place of a value, as chance seldom brings a rare one to the right place.

Each is made throughout its place, so that it meets whichever item matters.
"""

from __future__ import annotations

import re
from functools import partial
from itertools import product
from typing import Callable, Iterator, Mapping, Sequence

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
    picked,
    replaced,
    weight,
    with_parts,
)
from helpers.values.rules import form_of
from helpers.values.shapes import Shape
from helpers.values.vary import wherever_allowed

Change = Callable[[Value, Shape], Value]
_PIECES = (",", " ", "\u00a0", "é", "-", "'", '"', "😀", ".", "/", "\\", "\n", ":", "%", "|")
_NUMBERS = re.compile(r"[0-9][^0-9]+[0-9]")
_NUMERAL, _NUMERALS = re.compile(r"(?<![\w.-])[0-9]+(?![\w.:-])"), ("0", "-{}", "{}.5", "0{}")
_PAST_A_BYTE, _HEAVIEST_GROWN, _HEAVIEST_ITEM = 255, 60, 12
_MOST_RESPELLED, _MOST_NEIGHBOURS = 3, 4  # texts of an item, and numbers near a setting
_DAY = re.compile(r"[12][0-9]{3}-[01][0-9]-[0-3][0-9](?![0-9])")
# The ends of months and of years, a leap day, and days that are whole years apart across it.
_EDGE_DAYS = [
    f"{year}-{day}" for year in (2023, 2024, 2025) for day in ("01-01", "01-31", "02-28", "03-01", "12-31")
]
_EDGE_DAYS += ["2024-02-29"]
_MOST_HINTED, _MOST_TWINS, _SHIFTS, _CALENDARS, _MOST_LENDERS = 6, 8, 4, 20, 2


def sweeps(value: Value, shape: Shape, hints: Hints) -> Iterator[Change]:
    """Those of lists come first, and then each piece of text in every place, the code's own marks first."""
    present: dict[Shape, list[Value]] = {}
    for own, part in shape.within(value):
        present.setdefault(own, []).append(part)
    for place, parts in present.items():
        yield from (partial(_in_place, place, edge) for edge in _edges(place, parts))
        is_setting = len(place.name) == 1 and type(parts[0]) in (int, float)
        for number in _near_the_data(parts[0], present) if is_setting else ():
            yield partial(_in_place, place, lambda _, number=number: number)  # type: ignore[misc]
        yield from (partial(_in_place, place, change) for change in _newer_rows(place, present))
        has_lines = any(isinstance(one, str) and "\n" in one.strip() for one in parts)
        for order in _ORDERS if place.item or has_lines else ():
            yield partial(_in_place, place, partial(_rearranged, order))
        yield from [partial(_in_place, place, lambda _: None)] * place.may_be_null
        for like in [one for one in parts if isinstance(one, str) and _NUMBERS.search(one)][:1]:
            for turn in range(_SHIFTS):
                yield partial(_throughout, shifting(like, place.examples, Dice(turn)))
    days = sorted({day for _, one in nodes(value) for day in [_day_of(one)] if day})
    for turn in range(_CALENDARS * (0 < len(days) <= len(_EDGE_DAYS))):
        edges = sorted(Dice(turn).sample(_EDGE_DAYS, len(days)))
        yield partial(_on_days, dict(zip(days, edges)))
    marks = [one for one in dict.fromkeys(hints.texts) if len(one) < 4 and not one.isalnum()]
    for piece in dict.fromkeys([*marks[:_MOST_HINTED], *_PIECES]):
        for texts in filter(None, ({one for one in own if isinstance(one, str)} for own in present.values())):
            yield partial(_throughout, partial(_with_piece, texts, piece))


def _near_the_data(setting: float, present: Mapping[Shape, Sequence[Value]]) -> list[float]:
    """A threshold, such as the time now, on and beside those numbers of the items that are closest to it."""
    found = {
        x for own, parts in present.items() if "*" in own.name for x in parts if type(x) is type(setting)
    }
    closest = sorted(found, key=lambda x: (abs(x - setting), x))[:_MOST_NEIGHBOURS]
    return [*dict.fromkeys(x + step for x in closest for step in (0, 1, -1))]


def _newer_rows(place: Shape, present: Mapping[Shape, Sequence[Value]]) -> Iterator[Callable[[Value], Value]]:
    """One more row with other numbers, dated amid the dates of another place, as a new price may be."""

    def with_row(day: str, rows: Value) -> Value:
        def other(one: Value) -> Value:
            return day if _day_of(one) else 2 * one + 1 if type(one) in (int, float) and one > 5 else one

        return with_parts(rows, [*parts_of(rows), *(mapped(row, other) for row in parts_of(rows)[-1:])])

    own = [*place.item.fields.values()] if place.item else []
    if any(_day_of(one) for field in own for one in present.get(field, ())[:1]):
        for parts in (parts for other, parts in present.items() if other not in own):
            days = sorted(one for one in parts if isinstance(one, str) and _day_of(one))
            yield from (partial(with_row, day) for day in days[len(days) // 2 :][:1])


def _edges(place: Shape, parts: Sequence[Value]) -> Iterator[Callable[[Value], Value]]:
    """What code that tests a value for truth, or that counts in a byte, gets wrong."""
    texts = [one for one in parts if isinstance(one, str)]
    if texts:
        yield lambda one: "" if one == texts[-1] else one
    for form in _NUMERALS if any(_NUMERAL.search(one[:200]) for one in texts) else ():
        yield partial(_with_numeral, form)
    if any(type(one) in (int, float) for one in parts) and not place.is_of_a_date:
        yield lambda one: type(one)(0) if type(one) in (int, float) and one == parts[-1] else one
    for name in sorted(place.optional) if place.name else ():
        yield partial(_without, name)
    if place.item and weight(parts) < _HEAVIEST_GROWN:
        yield from (partial(_grown, is_distinct) for is_distinct in (True, False))
    first = next(
        (one for part in parts if place.item and kind_of(part) == "list" for one in parts_of(part)), None
    )
    paths = [path for path, one in nodes(first) if isinstance(one, str) and re.search("[A-Za-z]{3}", one)]
    for path, respell in product(paths[:_MOST_RESPELLED], _RESPELLINGS):
        yield partial(_with_twin, first, replaced(first, path, respell(part_at(first, path))))


_RESPELLINGS: Sequence[Callable[[str], str]] = (
    lambda text: text.translate(str.maketrans("aeiouAEIOU", "äéíöüÄÉÍÖÜ")),
    str.swapcase,
    lambda text: f" {text.replace(' ', '  ')} ",
)


def _with_twin(item: Value, twin: Value, items: Value) -> Value:
    """The twin may be the same to code that folds accents, case or spaces."""
    return with_parts(items, [item, twin, *parts_of(items)[1:]]) if parts_of(items)[:1] == [item] else items


def _with_numeral(form: str, one: Value) -> Value:
    return _NUMERAL.sub(lambda old: form.format(old[0]), one, 1) if isinstance(one, str) else one


def _without(name: str, record: Value) -> Value:
    return (
        picked(record, [at for at, key in enumerate(keys_of(record)) if key != name])
        if parts_of(record)
        else record
    )


def _grown(is_distinct: bool, items: Value) -> Value:
    """With just more items than a byte counts. The distinct ones are the same in each list, and so meet."""
    last = parts_of(items)[-1] if kind_of(items) == "list" and parts_of(items) else None
    if last is None or weight(last) > _HEAVIEST_ITEM or (is_distinct and type(last) not in (int, float, str)):
        return items
    counts = range(1000, 1000 + _PAST_A_BYTE)
    more = (
        [f"w{at}" if isinstance(last, str) else type(last)(at) for at in counts]
        if is_distinct
        else [last] * len(counts)
    )
    return with_parts(items, parts_of(items) + more)


def broad_sweeps(value: Value, shape: Shape) -> Iterator[Change]:
    """For a value with many items. Every number moves, or else a third of the items of one place change, so
    that odd ones meet usual ones in many ways at once.
    """
    present: dict[Shape, list[Value]] = {}
    for own, part in shape.within(value):
        if type(part) in (int, float, str) and not own.is_of_a_date:
            present.setdefault(own, []).append(part)
    yield from (partial(_all_numbers, move) for move in _MOVES)
    places = [one for one in present if "*" in one.name]
    for place in places:
        lenders = [
            own for one, own in present.items() if one is not place and _are_alike(own, present[place])
        ]
        for values in lenders[:_MOST_LENDERS]:
            yield _in_a_third(place, lambda _, dice, values=values: dice.choice(values))  # type: ignore[misc]
    for change in _OF_A_THIRD:
        for place in places:
            yield _in_a_third(place, partial(change, place, present[place]))


_MOVES: Sequence[Callable[[Value], Value]] = (lambda x: -x, lambda x: x * 1000, lambda x: x + 10**6)
# Each is given a place, the values that stand there, one of those, and dice.
_OF_A_THIRD: Sequence[Callable[[Shape, Sequence[Value], Value, Dice], Value]] = (
    lambda place, values, one, dice: dice.choice(values[:2]),
    lambda place, values, one, dice: None if place.may_be_null else one,
    lambda place, values, one, dice: type(one)(),
    lambda place, values, one, dice: one.swapcase() if isinstance(one, str) else -one,
    lambda place, values, one, dice: dice.choice(values),
    lambda place, values, one, dice: one if isinstance(one, str) else one * dice.choice((10, 30)),
)


def _are_alike(ours: Sequence[Value], theirs: Sequence[Value]) -> bool:
    """Texts of one form, such as dates, or of which some stand in both places."""
    forms = {form_of(one[0][:100]) if isinstance(one[0], str) else "" for one in (ours, theirs)}
    is_shared = len(forms) == 1 and min(forms).count("0") > 1
    return is_shared or ("" not in forms and not {*ours}.isdisjoint(theirs))


def _all_numbers(move: Callable[[Value], Value], value: Value, shape: Shape) -> Value:
    return wherever_allowed(value, shape, move)


def _in_a_third(place: Shape, change: Callable[[Value, Dice], Value]) -> Change:
    dice = Dice(0)

    def some(one: Value) -> Value:
        return change(one, dice) if type(one) in (int, float, str) and dice.random() < 1 / 3 else one

    return partial(_in_place, place, some)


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


def _in_place(place: Shape, change: Callable[[Value], Value], value: Value, shape: Shape) -> Value:
    def walk(one: Value, own: Shape) -> Value:
        if own is place:
            return change(one)
        parts = [walk(part, own.of_part(key)) for key, part in zip(keys_of(one), parts_of(one))]
        return with_parts(one, parts) if parts else one

    return mended(walk(value, shape), shape)


def _throughout(change: Callable[[Value], Value], value: Value, _: Shape) -> Value:
    return with_parts(value, [mapped(part, change, keys=True) for part in parts_of(value)])


def _day_of(value: Value) -> str:
    if kind_of(value) == "new" and value["as"] in ("datetime:date", "datetime:datetime"):
        return "{:04}-{:02}-{:02}".format(*value["v"])
    return value[:10] if isinstance(value, str) and _DAY.match(value) else ""


def _on_days(days: Mapping[str, str], value: Value, _: Shape) -> Value:
    def walk(one: Value) -> Value:
        day = days.get(_day_of(one))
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
            yield partial(_in_place, place, partial(_another, place, hints, turn))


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
        if path and not parts_of(one) and path in dict(nodes(other)) and part_at(other, path) != one:
            yield replaced(item, path, part_at(other, path))
