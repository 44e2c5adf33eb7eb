"""The numbers of an input that count its collections, or point into them. Variations must keep them so."""

from __future__ import annotations

import re
from functools import partial
from typing import Sequence

from helpers.values.plain import COLLECTIONS, Value, keys_of, kind_of, length_of, parts_of, weight
from helpers.values.shapes import Shape
from helpers.values.source import Source

ID = re.compile(r"(?:^id|_id|(?<=[a-z])Id)$")
_MANY, _HEAVY = 20, 3000


def rows_of(value: Value) -> list[Value] | None:
    rows = parts_of(value) if kind_of(value) == "list" else []
    return rows if rows and {kind_of(row) for row in rows} in ({"list"}, {"text"}) else None


def extent(value: Value, is_width: bool = False) -> int | None:
    """A whole number, or a collection's length, or that of its rows."""
    if is_width:
        rows = rows_of(value)
        return length_of(rows[0]) if rows else None
    return value if type(value) is int else length_of(value) if kind_of(value) in COLLECTIONS else None


def learn_indexes(shape: Shape, source: Source) -> None:
    """Numbers that always point into one of a call's collections, or stay below one of its counts.

    Nothing larger than the smallest count is taken for a bound, as they lie below that by chance.
    """
    examples = [one for one in shape.examples[:20] if weight(one) < _HEAVY] or shape.examples[:1]
    inners = [one for one in shape.below() if one.examples and {*map(type, one.examples)} == {int}]
    stored = {one for own in shape.below() if own.is_stored for one in own.fields.values()}
    inners = [one for one in inners if not (one.is_of_a_date or one in stored or source.asks_sign(one.word))]
    inners = [one for one in inners if not (one.least > 0 and ID.search(one.word))]  # these count from 1
    heaviest = max(shape.examples[:20], key=weight, default=None)

    def bound(value: Value, name: str) -> int | None:
        return extent(dict(zip(map(str, keys_of(value)), parts_of(value))).get(name))

    def points_in(name: str, inner: Shape, value: Value) -> bool | None:
        size, own = (
            bound(value, name),
            [one for one in _at(value, inner.name[len(shape.name) :]) if type(one) is int],
        )
        return None if size is None or not own else min(own) >= 0 and max(own) < size

    def is_serial(inner: Shape) -> bool:
        """Records that are numbered as they come point to nothing."""
        columns = [_at(one, inner.name[len(shape.name) :]) for one in examples]
        return inner.name[-2:-1] == ("*",) and all(one == [*range(len(one))] for one in columns)

    names = sorted(list(shape.fields)[:6], key=lambda name: sum(bound(one, name) or 0 for one in examples))
    for inner in (one for one in inners[:12] if _starts_at_zero(one, inners) and not is_serial(one)):
        for name in (one for one in names if inner.name not in ((*shape.name, one), (*shape.name, one, "*"))):
            shown = [points_in(name, inner, example) for example in examples]
            if True in shown and False not in shown and points_in(name, inner, heaviest) is not False:
                shape.rules.append(partial(points_in, name, inner))
                inner.is_index = True
                if type(shape.fields[name].examples[0]) is int:
                    break
    for one in (one for one in shape.below() if one.item and one.item.is_index):  # a choice of nodes, say
        if all(map(_has_no_repeat, one.examples)) and max(map(length_of, one.examples)) >= _MANY:
            one.rules.append(_has_no_repeat)


def _has_no_repeat(items: Value) -> bool:
    return len(set(map(repr, parts_of(items)))) == length_of(items)


def _at(value: Value, path: Sequence[str]) -> list[Value]:
    """Its parts in the place that a shape's name gives."""
    found = [value]
    for step in path:
        pairs = (pair for one in found for pair in zip(keys_of(one), parts_of(one)))
        found = [part for key, part in pairs if step in ("*", str(key))]
    return found


def _starts_at_zero(inner: Shape, others: Sequence[Shape]) -> bool:
    """A list's examples are only a sample, and an edge's second end may never be the first node."""
    if "*" not in inner.name:
        return 0 in inner.examples
    ends = [one for one in others if one.name[:-1] == inner.name[:-1] and one.name[-1].isdigit()]
    return any(0 <= _MANY * min(one.examples) <= max(one.examples) for one in (inner, *ends))
