"""An object of one of the project's other classes, such as a test's fake, travels as its attributes."""

from __future__ import annotations

import os
import sys
from functools import lru_cache
from typing import Any


@lru_cache(maxsize=None)
def file_of(kind: Any) -> str:
    """The project's file that defines this class at its top level, or "" if there is none."""
    module = sys.modules.get(kind.__module__)
    path = getattr(module, "__file__", None)
    if not path or getattr(module, kind.__name__, None) is not kind or "-packages/" in path:
        return ""
    name = os.path.relpath(os.path.realpath(path), os.path.realpath(os.environ.get("HARNESS_COPY") or "."))
    return "" if name.startswith("../") else name


def has_one_body(x: Any) -> bool:
    """Two collections in one object may have to agree, and a variation of one would not keep them so."""
    kinds = (int, float, str, type(None))
    is_empty = (not one for one in vars(x).values() if isinstance(one, (list, dict, set, tuple)))
    return sum(not isinstance(one, kinds) for one in vars(x).values()) - sum(is_empty) <= 1


@lru_cache(maxsize=None)
def definitions_in(name: str) -> dict[str, Any]:
    """To import a script or a test would run it, so only its imports, definitions and constants are run."""
    ast = __import__("ast")
    with open(os.path.join(os.environ.get("HARNESS_COPY") or ".", name), "rb") as file:
        statements = ast.parse(file.read()).body
    space: dict[str, Any] = {"__name__": "__main__"}
    for one in statements:
        is_constant = isinstance(one, ast.Assign) and not any(isinstance(x, ast.Call) for x in ast.walk(one))
        if is_constant or isinstance(one, (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)):
            try:
                exec(compile(ast.Module([one], []), name, "exec"), space)
            except Exception:  # it needs something that was left out
                continue
    return space
