"""Old code that a change has put between quotes, whatever then runs it."""

from __future__ import annotations

import ast
import re
import textwrap

from helpers.languages.python.parsing import parse
from helpers.projects.recordings import PYTHON, language_of

_SCRIPT_STRING = re.compile(r"""(?s)/\*.*?\*/|//[^\n]*|(["'`])((?:\\.|(?!\1)[^\\])*)\1""")
_SHORTEST_LINE = 5  # shorter ones are brackets and the like, which any text may hold


def quoted_code(name: str, old: bytes, new: bytes) -> list[bytes]:
    """The strings of `new`, most of whose lines were code in `old` and are code no longer."""
    lost = _code_lines(name, old) - _code_lines(name, new)
    found = []
    for text in _strings(name, new):
        lines, code = _lines(text), textwrap.dedent(text).encode("utf-8", "replace")
        if 2 * len(lines & lost) >= len(lines) > 0 and (language_of(name) != PYTHON or parse(code)):
            found.append(code)
    return found


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.splitlines() if len(line.strip()) >= _SHORTEST_LINE}


def _code_lines(name: str, data: bytes) -> set[str]:
    return _lines(data.decode("utf-8", "replace")) - _lines("\n".join(_strings(name, data)))


def _strings(name: str, data: bytes) -> list[str]:
    if language_of(name) == PYTHON:
        nodes = ast.walk(parse(data) or ast.Module([], []))
        return [one.value for one in nodes if isinstance(one, ast.Constant) and isinstance(one.value, str)]
    escapes = {"n": "\n", "r": "\r", "t": "\t"}
    written = (one[2] for one in _SCRIPT_STRING.finditer(data.decode("utf-8", "replace")) if one[1])
    return [re.sub(r"(?s)\\(.)", lambda one: escapes.get(one[1], one[1]), text) for text in written]
