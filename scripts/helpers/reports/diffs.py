"""A counterexample as the lines of a diff, for every report format."""

from __future__ import annotations

import difflib
import re
from typing import Any, Mapping

from helpers.base.errors import clipped, printable

_LONGEST = 3000  # difflib is quadratic, so an unshrunk file is compared only where it starts to differ


def diff_lines(example: Mapping[str, Any], limit: int) -> list[str]:
    """At most `limit` printable lines, each starting with `+`, `-` or a space.

    An input that fails with no edit has the same text before and after, and is shown as context.
    """
    before, after = (re.findall(r"[^\n]*\n|[^\n]+", example.get(side) or "") for side in ("before", "after"))
    lines = [" " + line for line in after] if before == after else _changes(before, after)
    if len(lines) > limit:
        lines[limit - 1 :] = [f" ... ({len(lines) - limit + 1} more lines)"]
    return [line[0] + _visible(line[1:], line[0] != " ") for line in lines]


def _changes(before: list[str], after: list[str]) -> list[str]:
    same = next((at for at, (old, new) in enumerate(zip(before, after)) if old != new), None)
    skipped = max(0, (min(len(before), len(after)) if same is None else same) - 5)
    before, after = before[skipped : skipped + _LONGEST], after[skipped : skipped + _LONGEST]
    lines = [" ..."] if skipped else []
    context = 5 if len(before) <= 10 else 2
    for hunk in difflib.SequenceMatcher(None, before, after).get_grouped_opcodes(context):
        if hunk[0][1] and lines[-1:] != [" ..."]:
            lines.append(" ...")
        for kind, old_from, old_to, new_from, new_to in hunk:
            old, new = before[old_from:old_to], after[new_from:new_to]
            if kind == "equal":
                lines += [" " + line for line in old]
            else:
                lines += ["-" + line for line in old] + ["+" + line for line in new]
    return lines


def _visible(line: str, changed: bool) -> str:
    """On a changed line, spell out what the eye would miss: trailing space, tabs and line ends."""
    text = line.rstrip("\r\n")
    if changed:
        body = text.rstrip(" \t")
        text = (body + text[len(body) :].replace(" ", "\u00b7")).replace("\t", "\\t")
        text += "\\r" if line.endswith("\r\n") else "" if line.endswith("\n") else " (no newline)"
    return clipped(printable(text.replace("\ufeff", "\\ufeff")), 110)
