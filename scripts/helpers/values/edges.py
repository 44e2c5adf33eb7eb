"""The values of one place at which code most often goes wrong: nothing, too many, a twin, a threshold."""

from __future__ import annotations

import re
from functools import partial
from itertools import product
from typing import Callable, Iterator, Mapping, Sequence

from helpers.values.plain import (
    Value,
    content_of,
    keys_of,
    kind_of,
    length_of,
    mapped,
    nodes,
    part_at,
    parts_of,
    picked,
    replaced,
    weight,
    with_content,
    with_parts,
)
from helpers.values.shapes import Shape

_NUMERAL, _NUMERALS = re.compile(r"(?<![\w.-])[0-9]+(?![\w.:-])"), ("0", "-{}", "{}.5", "0{}")
_PAST_A_BYTE, _HEAVIEST_GROWN, _HEAVIEST_ITEM = 255, 60, 12
_PAST_A_BLOCK, _PAST_TWO_BYTES = 20_000, 65_536  # characters
_MOST_RESPELLED, _MOST_NEIGHBOURS = 3, 4  # texts of an item, and numbers near a setting
_DAY = re.compile(r"[12][0-9]{3}-[01][0-9]-[0-3][0-9](?![0-9])")


def day_of(value: Value) -> str:
    if kind_of(value) == "new" and value["as"] in ("datetime:date", "datetime:datetime"):
        return "{:04}-{:02}-{:02}".format(*value["v"])
    return value[:10] if isinstance(value, str) and _DAY.match(value) else ""


def edges(place: Shape, present: Mapping[Shape, Sequence[Value]]) -> Iterator[Callable[[Value], Value]]:
    """`present` holds the values that stand in each place of the whole."""
    parts = present[place]
    yield from _of_place(place, parts)
    is_setting = len(place.name) == 1 and type(parts[0]) in (int, float)
    for number in _near_the_data(parts[0], present) if is_setting else ():
        yield lambda _, number=number: number  # type: ignore[misc]
    yield from (partial(with_later_rows, day, slice(-1, None)) for day in days_for(place, present))


def _near_the_data(setting: float, present: Mapping[Shape, Sequence[Value]]) -> list[float]:
    """A threshold, such as the time now, on and beside those numbers of the items that are closest to it."""
    found = {
        x for own, parts in present.items() if "*" in own.name for x in parts if type(x) is type(setting)
    }
    closest = sorted(found, key=lambda x: (abs(x - setting), x))[:_MOST_NEIGHBOURS]
    return [*dict.fromkeys(x + step for x in closest for step in (0, 1, -1))]


def days_for(table: Shape, present: Mapping[Shape, Sequence[Value]]) -> Iterator[str]:
    """If its rows are dated, a day amid the dates of each other place."""
    own = [*table.item.fields.values()] if table.item else []
    if any(day_of(one) for field in own for one in present.get(field, ())[:1]):
        for parts in (parts for other, parts in present.items() if other not in own):
            days = sorted(one for one in parts if isinstance(one, str) and day_of(one))
            yield from days[len(days) // 2 :][:1]


def with_later_rows(day: str, copied: slice, rows: Value) -> Value:
    """Some rows come again, with other numbers from that day on, as a new price has."""

    def later(x: Value) -> Value:
        return day if day_of(x) else 2 * x + 1 if type(x) in (int, float) and x > 5 else x

    return with_parts(rows, [*parts_of(rows), *(mapped(row, later) for row in parts_of(rows)[copied])])


def _of_place(place: Shape, parts: Sequence[Value]) -> Iterator[Callable[[Value], Value]]:
    """What code that tests a value for truth, or that counts in a byte, gets wrong."""
    texts = [one for one in parts if isinstance(one, str)]
    if texts:
        yield lambda one: "" if one == texts[-1] else one
    for key in (key for key, one in place.of_part(0).fields.items() if place.item and one.is_a_flag):
        yield partial(_with_other_verdicts, key)
    if place.holds_long_texts:
        yield partial(_with_length, _PAST_TWO_BYTES, parts[0])
    if place.item and any(one.holds_long_texts for one in place.below()):
        yield from (partial(_with_long_twins, share) for share in (0.5, 1))
    for form in _NUMERALS if any(_NUMERAL.search(one[:200]) for one in texts) else ():
        yield partial(_with_numeral, form)
    if any(type(one) in (int, float) for one in parts) and not place.is_of_a_date:
        yield lambda one: type(one)(0) if type(one) in (int, float) and one == parts[-1] else one
    if place.is_never_set:
        yield lambda one: type(one)(1) if type(one) in (bool, int) else one
    for name in sorted(place.optional) if place.name else ():
        yield partial(_without, name)
    for name, value in place.unseen.items():
        yield partial(with_field, name, value)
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


def _with_other_verdicts(key: str, rows: Value) -> Value:
    """Every row comes again with this flag turned, so that it matters which of the two counts."""

    def turned(row: Value) -> Value:
        pairs = zip(keys_of(row), parts_of(row))
        return with_parts(
            row, [type(x)(not x) if str(own) == key and type(x) in (bool, int) else x for own, x in pairs]
        )

    return (
        with_parts(rows, [*parts_of(rows), *map(turned, parts_of(rows))]) if kind_of(rows) == "list" else rows
    )


def _with_length(length: int, old: Value, one: Value) -> Value:
    if one != old or kind_of(one) != "text" or not length_of(one):
        return one
    return with_content(one, content_of(one) * (1 + length // length_of(one)))


def _with_long_twins(share: float, items: Value) -> Value:
    """Two items differ only so far into a long text, which a fingerprint of its start or its ends misses."""
    first, others = parts_of(items)[:1], parts_of(items)[1:]
    path, text = max(nodes(first), key=lambda one: length_of(one[1]) * (kind_of(one[1]) == "text"))
    if not others or kind_of(text) != "text" or path[1:] not in dict(nodes(others[0])):
        return items
    text = _with_length(_PAST_A_BLOCK, text, text)
    letters = [one.start() for one in re.finditer("[a-z0-8]", content_of(text))]
    if not letters:
        return items
    at, old = letters[int(share * (len(letters) - 1))], content_of(text)
    twin = with_content(text, old[:at] + ("a" if old[at] == "z" else chr(ord(old[at]) + 1)) + old[at + 1 :])
    return replaced(replaced(items, path, text), (1, *path[1:]), twin)


def _with_numeral(form: str, one: Value) -> Value:
    return _NUMERAL.sub(lambda old: form.format(old[0]), one, 1) if isinstance(one, str) else one


def with_field(name: str, value: Value, record: Value) -> Value:
    is_record = kind_of(record) == "map"
    return with_parts(record, [*parts_of(record), value], [*keys_of(record), name]) if is_record else record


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
