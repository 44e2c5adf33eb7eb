"""The tables that join the stages: tab-separated, and safe for awk whatever text they hold.

A table is a `#name` line, a header line and rows, so that several can share one stream.
An empty field is `-`; tabs, line ends, control characters and backslashes are escaped.
"""

from __future__ import annotations

import json
import os
import re
from typing import Any, Iterable, Iterator, Mapping, Sequence

_SPECIAL = re.compile(r"[\x00-\x1f\x7f\\]|\A#|\A-\Z")
_ESCAPED = re.compile(r"\\x([0-9a-f]{2})")


def escape(value: object) -> str:
    """One field. None and "" are both empty, a bool is 1 or 0, and a float keeps every digit."""
    if value is None or value == "":
        return "-"
    if isinstance(value, bool):
        return str(int(value))
    return _SPECIAL.sub(lambda match: f"\\x{ord(match.group()):02x}", str(value))


def unescape(field: str) -> str:
    if field == "-":
        return ""
    return _ESCAPED.sub(lambda match: chr(int(match.group(1), 16)), field) if "\\" in field else field


def write(
    path: str, name: str, columns: Sequence[str], rows: Iterable[Iterable[object]], append: bool = False
) -> None:
    fresh = not (append and os.path.exists(path))
    with open(path, "w" if fresh else "a", encoding="utf-8", errors="surrogateescape", newline="\n") as out:
        if fresh:
            out.write(f"#{name}\n" + "\t".join(columns) + "\n")
        out.writelines("\t".join(map(escape, row)) + "\n" for row in rows)


def write_records(
    path: str, name: str, columns: Sequence[str], records: Iterable[Mapping[str, object]]
) -> None:
    """Like `write`, for rows given by column name. A column that a record lacks is empty."""
    write(path, name, columns, ([record.get(column) for column in columns] for record in records))


def read(path: str, name: str = "") -> Iterator[dict[str, str]]:
    """The rows of the table `name` in a file, or of every table there. A missing file has none."""
    if not os.path.exists(path):
        return
    with open(path, encoding="utf-8", errors="surrogateescape", newline="\n") as lines:
        wanted = False
        columns: list[str] = []
        for line in lines:
            if line.startswith("#"):
                wanted = name in ("", line[1:-1])
                columns = next(lines)[:-1].split("\t")
            elif wanted:
                yield dict(zip(columns, map(unescape, line[:-1].split("\t"))))


def names(path: str) -> list[str]:
    """The names of the tables in a file, in their order."""
    if not os.path.exists(path):
        return []
    with open(path, encoding="utf-8", errors="surrogateescape", newline="\n") as lines:
        return list(dict.fromkeys(line[1:-1] for line in lines if line.startswith("#")))


def json_lines(path: str) -> list[Any]:
    """Read a file that a tracer wrote. A line that a process left half written is skipped."""
    if not os.path.exists(path):
        return []
    found = []
    with open(path, "rb") as lines:
        for line in lines:
            try:
                found.append(json.loads(line))
            except (ValueError, RecursionError):
                continue
    return found
