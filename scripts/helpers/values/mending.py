"""Put right what a variation upset by the way: the order of a list, and the ids of its records."""

from __future__ import annotations

from functools import lru_cache

from helpers.values.plain import Value, content_of, keys_of, length_of, parts_of, picked, replaced, with_parts
from helpers.values.rules import column, is_ascending
from helpers.values.shapes import Shape


@lru_cache(maxsize=1000)
def _was_sorted(shape: Shape, key: str | None) -> bool:
    return all(is_ascending(column(one, key)) is not False for one in shape.examples)


@lru_cache(maxsize=1000)
def _holds_collections(shape: Shape) -> bool:
    return any(one.item for one in shape.below())


def mended(value: Value, shape: Shape) -> Value:
    """With a new id for each record that repeats one, and each list sorted that always was."""
    if not _holds_collections(shape):
        return value
    parts = [mended(part, shape.of_part(key)) for key, part in zip(keys_of(value), parts_of(value))]
    value = with_parts(value, parts) if parts else value
    if shape.item and not shape.keeps(value):
        value = _with_new_ids(value, shape.id_key)
    for key in [None, *shape.item.fields] if shape.item and not shape.keeps(value) else ():
        ranks = [content_of(one) for one in column(value, key)]
        is_ranked = len(ranks) == len(parts) and {*map(type, ranks)} in ({int}, {float}, {str})
        if is_ranked and _was_sorted(shape, key):
            made = picked(value, sorted(range(len(parts)), key=ranks.__getitem__))
            if shape.keeps(made := _with_new_ids(made, shape.id_key, ascending=key != shape.id_key)):
                return made
    return value


def _with_new_ids(rows: Value, key: str | None, ascending: bool = False) -> Value:
    ids = column(rows, key) if key else []
    if len(ids) != length_of(rows) or {*map(type, ids)} not in ({int}, {str}):
        return rows
    firsts = {one: at for at, one in reversed(list(enumerate(ids)))}
    new = [
        one if firsts[one] == at else max(ids) + at if type(one) is int else f"{one}{at}"
        for at, one in enumerate(ids)
    ]
    pairs = zip(parts_of(rows), sorted(new) if ascending else new)
    return with_parts(
        rows, [replaced(row, ([*map(str, keys_of(row))].index(str(key)),), one) for row, one in pairs]
    )
