"""Answers that are wrong on purpose. A sound measure notices each of them."""

from __future__ import annotations

from typing import Callable

from helpers.values.plain import (
    COLLECTIONS,
    WIDEST_RECORD,
    Path,
    Value,
    content_of,
    is_tagged,
    kind_of,
    length_of,
    mapped,
    part_at,
    parts_of,
    picked,
    replaced,
    with_content,
    with_parts,
)


def wrong(value: Value) -> Value:
    """Of the same shape, with every scalar changed."""

    def changed(one: Value) -> Value:
        if kind_of(one) == "text":
            return with_content(one, content_of(one) + "?")
        if is_tagged(one):
            return with_content(one, "7") if kind_of(one) == "number" and one["as"] != "hex" else one
        return one if one is None else not one if isinstance(one, bool) else 3 * one + 7

    return mapped(value, changed)


def nearly(value: Value, path: Path, other: Value) -> Value:
    """Plausibly wrong, and only at `path`, where it differs from `other`. Only a real check rejects it."""
    part = part_at(value, path)
    if isinstance(part, float):
        return replaced(value, path, 1.1 * part + 0.01)
    if kind_of(part) in COLLECTIONS and length_of(part):
        return replaced(value, path, picked(part, range(1, length_of(part))))
    if kind_of(part) == "text" and length_of(part) > 8:
        return replaced(
            value,
            path,
            picked(part, [*range(length_of(part) // 2), *range(length_of(part) // 2 + 1, length_of(part))]),
        )
    row = list(parts_of(part_at(value, path[:-1]))) if path else []
    others = [at for at, one in enumerate(row) if one != part and kind_of(one) == kind_of(part)]
    if not others or kind_of(part_at(value, path[:-1])) != "list":
        return replaced(value, path, part + 1 if type(part) is int else wrong(part))
    try:
        only_order_differs = sorted(map(repr, row)) == sorted(map(repr, parts_of(part_at(other, path[:-1]))))
    except IndexError:
        only_order_differs = False
    far = max(others, key=lambda at: abs(at - path[-1]))
    row[path[-1]], row[far] = row[far], part if only_order_differs else row[far]
    return replaced(value, path[:-1], with_parts(part_at(value, path[:-1]), row))


def main_part(value: Value) -> Path:
    """Where an answer's list or text is: the answer itself, or the longest field of a record."""
    parts = parts_of(value)
    is_record = kind_of(value) == "map" or len(set(map(kind_of, parts))) > 1
    fields = [at for at, one in enumerate(parts) if kind_of(one) in ("list", "set", "text")]
    if is_record and fields and len(parts) <= WIDEST_RECORD:
        return (max(fields, key=lambda at: length_of(parts[at])),)
    return ()


def _on_main_part(change: Callable[[Value], Value]) -> Callable[[Value], Value]:
    def spoil(value: Value) -> Value:
        path = main_part(value)
        part = part_at(value, path)
        return replaced(value, path, change(part)) if length_of(part) else value

    return spoil


@_on_main_part
def cut_short(part: Value) -> Value:
    return picked(part, range(max(1, length_of(part) - max(1, length_of(part) // 3))))


@_on_main_part
def with_junk(part: Value) -> Value:
    """It goes first: a measure of a ranking, or one that pairs items off, rightly ignores what comes last."""
    if kind_of(part) == "text":
        return with_content(part, "zqx " * len(content_of(part).split()) + content_of(part))
    items = parts_of(part) if kind_of(part) != "map" else []
    junk = [
        f"zqx{n}" if isinstance(x, str) else -1 - n if type(x) is int else wrong(x)
        for n, x in enumerate(items)
    ]
    return with_parts(part, junk + items) if items else part


@_on_main_part
def twice(part: Value) -> Value:
    if kind_of(part) == "text":
        return with_content(part, f"{content_of(part)} {content_of(part)}")
    return picked(part, [*range(length_of(part))] * 2)
