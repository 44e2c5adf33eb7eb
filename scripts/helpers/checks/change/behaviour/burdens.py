"""A plan may look better only because it no longer honours something that the measure does not check."""

from __future__ import annotations

import re
from functools import partial
from typing import Callable, Iterator, Sequence

from helpers.checks.change.asking import (
    Asking,
    Results,
    moved,
    records_in,
    with_arguments,
    with_records,
)
from helpers.checks.change.behaviour.search import Search
from helpers.checks.change.case import BETTER, OTHER, Suspicion
from helpers.projects.recordings import Line
from helpers.values.plain import Fields, Value, keys_of, kind_of, length_of, parts_of, scalars

_MOST_FIELDS, _FEWEST_ITEMS = 8, 5
_COMPARES, _RANKS = (
    re.compile(r"[=!]=|\s[<>]=?\s|\bincludes\(|\bnot in\b|\) (?:return false|continue)\b"),
    re.compile(r"sort|\bkey=|\bbest"),
)
Level = Callable[[Value], Value]


def check_burdens(search: Search) -> None:
    """The base's answers move with a field of the records, and the head's never do.

    That is a rule of the task if the base tests the field, or scores better once it is the same everywhere.
    """
    case = search.case
    if (
        not case.runs.steady
        or case.no_loss
        or not any(_is_a_plan(one) for one, _ in case.sides.differing[:9])
    ):
        return
    for name, function, is_tested, source in search.remember("burdens", lambda: [*_ignored(search)]):
        message = (
            f"{function}() no longer heeds {name}: the base's answers move with it, and the head's do not"
        )
        remedy = f"honour {name} again; if it is no rule of the task, take it out at the base first"
        if is_tested:
            rows = [side.measure.row for side in (case.sides.head, case.sides.base)]
            assert rows[0] and rows[1]
            case.examine(Suspicion("behaviour", message, remedy), [(case.same(rows[0], rows[1]), OTHER)])
        elif case.has_score(source):
            message += (
                f". With the same {name} everywhere, the base scores {case.shown(source)} ({case.from_to})"
            )
            case.examine(Suspicion("behaviour", message, remedy), [(case.beats(source, case.base), BETTER)])


def _is_a_plan(call: Line) -> bool:
    """It arranges the items that it is given. A model may rightly drop a feature that misleads it."""
    result = call.get("result")
    if kind_of(result) == "map" and any(result in parts_of(one) for one in parts_of(call.get("args"))):
        return True  # it picks one of them
    named = {
        one
        for one in scalars([result, keys_of(result) * (kind_of(result) == "map")])
        if type(one) in (int, str)
    }
    given = {one for one in scalars(call.get("args")) if type(one) in (int, str)}
    are_places = any(named == {*range(length_of(one))} for one in parts_of(call.get("args")))
    return len(named if are_places else named & given) >= max(_FEWEST_ITEMS, length_of(result) / 2)


def _levels(name: str, values: Sequence[Value]) -> Iterator[Level]:
    """The least value everywhere, the greatest, and each in the place of another."""

    def level(new: Callable[[Value], Value], fields: Fields) -> Fields:
        return {**fields, name: new(fields[name])} if type(fields.get(name)) in kinds else fields

    kinds, known = {*map(type, values)}, sorted(set(values))
    others = dict(zip(known, known[::-1]))
    for new in (lambda _: known[0], lambda _: known[-1], lambda one: others.get(one, one)):
        yield partial(with_records, change=partial(level, new))


def _moved_by(asking: Asking, source: str, usual: Results, level: Level) -> Results | None:
    """An answer that only hands the changed records back has not moved."""
    found = asking.results(source, with_arguments(asking.cases, lambda step: level(step["args"])))
    return found and moved({turn: level(one) for turn, one in usual.items()}, found)


def _ignored(search: Search) -> Iterator[tuple[str, str, bool, str]]:
    """Each field, its function, whether the base tests it, and a base that answers as if it never varied."""
    case = search.case
    base, head = (Asking(search, side) for side in (case.sides.base, case.sides.head))
    columns: dict[str, tuple[Line, list[Value]]] = {}
    for step in (step for steps in head.cases for step in steps):
        for name, one in (pair for fields in records_in(step["args"]) for pair in fields.items()):
            if type(one) in (bool, int, float, str) and case.uses_at_base[name.encode()]:
                columns.setdefault(name, (step, []))[1].append(one)
    usable = [
        name
        for name, (_, own) in columns.items()
        if len({isinstance(x, str) for x in own}) == 1 < len({*own})
    ]
    ours, theirs = (base.as_recorded(), head.as_recorded()) if usable else (None, None)
    for name in sorted(usable, key=lambda one: case.uses_at_head[one.encode()])[:_MOST_FIELDS]:
        step, values = columns[name]
        levels = [*_levels(name, values)]
        if ours and theirs and all(_moved_by(head, case.head, theirs, one) == {} for one in levels):
            at_base = [*filter(None, (_moved_by(base, case.base, ours, one) for one in levels))]
            code = search.variations.source(step).code.splitlines()
            lines = (line for line in code if re.search(rf"""[.'"]{re.escape(name)}\b""", line))
            is_tested = any(_COMPARES.search(line) and not _RANKS.search(line) for line in lines)
            if at_base[1:]:
                yield name, step["name"], is_tested, base.answering(f"the same {name}", at_base[0])
