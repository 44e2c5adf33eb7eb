"""The promises of an answer that gives each item of an argument a time: how long, when, and beside what."""

from __future__ import annotations

import re
from typing import Iterator, Mapping, NamedTuple, Optional, Sequence, Tuple

from helpers.values.plain import Fields, Value, fields_of, keys_of, kind_of, length_of, nodes, parts_of

# What an answer does if it breaks a promise, and whether this one keeps it; None where it shows nothing.
Promises = Iterator[Tuple[str, Optional[bool]]]
_START, _END = re.compile(r"(?i)start|begin|^from$"), re.compile(r"(?i)^end|end$|finish|stop|until|^to$")
_LASTS = re.compile(r"(?i)duration|minutes|seconds|hours|length")
_MOST_ITEMS, _ROUNDING = 2000, 1e-9


class Slot(NamedTuple):
    start: float
    end: float
    item: Fields  # as it was given
    added: Fields  # the answer's other fields, and under "list" the list that it stands in


def _number(fields: Fields, name: re.Pattern[str]) -> float | None:
    return next((x for key, x in fields.items() if type(x) in (int, float) and name.search(key)), None)


def _slots(items: Value, result: Value) -> dict[Value, Slot]:
    """By the first field of each item, or its id. Empty unless each that the answer names is named once."""
    rows = [*map(fields_of, parts_of(items))]
    names = [row.get("id", next(iter(row.values()), None)) for row in rows]
    if not rows or {*map(type, names)} not in ({int}, {str}) or len({*names}) < len(rows):
        return {}
    known, found = dict(zip(names, rows)), []
    for path, holder in nodes(result):
        for key, fields in zip(keys_of(holder), map(fields_of, parts_of(holder))):
            own = [*fields.values(), key][:: -1 if kind_of(holder) == "map" and not path else 1]
            name = next((x for x in own if type(x) is type(names[0]) and x in known), None)
            start, end = _number(fields, _START), _number(fields, _END)
            if name is not None and start is not None:
                lasts = _number(known[name], _LASTS)
                end = start + lasts if end is None and lasts is not None else end
                found += (
                    [(name, Slot(start, end, known[name], {**fields, "list": repr(path)}))] if end else []
                )
    return dict(found) if len(dict(found)) == len(found) else {}


def _overlap(slots: Sequence[Slot]) -> bool:
    spans = sorted(one[:2] for one in slots if one.start < one.end)
    return any(after[0] < before[1] - _ROUNDING for before, after in zip(spans, spans[1:]))


def of_timetable(given: Mapping[str, Value], result: Value) -> Promises:
    if not 1 < length_of(result) < _MOST_ITEMS or not _START.search(repr(parts_of(result)[:2])[:1000]):
        return
    for items in (one for one in given.values() if kind_of(one) == "list"):
        named = _slots(items, result)
        slots = [*named.values()]
        for key in dict.fromkeys(key for one in slots[:20] for key in one.item):
            yield from _of_numbers(key, slots)
            yield from _of_needs(key, named)
        for key in dict.fromkeys(key for one in slots[:20] for key in (*one.item, *one.added)):
            yield from _of_sharing(key, slots)


def _of_numbers(key: str, slots: Sequence[Slot]) -> Promises:
    own = [(one, one.item[key]) for one in slots if type(one.item.get(key)) in (int, float)]
    if own[1:]:
        spare = [one.end - one.start - x for one, x in own]
        shows = max(spare) < _ROUNDING and len({x for _, x in own}) > 1
        yield f"gives an item less time than its {key} allows", min(spare) > -_ROUNDING and (shows or None)
        shows = any(one.start == x > 0 for one, x in own) and any(one.start > x for one, x in own)
        keeps = all(one.start >= x - _ROUNDING for one, x in own)
        yield f"starts an item earlier than its {key} allows", keeps and (shows or None)


def _of_needs(key: str, slots: Mapping[Value, Slot]) -> Promises:
    """Where a field lists the items that must have ended first."""
    pairs = ((one, x) for one in slots.values() for x in parts_of(one.item.get(key)) if type(x) in (int, str))
    waits = [one.start - slots[x].end for one, x in pairs if x in slots]
    if waits:
        keeps = min(waits) > -_ROUNDING
        yield f"starts an item earlier than the end of its {key} allows", keeps and (0 in waits or None)


def _of_sharing(key: str, slots: Sequence[Slot]) -> Promises:
    """Where others do overlap, items that share a machine, a room or a lock never do."""
    groups: dict[Value, list[Slot]] = {}
    for one in slots:
        shared = one.added.get(key, one.item.get(key))
        if type(shared) in (int, str) and shared != "":
            groups.setdefault(shared, []).append(one)
    if any(own[1:] for own in groups.values()):
        keeps = not any(map(_overlap, groups.values()))
        yield f"lets items with the same {key} overlap", keeps and (_overlap(slots) or None)
