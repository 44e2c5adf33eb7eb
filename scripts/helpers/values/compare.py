"""Whether two values are the same to a caller: a list may have become a tuple, and floats may be rounded."""

from __future__ import annotations

import math

from helpers.values.plain import (
    Path,
    Value,
    content_of,
    is_tagged,
    keys_of,
    kind_of,
    number_of,
    parts_of,
    scalars,
)

# What rounding may do: to a float itself, and to a small one that is worked out from large ones.
_OWN_SHARE, _SINGLE_PRECISION_SHARE, _LARGEST_SHARE = 1e-7, 1e-4, 1e-12


def difference(ours: Value, theirs: Value, given: Value = None) -> Path | None:
    """Where in `theirs` the first difference lies. `given` is what both were worked out from.

    >>> difference({"a": [1, 0.1 + 0.2]}, {"a": [1.0, 0.3]}), difference([1, [2, 3]], [1, [2, 4]])
    (None, (1, 1))
    """
    if ours == theirs:
        return None
    largest = max(1.0, 100 * _largest(ours, 1e4), _largest(given, 1e8))
    return _first(ours, theirs, _OWN_SHARE, _LARGEST_SHARE * largest)


def _largest(value: Value, most_whole: float) -> float:
    """A large whole number is most often a time or an id, from which no float is worked out."""
    sizes = (min(abs(one), most_whole) if type(one) is int else one for one in scalars(value))
    return float(
        max((abs(size) for size in sizes if isinstance(size, (int, float)) and abs(size) < 1e100), default=0)
    )


def is_exact(ours: Value, theirs: Value) -> bool:
    """The same, with no allowance for rounding."""
    return _first(ours, theirs, 0.0, 0.0) is None


def _first(a: Value, b: Value, share: float, slack: float) -> Path | None:
    if a == b:
        return None
    kinds = {kind_of(a), kind_of(b)}
    if kinds <= {"number", "bool"}:
        return None if _are_close(a, b, share, slack) else ()
    if kinds <= {"map", "object"}:
        return _in_pairs(a, b, share, slack, "object" in kinds)
    if len(kinds) > 1:
        return None if "opaque" in kinds else ()
    if kinds == {"text"}:
        return None if (is_tagged(a), content_of(a)) == (is_tagged(b), content_of(b)) else ()
    if kinds == {"set"}:
        ours, theirs = (sorted(parts_of(one), key=_identity) for one in (a, b))
        return None if _first(ours, theirs, share, slack) is None else ()
    if kinds <= {"list", "new"}:
        return _in_items(a, b, share, slack)
    return None if kinds == {"opaque"} else ()


def _are_close(a: Value, b: Value, share: float, slack: float) -> bool:
    x, y = number_of(a), number_of(b)
    if not isinstance(x, float) and not isinstance(y, float):
        return x == y or (x % 1 != 0 and abs(x - y) * 10**20 < abs(x))  # a Decimal keeps 28 digits
    try:
        return (x != x and y != y) or math.isclose(x, y, rel_tol=share, abs_tol=slack)
    except OverflowError:
        return False


def _in_items(a: Value, b: Value, share: float, slack: float) -> Path | None:
    ours, theirs = parts_of(a), parts_of(b)
    tags: list[Value] = [one if is_tagged(one) else {} for one in (a, b)]
    if tags[0].get("as") in ("numpy:<f4", "numpy:<c8", "Float32Array"):
        share, slack = _SINGLE_PRECISION_SHARE, slack * 1e5
    sizes = [tag.get("size", None if tag.get("cut") else len(own)) for tag, own in zip(tags, (ours, theirs))]
    if None not in sizes and sizes[0] != sizes[1]:
        return ()
    for at, pair in enumerate(zip(ours, theirs)):
        inner = _first(*pair, share, slack)
        if inner is not None:
            return (at, *inner)
    return None


def _in_pairs(a: Value, b: Value, share: float, slack: float, is_object: bool) -> Path | None:
    """Order does not count. Of an object, a side may show more than the other."""
    ours = dict(zip(map(_identity, keys_of(a)), parts_of(a)))
    keys = list(map(_identity, keys_of(b)))
    is_partial = is_object or any(is_tagged(one) and one.get("cut") for one in (a, b))
    if ours.keys() != set(keys) and (not is_partial or (kind_of(a) != kind_of(b) and not keys)):
        return ()
    for at, (key, part) in enumerate(zip(keys, parts_of(b))):
        inner = _first(ours[key], part, share, slack) if key in ours else None
        if inner is not None:
            return (at, *inner)
    return None


def _identity(value: Value) -> str:
    """The same for equal keys, whatever their types."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.9g}"
    if kind_of(value) in ("list", "set", "new"):
        return str([_identity(one) for one in parts_of(value)])
    return repr(value)
