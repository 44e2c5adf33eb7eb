"""Values as plain data, which the tracers write and read. Any JSON is such a value.

What JSON lacks is an object whose key `$` gives its kind, `as` its type, and `v` its content:

    list, set      items: a tuple, a drained iterator, an array. With `cut`, only the first are there
    map            pairs, where the keys are not all text
    text, number   bytes as Latin-1 text, a file as its content, a Decimal as its digits
    new            the arguments of the class that makes it, such as a date. With `script`, an object's
                   attributes, and with `schema`, a database's tables and their `columns`
    object         pairs: what a caller can see of it
    ref            the `n`th object that an earlier `step` returned
    output         a path that the call writes to
    name, code, method, pickle, undefined, opaque    these have no parts
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any, Callable, Dict, Iterator, Sequence, Tuple

Value = Any
Fields = Dict[str, Value]
Path = Tuple[int, ...]  # positions, from the outside in
_KINDS = {type(None): "null", bool: "bool", int: "number", float: "number", str: "text", list: "list"}
_PAIRED, _LISTED = ("map", "object"), ("list", "set", "new")
WIDEST_RECORD = 6  # fields. A result with more is taken for a list of items
COLLECTIONS = ("list", "set", "map")


def is_tagged(value: Value) -> bool:
    return isinstance(value, dict) and "$" in value


def kind_of(value: Value) -> str:
    return _KINDS.get(type(value)) or str(value.get("$", "map"))


def is_date(value: Value) -> bool:
    """Or a time. Its numbers are no counts and no positions."""
    return kind_of(value) == "new" and value["as"].startswith(("datetime:", "Date"))


def content_of(value: Value) -> Any:
    return value.get("v") if is_tagged(value) else value


def with_content(value: Value, content: Any) -> Value:
    return {**value, "v": content} if is_tagged(value) else content


def parts_of(value: Value) -> list[Value]:
    """The items, or a map's values."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else []
    if "$" not in value:
        return list(value.values())
    if value["$"] in _PAIRED:
        return [one for _, one in value["v"]]
    return value["v"] if value["$"] in _LISTED else []


def keys_of(value: Value) -> list[Value]:
    """A list's keys are its positions."""
    if type(value) is not dict:
        return list(range(len(value))) if type(value) is list else []
    if "$" not in value:
        return list(value)
    if value["$"] not in _PAIRED:
        return list(range(len(parts_of(value))))
    return [key for key, _ in value["v"]]


def fields_of(record: Value) -> Fields:
    return dict(zip(map(str, keys_of(record)), parts_of(record))) if kind_of(record) == "map" else {}


def as_records(value: Value) -> Value:
    """With a plain map for each object or tuple whose fields have names."""
    parts = parts_of(value)
    if not parts or not (is_tagged(value) or {list, dict} & {*map(type, parts)}):
        return value
    names = (
        keys_of(value) if kind_of(value) == "object" else value.get("names", ()) if is_tagged(value) else ()
    )
    made = [*map(as_records, parts)]
    return dict(zip(names, made)) if len(names) == len(made) else with_parts(value, made)


def with_parts(value: Value, parts: Sequence[Value], keys: Sequence[Value] | None = None) -> Value:
    if kind_of(value) not in _PAIRED:
        return with_content(value, list(parts))
    pairs = list(zip(keys_of(value) if keys is None else keys, parts))
    if is_tagged(value):
        return {**value, "v": list({repr(key): [key, one] for key, one in pairs}.values())}
    is_plain = all(isinstance(key, str) and key != "$" for key, _ in pairs)
    return dict(pairs) if is_plain else {"$": "map", "as": "dict", "v": [list(pair) for pair in pairs]}


def picked(value: Value, positions: Sequence[int]) -> Value:
    """A collection or a text with only these of its parts, in this order."""
    if kind_of(value) == "text":
        return with_content(value, "".join(content_of(value)[at] for at in positions))
    parts, keys = parts_of(value), keys_of(value)
    return with_parts(value, [parts[at] for at in positions], [keys[at] for at in positions])


def length_of(value: Value) -> int:
    if type(value) in (list, str):
        return len(value)
    return len(content_of(value)) if kind_of(value) in (*COLLECTIONS, "text") else 0


def part_at(value: Value, path: Path) -> Value:
    for step in path:
        value = parts_of(value)[step]
    return value


def replaced(value: Value, path: Path, new: Value) -> Value:
    if not path:
        return new
    parts = list(parts_of(value))
    parts[path[0]] = replaced(parts[path[0]], path[1:], new)
    return with_parts(value, parts)


def nodes(value: Value, path: Path = ()) -> Iterator[tuple[Path, Value]]:
    yield path, value
    for at, part in enumerate(parts_of(value)):
        yield from nodes(part, (*path, at))


def scalars(value: Value) -> Iterator[Value]:
    waiting = [value]
    while waiting:
        one = waiting.pop()
        if kind_of(one) in _PAIRED + _LISTED:
            waiting += reversed(parts_of(one))
        else:
            yield one


def mapped(value: Value, change: Callable[[Value], Value], keys: bool = False) -> Value:
    """With each scalar changed and, if asked for, each key of a map."""
    if kind_of(value) not in _PAIRED + _LISTED:
        return change(value)
    own = [mapped(key, change) for key in keys_of(value)] if keys and kind_of(value) == "map" else None
    return with_parts(value, [mapped(part, change, keys) for part in parts_of(value)], own)


def weight(value: Value) -> int:
    """Roughly its length when written out, in words."""
    return 1 + len(repr(value)) // 8


def bytes_in(value: Value) -> int:
    """The bytes of all its texts, in UTF-8."""
    texts = (one for one in scalars(value) if kind_of(one) == "text")
    return sum(
        len(one.encode("utf-8", "surrogatepass")) if type(one) is str else length_of(one) for one in texts
    )


def number_of(value: Value) -> float | Fraction:
    if not is_tagged(value):
        return value  # type: ignore[no-any-return]
    if value["as"] == "hex":
        return int(value["v"], 16)
    try:
        return float(value["v"]) if value["as"] == "float" else Fraction(value["v"])
    except (ValueError, ZeroDivisionError):  # a Decimal that is not finite
        return float("nan")


def is_whole(value: Value) -> bool:
    """Whether nothing was left out of it, so that it can be made again."""
    tagged = (one for _, one in nodes(value) if is_tagged(one))
    return not any(one.get("cut") or one["$"] in ("opaque", "object") for one in tagged)


def untagged(value: Value) -> Any:
    """The nearest ordinary JSON: tuples and sets are lists, and what has no content is None."""
    kind = kind_of(value)
    if kind in _PAIRED:
        pairs = zip(keys_of(value), parts_of(value))
        return {str(untagged(key)): untagged(one) for key, one in pairs} or ({} if kind == "map" else None)
    if kind in ("list", "set"):
        return [untagged(one) for one in parts_of(value)]
    if kind == "number" and is_tagged(value):
        return float(max(-1e308, min(number_of(value), 1e308)) if value["as"] != "float" else value["v"])
    return content_of(value) if kind == "text" or not is_tagged(value) else None
