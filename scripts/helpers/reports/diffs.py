"""A counterexample as the lines of a diff, for every report format."""

from __future__ import annotations

from typing import Any, Mapping

from helpers.base.errors import clipped, printable
from helpers.trees.unified import differences, lines_of


def diff_lines(example: Mapping[str, Any], limit: int) -> list[str]:
    """At most `limit` printable lines, each starting with `+`, `-` or a space.

    An input that fails with no edit has the same text before and after, and is shown as context.
    """
    if "call" in example:
        answers = ["-" + example["before"], "+" + example["after"]]
        calls = [" " + line for line in example["call"].split("\n")][: max(1, limit - 2)]
        return [line[0] + clipped(printable(line[1:]), 400) for line in calls + answers]
    texts = (example.get(side) or "" for side in ("before", "after"))
    before, after = (lines_of(text.encode("utf-8", "surrogatepass")) for text in texts)
    lines = [b" " + line for line in after] if before == after else _marked(before, after)
    if len(lines) > limit:
        lines[limit - 1 :] = [b" ... (%d more lines)" % (len(lines) - limit + 1)]
    return [_visible(line.decode("utf-8", "surrogatepass")) for line in lines]


def _marked(before: list[bytes], after: list[bytes]) -> list[bytes]:
    context = 5 if len(before) <= 10 else 2
    lines: list[bytes] = []
    at = 0
    for _, old_from, old_to, new_from, new_to in differences(before, after):
        same, kept = [b" " + line for line in before[at:old_from]], context * bool(lines)
        lines += same if len(same) <= kept + context else [*same[:kept], b" ...", *same[-context:]]
        lines += [b"-" + line for line in before[old_from:old_to]] + [
            b"+" + line for line in after[new_from:new_to]
        ]
        at = old_to
    return lines + [b" " + line for line in before[at : at + context]]


def _visible(line: str) -> str:
    """On a changed line, spell out what the eye would miss: trailing space, tabs and line ends."""
    text = line[1:].rstrip("\r\n")
    if line[0] != " ":
        body = text.rstrip(" \t")
        text = (body + text[len(body) :].replace(" ", "\u00b7")).replace("\t", "\\t")
        text += "\\r" if line.endswith("\r\n") else "" if line.endswith("\n") else " (no newline)"
    return line[0] + clipped(printable(text.replace("\ufeff", "\\ufeff")), 110)
