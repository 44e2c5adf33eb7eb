"""Units of time and size, as tools print them and as people write them."""

from __future__ import annotations

import re
from decimal import Decimal

# Each kind's units, in seconds and in bytes. `m`, `K` and `M` are missing, as each has several meanings.
_TIMES = {
    "ps psec picosecond picoseconds": "1e-12",
    "ns nsec nsecs nanosecond nanoseconds": "1e-9",
    "us \u00b5s \u03bcs usec usecs microsecond microseconds": "1e-6",
    "ms msec msecs millisecond milliseconds": "1e-3",
    "s sec secs second seconds": "1",
    "min mins minute minutes": "60",
    "h hr hrs hour hours": "3600",
}
_SIZES = {
    "B byte bytes": "1",
    "kB KB kb kbytes kilobytes": "1e3",
    "MB mb megabytes": "1e6",
    "GB gb gigabytes": "1e9",
    "TB tb terabytes": "1e12",
    "KiB kiB": str(2**10),
    "MiB": str(2**20),
    "GiB": str(2**30),
    "TiB": str(2**40),
}
_UNITS = {
    name: (kind, Decimal(size))
    for kind, table in (("time", _TIMES), ("size", _SIZES))
    for names, size in table.items()
    for name in names.split()
}


def kind_of(unit: str) -> str:
    """`time` or `size`, or "" for any other word."""
    return _UNITS[unit][0] if unit in _UNITS else ""


def are_alike(unit: str, other: str) -> bool:
    return kind_of(unit) == kind_of(other) != ""


def leading(text: str) -> str:
    """The unit that a text starts with, or ""."""
    word = re.match(r"\s*([^\W\d_]+)\b", text)
    return word[1] if word and word[1] in _UNITS else ""


def converted(value: float, unit: str, wanted: str) -> float:
    """The value in the `wanted` unit. It is unchanged unless both units are times, or both are sizes.

    >>> converted(3.3, "ms", "us")
    3300.0
    """
    if not are_alike(unit, wanted):
        return value
    return float(Decimal(repr(value)) * _UNITS[unit][1] / _UNITS[wanted][1])
