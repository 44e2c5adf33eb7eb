"""Old code that a change has only moved deeper, into a block that decides nothing."""

from __future__ import annotations

import re
from collections import Counter
from typing import Sequence

# What a block may say without looking at anything. `while True` and a bare `except` do change what runs.
_EMPTY_WORDS = re.compile(
    rb"if|else|not|True|true|False|false|None|[01]|try|finally|pass|def|class|function|async|await|return"
    rb"|const|let|static|staticmethod"
)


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
