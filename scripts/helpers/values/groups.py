"""The promises of an answer that deals out the items of an argument: each once, and within a capacity."""

from __future__ import annotations

from collections import Counter
from itertools import groupby, product
from typing import List, Mapping, Sequence

from helpers.values.plain import WIDEST_RECORD, Value, fields_of, keys_of, kind_of, parts_of
from helpers.values.plans import Plan, need_nothing
from helpers.values.rules import column
from helpers.values.timetables import Promises

Loads = Sequence[List[Value]]
_NEARLY_FULL, _ROUNDING = 0.95, 1e-6


def numbers_in(items: Value, key: str | None) -> list[float]:
    """Empty unless every item has one there."""
    found = [x for x in column(items, key) if type(x) in (int, float)]
    return found if len(found) == len(parts_of(items)) else []


def of_groups(given: Mapping[str, Value], result: Value, limits: Mapping[str, float]) -> Promises:
    plan = Plan(given, result)
    loads = [[plan.items[at] for at in own] for own in plan.lists().values()]
    if plan.has_names:
        yield from _of_names(plan, 1 < len(loads) < len(plan.items))
        yield from _of_needs(plan, loads) if kind_of(result) == "list" else ()
    elif plan.items and (plan.named or list in map(type, parts_of(result))):
        # Numbers under keys may be an index, whose form is the code's own business.
        shows = 1 < len(loads) < len(plan.items) and all(map(plan.is_listed, plan.lists())) or None
        yield f"does not put each item of {plan.jobs.name} into one group", plan.has_each_once and shows
    yield from _kept_apart(plan, loads)
    yield from _of_totals(plan, loads)
    yield from _of_turns(plan)
    yield from _within_capacity({**limits, **given}, loads or _trips(plan, result))


def _of_names(plan: Plan, is_grouped: bool) -> Promises:
    """A plan may well find more uses for a machine, or fewer. The jobs come first, or are all named."""
    name, named = plan.jobs.name, Counter(at for _, at in plan.named)
    is_whole, is_first = len(named) == len(plan.items), plan.jobs.path[0] == 0
    shows = len(named) > 2 and (is_whole or is_first) or None
    yield f"names an item of {name} more than once", max(named.values()) == 1 and shows
    # The first gives way if the head leaves out items of the measure's, which may be the point of the change.
    yield f"leaves out an item of {name}", is_whole and (is_grouped or None)
    if not is_whole:
        left = [fields_of(one) for at, one in enumerate(plan.items) if at not in named]
        is_whole = need_nothing(left, [fields_of(plan.items[at]) for at in named])
    yield f"does not put each item of {name} into one group", is_whole and (is_grouped or None)


def _of_needs(plan: Plan, loads: Loads) -> Promises:
    """In a running order, or in rounds. A plan with times has them in its fields, and may be in any order."""
    is_an_order = loads or all(len(plan.beside(path)) < 2 for path, _ in plan.named)
    steps: dict[str, list[int]] = {}
    for field, own, other in plan.needs() if is_an_order else ():
        steps.setdefault(field, []).append(own[0] - other[0])
    for field, own_steps in steps.items():
        yield (
            f"lets an item come no later than the one in its field {field}, out of order",
            min(own_steps) > 0,
        )


def _trips(plan: Plan, route: Value) -> Loads:
    """Of a route that comes back again and again to where it starts, the items on each way round."""
    stops, places = parts_of(route), {path[0]: at for path, at in plan.named if not path[1:]}
    runs = groupby(range(len(stops)), lambda at: stops[at] == stops[0])
    trips = [[*own] for is_home, own in runs if not is_home]
    is_round = stops[:1] == stops[-1:] and all(at in places for trip in trips for at in trip)
    return (
        [[plan.items[places[at]] for at in trip] for trip in trips]
        if is_round and kind_of(route) == "list"
        else []
    )


def _within_capacity(arguments: Mapping[str, Value], loads: Loads) -> Promises:
    """An argument may bound a group's total, perhaps with another as the gap between its items.

    An answer shows that only where some group is nearly full.
    """
    numbers = {name: x for name, x in arguments.items() if type(x) in (int, float) and x > 0}
    for key in [None, *map(str, keys_of(loads[0][0])[:WIDEST_RECORD])] if loads[1:] else ():
        sizes = [own for load in loads for own in [numbers_in(load, key)] if own[1:]]
        sizes *= all(x >= 0 for load in loads for x in numbers_in(load, key))
        for (name, most), (other, gap) in product(numbers.items(), [("", 0), *numbers.items()]):
            if sizes and other != name:
                fullest = max(sum(own) + gap * (len(own) - 1) for own in sizes)
                what = (f"field {key}" if key else "its items") + f", with {other} between them" * bool(other)
                keeps = fullest <= most * (1 + 1e-9) and (fullest > _NEARLY_FULL * most or None)
                yield f"gives a group whose sum of {what} is more than {name} allows", keeps


def _kept_apart(plan: Plan, loads: Loads) -> Promises:
    """For each text field of the items, whether those that differ in it are in different groups."""
    first = plan.items[: bool(loads)]
    for key in (key for one in first for key, x in zip(keys_of(one), parts_of(one)) if isinstance(x, str)):
        kinds = [set(map(repr, column(load, str(key)))) for load in loads]
        shows = len(set().union(*kinds)) > 1 and len(kinds) < len(plan.items)
        yield (
            f"mixes items that differ in field {key} within a group",
            all(len(one) <= 1 for one in kinds) and (shows or None),
        )


def _of_totals(plan: Plan, loads: Loads) -> Promises:
    """A number beside each group may add up a field of its items."""
    records = [*map(plan.beside, plan.lists())] if loads[1:] else []
    figures = [name for name in records[0] if numbers_in(records, name)] if records else []
    for name, key in product(figures, map(str, keys_of(plan.items[0])[:WIDEST_RECORD]) if figures else ()):
        sums = [sum(numbers_in(load, key)) for load in loads]
        spare = [one[name] - total for one, total in zip(records, sums)]
        if all(sums):
            keeps = min(spare) > -_ROUNDING and (max(spare) < _ROUNDING or None)
            yield f"gives a group less {name} than its items' sum of {key} allows", keeps


def _of_turns(plan: Plan) -> Promises:
    """Where only some items may be turned, a flag or a word says which."""
    pairs = [
        (item, {**item, **plan.beside(path)})
        for path, at in plan.named
        for item in [fields_of(plan.items[at])]
    ]
    marks = {key for item, _ in pairs for key, one in item.items() if isinstance(one, (bool, str))}
    for sides in (("w", "h"), ("width", "height")):
        sizes = [[[one.get(side) for side in sides] for one in pair] for pair in pairs]
        if marks and None not in (*sizes[0][0], *sizes[0][1]):
            turned = [item for (item, _), (old, new) in zip(pairs, sizes) if old != new == old[::-1]]
            yield (
                "turns items of every kind",
                any(len({repr(one.get(key) or "") for one in turned}) < 2 for key in marks),
            )
