"""Make a command of several lines fail when any line does.

`set -e` overlooks a failing `a && b` or `! a`. So each is followed by a call to a function that returns the
same status, and `set -e` does stop when that call fails.
"""

from __future__ import annotations

import re
import subprocess
from functools import lru_cache

_OPENING = "set -e; _status() { return $?; }\n"
_CHECK = "_status;"
_OVERLOOKED = re.compile(r".*&&(?P<and>.*)|(?:.*;)?\s*(?P<not>!\s.*)")
# `grep -q TODO notes && exit 1` is a condition, and its first part is meant to fail.
_CONDITION = re.compile(r"\s*(?:\{(?s:.*)[;\n]\s*)?(?:exit|return|continue|break)\b")


@lru_cache(maxsize=None)
def failing_on_any_line(command: str) -> str:
    lines = command.split("\n")
    if len(lines) == 1:
        return command
    ends = {_end_of(lines, at) for at in range(len(lines) - 1)}
    checked = (line + f"\n{_CHECK}" * (at in ends) for at, line in enumerate(lines))
    return _OPENING + "\n".join(checked)


def _end_of(lines: list[str], start: int) -> int | None:
    """The line that ends an overlooked command, if one stands on this line. Bash itself does the parsing."""
    match = _OVERLOOKED.fullmatch(lines[start])
    if not match or lines[start].lstrip().startswith("#"):
        return None
    for end in range(start, len(lines) - 1):
        rest = "\n".join([match["not"] or match["and"], *lines[start + 1 : end + 1]])
        if not _parses(f"{{ : && {rest}\n}}"):
            continue
        before, after = "\n".join(lines[: end + 1]), "\n".join(lines[end + 1 :])
        is_text = _parses(f"{before}\n&& &&\n{after}")  # in a string or a here-document, anything parses
        if not is_text and _parses(f"{before}\n{_CHECK}\n{after}"):
            # The next line may be about to look at the status of a pipe, which any command would replace.
            return None if _CONDITION.match(rest) or "PIPESTATUS" in lines[end + 1] else end
    return None


def _parses(script: str) -> bool:
    checked = subprocess.run(["bash", "-O", "extglob", "-n", "-c", script], capture_output=True)
    return checked.returncode == 0
