"""Ask the running interpreter about source: its encoding, its syntax tree, whether it compiles."""

from __future__ import annotations

import ast
import codecs
import gc
import re
import warnings
from typing import Any

# The two forms of PEP 263: on the first line, or on the second below a comment or a blank line.
COOKIE = re.compile(
    rb"(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)[^\r\n]*"
)
# Python ignores an editor's suffix, as in `utf-8-unix`, after these names.
_SUFFIXED = re.compile(r"(utf-8|latin-1|iso-8859-1|iso-latin-1)(-|$)")


def declared_encoding(data: bytes) -> str:
    cookie = COOKIE.match(data)
    if cookie is None:
        return "utf-8"
    name = cookie.group(1).decode().lower().replace("_", "-")
    known = _SUFFIXED.match(name)
    if known:
        return "utf-8" if known.group(1) == "utf-8" else "latin-1"
    return codecs.lookup(name).name


def _compile(data: bytes, flags: int) -> Any:
    # A tree is many objects and no cycles: collecting while it is built only costs time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        # The parser lets wrongly encoded comments through, which running the file does not.
        data.decode(declared_encoding(data))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return compile(data, "<artifact>", "exec", flags, dont_inherit=True)
    except (SyntaxError, ValueError, LookupError, RecursionError, MemoryError):
        return None
    finally:
        if collecting:
            gc.enable()


def parse(data: bytes) -> ast.Module | None:
    tree: ast.Module | None = _compile(data, ast.PyCF_ONLY_AST)
    return tree


def compiles(data: bytes) -> bool:
    """Whether the source compiles. That is stricter than parsing, which allows a top-level `return`."""
    return _compile(data, 0) is not None
