"""A file that a call is given travels as its content, so that a replay can make it again and vary it."""

from __future__ import annotations

import io
import os
import zlib
from typing import Any

_LARGEST = 1_000_000  # bytes
_OPEN_FILES: dict[type, str] = {io.TextIOWrapper: "_io:StringIO", io.BufferedReader: "_io:BytesIO"}


def _root() -> str:
    return os.path.realpath(os.environ.get("HARNESS_COPY") or ".")


def temporary_folder() -> str:
    return os.path.realpath(os.environ.get("TMPDIR") or "/tmp")


def is_path(x: Any) -> bool:
    return isinstance(x, (str, os.PathLike))


def is_of_this_run(x: Any) -> bool:
    """A path into the copy or the temporary folder, which is another one in every run."""
    is_absolute = is_path(x) and str(x).startswith("/") and "\0" not in str(x) and len(str(x)) < 500
    return is_absolute and os.path.realpath(x).startswith((_root() + "/", temporary_folder() + "/"))


def carried(x: Any) -> dict[str, Any] | None:
    """Of a path, or of a file that was just opened. The rest of the machine's files are never recorded."""
    path = os.path.realpath(x if is_path(x) else x.name)
    if not (is_of_this_run(path) and os.path.isfile(path) and os.path.getsize(path) < _LARGEST):
        return None
    is_own = path.startswith(_root() + "/")
    name = os.path.relpath(path, _root()) if is_own else "input" + os.path.splitext(path)[1]
    if is_path(x):
        with open(path, encoding="utf-8", newline="") as file:
            kind, text = "file" if isinstance(x, str) else "pathlib:file", file.read()
    else:
        kind, text = _OPEN_FILES[type(x)], x.read()
        x.seek(0)
    content = text if isinstance(text, str) else text.decode("latin-1")
    return {"$": "text", "as": kind, "v": content, "name": name}


def is_unread(x: Any) -> bool:
    return type(x) in _OPEN_FILES and is_path(x.name) and x.readable() and x.seekable() and not x.tell()


def placed(value: dict[str, Any]) -> str:
    """The path of a file with this content: the project's own, if that has it, or else a temporary one."""
    data, own = value["v"].encode("utf-8", "replace"), os.path.join(_root(), value["name"])
    if os.path.isfile(own):
        with open(own, "rb") as file:
            if file.read() == data:
                return os.path.relpath(own)
    path = os.path.join(temporary_folder(), f"{zlib.crc32(data)}-{os.path.basename(own)}")
    with open(path, "wb") as out:
        out.write(data)
    return path
