"""Sweeps of a large value, in which one run tries a change on many items."""

from __future__ import annotations

from functools import partial
from typing import Callable, Iterator, Sequence

from helpers.values.edges import days_for, with_later_rows
from helpers.values.moves import Dice
from helpers.values.plain import Value
from helpers.values.rules import form_of
from helpers.values.shapes import Shape
from helpers.values.sweeps import Change, in_place
from helpers.values.vary import wherever_allowed

_MOST_LENDERS = 2  # other places whose values one place gets


def broad_sweeps(value: Value, shape: Shape) -> Iterator[Change]:
    """For a value with many items. Every number moves, or else a third of the items of one place change, so
    that odd ones meet usual ones in many ways at once.
    """
    present = {
        place: own
        for place, parts in shape.by_place(value).items()
        if (own := [one for one in parts if type(one) in (int, float, str)]) and not place.is_of_a_date
    }
    yield from (partial(_all_numbers, move) for move in _MOVES)
    places = [one for one in present if "*" in one.name]
    yield from (_in_a_third(place, lambda *_: 1) for place in places if place.is_never_set)
    for place in places:
        lenders = [
            own for one, own in present.items() if one is not place and _are_alike(own, present[place])
        ]
        for values in lenders[:_MOST_LENDERS]:
            yield _in_a_third(place, lambda _, dice, values=values: dice.choice(values))  # type: ignore[misc]
    for table in (one for one in shape.below() if one.item and one.item.fields):
        for day in days_for(table, present):
            yield partial(in_place, table, partial(with_later_rows, day, slice(None)))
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

    return partial(in_place, place, some)
