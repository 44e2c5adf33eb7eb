"""Old code that a change has only enclosed: in a block that decides nothing, or between quotes."""

from __future__ import annotations

import ast
import re
import textwrap
from collections import Counter
from typing import Sequence

from helpers.languages.python.parsing import parse
from helpers.projects.recordings import PYTHON, language_of

# What a block may say without looking at anything. `while True` and a bare `except` do change what runs.
_EMPTY_WORDS = re.compile(
    rb"if|else|not|True|true|False|false|None|[01]|try|finally|pass|def|class|function|async|await|return"
    rb"|const|let|static|staticmethod"
)
_SCRIPT_STRING = re.compile(r"""(?s)/\*.*?\*/|//[^\n]*|(["'`])((?:\\.|(?!\1)[^\\])*)\1""")
_SHORTEST_LINE = 5  # shorter ones are brackets and the like, which any text may hold


def is_only_nested(old: Sequence[bytes], new: Sequence[bytes], known: bytes) -> bool:
    """Whether the old lines are all there, in order, among lines that only open, close or call a new block.

    `known` is the old file, which the block's own name is not in.
    """
    waiting, added, is_deeper = [line for line in reversed(old) if line.strip()], [], False
    for line in new:
        if waiting and line.strip() == waiting[-1].strip():
            is_deeper |= _depth(line) > _depth(waiting.pop()) and line.strip() != b"}"
        elif line.strip():
            added.append(line)
    text, names = b"".join(added), set(re.findall(rb"\w+", known))
    counts = Counter(re.findall(rb"\w+", text))
    blocks = {word for word in counts if counts[word] > 1 and word not in names} - {b"main"}

    def decides_nothing(line: bytes) -> bool:
        words = {word for word in re.findall(rb"\w+", line) if not _EMPTY_WORDS.fullmatch(word)}
        return not words or (bool(words & blocks) and words <= blocks | names)

    is_closed = text.count(b"{") == text.count(b"}")
    return is_deeper and is_closed and bool(added) and not waiting and all(map(decides_nothing, added))


def by_braces(data: bytes) -> list[bytes]:
    """Its lines, broken at each brace and indented by them, whatever the layout was."""
    lines, depth = [], 0
    for piece in re.findall(rb"[^{}\n]*\{|\}|[^{}\n]+", data):
        depth -= piece == b"}"
        lines.append(b" " * depth + piece.strip())
        depth += piece.endswith(b"{")
    return lines


def _depth(line: bytes) -> int:
    return len(line) - len(line.lstrip())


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
