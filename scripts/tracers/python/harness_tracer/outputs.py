"""A call that writes only to a path that it is given has those files for its answer.

They are named as if the path were `output`, with its suffix. A replay hands in a path in a folder of its own.
"""

from __future__ import annotations

import os
from itertools import count
from typing import Any, Sequence

from harness_tracer import files

KEY = "written to argument "  # and its place
_NAME, _MOST_BYTES = "output", 2_000_000
_made = count()


def _stem(given: Any) -> str:
    return str(os.path.splitext(os.path.realpath(given))[0])


def place_in(inputs: Sequence[Any], written: Sequence[str]) -> int | None:
    """Of the last argument with which the path of every effect starts, but for folders above it."""

    def fits(stem: str) -> bool:
        own = [one for one in written if not (one and stem.startswith(one + "/"))]
        return bool(own) and files.is_of_this_run(stem) and all(one.startswith(stem) for one in own)

    for at, x in [*enumerate(inputs)][::-1] if written else ():
        is_path = files.is_path(x) and 0 < len(str(x)) < 500 and "\0" not in str(x)
        if is_path and fits(_stem(x)):
            return at
    return None


def stand_in(given: Any, written: Sequence[str]) -> dict[str, Any]:
    path = os.path.realpath(given)
    form = {"as": "str" if isinstance(given, str) else "pathlib", "v": _NAME + os.path.splitext(path)[1]}
    return {"$": "output", **form, "is_folder": os.path.isdir(path) and path not in written}


def answer(result: Any, at: int, given: Any, written: Sequence[str]) -> dict[str, Any]:
    """A result that holds the path is left out, as that is another one in every run."""
    stem, contents = _stem(given), {}
    paths = sorted(filter(os.path.isfile, set(written)))
    if sum(map(os.path.getsize, paths)) > _MOST_BYTES:
        raise ValueError("too much was written to record")
    for path in paths:
        with open(path, "rb") as file:
            contents[_NAME + path[len(stem) :]] = file.read()
    return {"returned": None if os.path.basename(stem) in repr(result) else result, f"{KEY}{at}": contents}


def rewrite(stored: dict[str, Any], inputs: Sequence[Any], written: Sequence[str]) -> None:
    """The files of another answer take the place of those that the call has written."""
    for key in (one for one in stored if one.startswith(KEY)):
        stem = _stem(inputs[int(key[len(KEY) :])])
        for path in (one for one in set(written) if one.startswith(stem) and os.path.isfile(one)):
            os.remove(path)
        for name, data in stored[key].items() if files.is_of_this_run(stem) else ():
            os.makedirs(os.path.dirname(stem + name[len(_NAME) :]), exist_ok=True)
            with open(stem + name[len(_NAME) :], "wb") as file:
                file.write(data)


def is_stand_in(value: Any) -> bool:
    return isinstance(value, dict) and value.get("$") == "output"


def is_answer(value: Any) -> bool:
    return isinstance(value, dict) and any(str(key).startswith(KEY) for key in value)


def home() -> str:
    """The only folder that a replay may write to."""
    return os.path.join(files.temporary_folder(), f"replay-{os.getpid()}", "")


def placed(value: dict[str, Any]) -> str:
    path = os.path.join(home(), str(next(_made)), value["v"])
    os.makedirs(path if value["is_folder"] else os.path.dirname(path))
    return path


def collected(result: Any, at: int, given: Any) -> dict[str, Any]:
    """After a replayed call."""
    found = [
        os.path.join(place, name) for place, _, names in os.walk(os.path.dirname(given)) for name in names
    ]
    return answer(result, at, given, found)


def clear() -> None:
    if os.path.isdir(home()):
        __import__("shutil").rmtree(home())
