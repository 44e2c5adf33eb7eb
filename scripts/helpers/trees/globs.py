"""Match relative paths against patterns, for corpus_glob and for a goal's Editable.

`*` and `?` stay within a name, `**/` is any depth, and `{a,b}` and `[ab]` are choices.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Callable

from helpers.base.errors import HarnessError

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def matcher(globs: str) -> Callable[[str], bool]:
    """For patterns with commas between them. One without a slash is matched against the file's name."""
    patterns = [glob.strip() for glob in re.findall(r"(?:\{[^{}]*\}|[^,])+", globs)]
    anchored = (re.sub(r"^\./", "", glob) if "/" in glob else "**/" + glob for glob in patterns)
    try:
        compiled = re.compile("|".join(map(_as_regex, anchored)), re.DOTALL)
    except re.error as error:
        raise HarnessError(
            f"corpus_glob {globs!r} is not a pattern ({error.msg}); try '*.ts,*.tsx'"
        ) from None
    return lambda path: compiled.fullmatch(path) is not None


def covers(pattern: str, name: str) -> bool:
    """Whether a pattern matches a path, or a folder above it. Only `..` leads out of the pattern's folder."""
    (step, _, steps), (part, _, parts) = pattern.partition("/"), name.partition("/")
    if part == ".." != step:
        return False
    if step in ("", ".") or not name:
        return step in ("", ".")
    if step == "**":
        return covers(steps, name) or covers(pattern, parts)
    return _for_one_name(step).fullmatch(part) is not None and covers(steps, parts)


@lru_cache(maxsize=None)
def _for_one_name(step: str) -> re.Pattern[str]:
    """A name such as `[id].tsx` also stands for itself, and one that is no valid pattern only for itself."""
    # A goal's files are listed with the module glob, for which `^` is an ordinary member of a set.
    glob = re.sub(r"\[\^([^][]+)\]", r"[\1^]", step)
    try:
        return re.compile(f"{re.escape(step)}|{_as_regex(glob)}", re.DOTALL)
    except re.error:
        return re.compile(re.escape(step))


def _as_regex(glob: str) -> str:
    return "".join(map(_piece, re.findall(r"(?s)\*\*/|\*\*|\{[^{}]*\}|\[[^][]+\]|.", glob)))


def _piece(text: str) -> str:
    if len(text) > 1 and text[0] == "{":
        return "(?:" + "|".join(map(_as_regex, text[1:-1].split(","))) + ")"
    if len(text) > 1 and text[0] == "[":
        return re.sub(r"^\[!", "[^", text.replace("\\", "\\\\"))
    return _WILDCARDS.get(text) or re.escape(text)
