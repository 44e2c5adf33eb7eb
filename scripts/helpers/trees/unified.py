"""The difference between two trees, as a unified diff that `git apply` takes."""

from __future__ import annotations

import difflib
import os
import re
from collections import Counter
from typing import Iterator, Sequence, Tuple

from helpers.trees.patches import File, Tree

Step = Tuple[str, int, int, int, int]  # as difflib's opcodes
_LONGEST = 3000  # difflib is quadratic, so a longer stretch of lines is split


def lines_of(data: bytes) -> list[bytes]:
    return re.findall(rb"[^\n]*\n|[^\n]+", data)


def differences(old: list[bytes], new: list[bytes]) -> list[Step]:
    """Each stretch of lines that was replaced, deleted or inserted."""
    head = len(os.path.commonprefix([old, new]))
    tail = len(os.path.commonprefix([old[head:][::-1], new[head:][::-1]]))
    before, after = old[head : len(old) - tail], new[head : len(new) - tail]
    is_long = min(len(before), len(after)) > _LONGEST
    steps = (
        _in_halves(before, after) if is_long else difflib.SequenceMatcher(None, before, after).get_opcodes()
    )
    return [(kind, a + head, b + head, c + head, d + head) for kind, a, b, c, d in steps if kind != "equal"]


def _in_halves(old: list[bytes], new: list[bytes]) -> Sequence[Step]:
    """Split at a line near the middle that each side has once. With no such line, all is replaced."""
    counts = Counter(old), Counter(new)
    middle = range(len(old) // 2, len(old) * 3 // 4)
    at = next((at for at in middle if counts[0][old[at]] == counts[1][old[at]] == 1), None)
    if at is None:
        return [("replace", 0, len(old), 0, len(new))]
    to = new.index(old[at])
    rest = differences(old[at:], new[to:])
    return differences(old[:at], new[:to]) + [(x, a + at, b + at, c + to, d + to) for x, a, b, c, d in rest]


def with_steps(old: list[bytes], new: list[bytes], steps: Sequence[Step]) -> bytes:
    """The old lines, with only these of their differences from the new ones."""
    lines = list(old)
    for _, old_from, old_to, new_from, new_to in reversed(steps):
        lines[old_from:old_to] = new[new_from:new_to]
    return b"".join(lines)


def unified(before: Tree, after: Tree) -> bytes:
    lines: list[bytes] = []
    for name, new in after.patch_from(before).items():
        old = before.file(name)
        sides = [(old, None), (None, new)] if old and new and old.link != new.link else [(old, new)]
        lines += [line for pair in sides for line in _file(name, *pair)]
    return b"".join(lines)


def _mode(file: File) -> bytes:
    return b"120000" if file.link else b"100755" if file.executable else b"100644"


def _quoted(name: str) -> bytes:
    raw = os.fsencode(name)
    odd = rb'[^!-~]|["\\]'
    escaped = re.sub(odd, lambda byte: b"\\%03o" % byte[0][0] if byte[0] != b" " else b" ", raw)
    return b'"%s"' % escaped if re.search(odd, raw) else raw


def _file(name: str, old: File | None, new: File | None) -> Iterator[bytes]:
    a, b = _quoted("a/" + name), _quoted("b/" + name)
    yield b"diff --git %s %s\n" % (a, b)
    if old and new and _mode(old) != _mode(new):
        yield b"old mode %s\nnew mode %s\n" % (_mode(old), _mode(new))
    elif not (old and new):
        yield b"%s file mode %s\n" % (b"deleted" if old else b"new", _mode(old or new or File()))
    before, after = (lines_of(file.data) if file else [] for file in (old, new))
    if before != after:
        yield b"--- %s\n+++ %s\n" % (a if old else b"/dev/null", b if new else b"/dev/null")
        for line in _hunks(before, after):
            yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _hunks(old: list[bytes], new: list[bytes], context: int = 3) -> Iterator[bytes]:
    groups: list[list[Step]] = []
    for step in differences(old, new):
        if not groups or step[1] - groups[-1][-1][2] > 2 * context:
            groups.append([])
        groups[-1].append(step)
    for group in groups:
        at, end = max(0, group[0][1] - context), min(len(old), group[-1][2] + context)
        spans = ((at, end), (at + group[0][3] - group[0][1], end + group[-1][4] - group[-1][2]))
        yield b"@@ -%d,%d +%d,%d @@\n" % tuple(
            n for low, high in spans for n in (low + (high > low), high - low)
        )
        for _, old_from, old_to, new_from, new_to in group:
            yield from (b" " + line for line in old[at:old_from])
            yield from (b"-" + line for line in old[old_from:old_to])
            yield from (b"+" + line for line in new[new_from:new_to])
            at = old_to
        yield from (b" " + line for line in old[at:end])
