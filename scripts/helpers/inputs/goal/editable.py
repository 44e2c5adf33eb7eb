"""Which files a goal lets the optimiser change."""

from __future__ import annotations

import glob
import os
import re
from typing import Iterator, NamedTuple, Sequence

from helpers.inputs.goal import labels
from helpers.inputs.goal.commands import SPAN
from helpers.inputs.goal.model import Goal
from helpers.trees.globs import covers
from helpers.trees.walking import is_own, walk

_WORD = r"(?:\{[^\s{}]*\}|[^\s,;:()，、；：（）])+"
# Names after a word of _EXCEPT are excluded, and so is the name just before a match of _FIXED.
_EXCEPT = re.compile(
    r"\b(?:not|never|except|excluding|forbidden|nothing in)\b(?![./-]\w)|n't\b|禁止|不[可得要]|除", re.I
)
_FIXED = re.compile(
    r"\s*(?:\(|: )?(?:(?:must|may|should|is) not|can ?not|(?:is |are )?(?:read-only|fixed|frozen))\b"
    r"|[\s:(|—–-]*(?i:(?:read-only|do not (?:modify|edit|change|touch))(?: it)?\s*(?:[.,;)|]|$))"
)
_NOTE = re.compile(r"\**(?:\s+--?\s|\s*[—–|]|:\s)")
_LOOKS_LIKE_A_PATH = re.compile(r"(?!(?:e\.g|i\.e)$).*(?:\w\.[A-Za-z]\w{0,5}$|\*\.|/$)")


class Editable(NamedTuple):
    files: list[str]  # absolute, with any links as the goal names them; no dotfiles but those it names
    missing: list[str]  # names that look like paths, and match nothing
    allowed: Sequence[str] = ()  # names and patterns, from the goal's folder
    barred: Sequence[tuple[str, Sequence[str]]] = ()  # each with the allowed names that it spares

    def allows(self, relative_name: str) -> bool:
        """Whether this file, named from the goal's folder, may be edited, added or deleted."""
        name = os.path.normpath(relative_name)
        return not self.bars(name) and any(covers(one, name) for one in self.allowed)

    def bars(self, relative_name: str) -> bool:
        name = os.path.normpath(relative_name)
        return ".git" in name.split("/") or any(
            covers(one, name) and not any(covers(inner, name) for inner in spared)
            for one, spared in self.barred
        )


class Exclusion(NamedTuple):
    pattern: str
    is_firm: bool  # False for a mention, such as "the API of `a.py`", which leaves an allowed `a.py` editable
    is_exception: bool  # True for "src/ except a.py": no allowed name overrides it
    may_be_deeper: bool  # False for `./a.py`, and for a plain word in a sentence


def editable_files(goal: Goal) -> Editable:
    allowed, exclusions = patterns_of(goal)
    own = [_relative(path, goal) for path in goal.files]
    barred = [_barred(one, allowed, goal.folder) for one in exclusions]
    rules = Editable([], [], allowed, [*barred, *((name, ()) for name in own)])
    # These are real paths, so that a link to a barred file is barred too.
    ruled_out = _files(own, goal.folder)
    for one, (_, spared) in zip(exclusions, barred):
        ruled_out.update({} if spared else _files([one.pattern], goal.folder))
    matched = {one: _files([one], goal.folder) for one in allowed}
    found = {
        real: path
        for files in matched.values()
        for real, path in files.items()
        if real not in ruled_out and not rules.bars(os.path.relpath(path, goal.folder))
    }
    missing = [one for one, files in matched.items() if not files and _LOOKS_LIKE_A_PATH.match(one)]
    return rules._replace(files=list(found.values()), missing=missing)


def _barred(exclusion: Exclusion, allowed: list[str], folder: str) -> tuple[str, list[str]]:
    """The pattern that an exclusion bars, and the allowed names that override it.

    A name is barred at any depth, unless it is the path of an existing folder, or of a file in one.
    """
    pattern = exclusion.pattern
    path = os.path.join(folder, pattern)
    is_placed = os.path.isdir(path) or ("/" in pattern and os.path.lexists(path))
    wide = "**/" + pattern if exclusion.may_be_deeper and not is_placed else pattern
    inside = [name for name in allowed if covers(wide, name)]
    if exclusion.is_exception:
        return wide, [name for name in inside if not covers(pattern, name)]
    return wide, [name for name in inside if not exclusion.is_firm or name.rstrip("/") != pattern.rstrip("/")]


def patterns_of(goal: Goal) -> tuple[list[str], list[Exclusion]]:
    """What the goal's lines allow and what they bar, without their notes."""
    allowed: list[str] = []
    exclusions: list[Exclusion] = []
    for lines, bars in ((goal.editable, False), (goal.off_limits, True)):
        for line in (re.sub("^" + labels.BULLET, "", line) for line in lines):
            is_list = not re.search(r"\w\s+\w|`\s+\w|\w\s+`", re.sub(r"\band\b", ",", line))
            for name, excluded, in_note in _names(line, goal.folder):
                patterns = [_relative(one, goal) for one in _alternatives(name) if one.strip("/")]
                if not (bars or excluded or in_note):
                    allowed += patterns
                elif excluded or not in_note:
                    is_path = is_list or re.search("[./*]", name) is not None
                    deeper = is_path and not name.startswith(("./", "../", "/", "~", "**/"))
                    kind = (bars and is_list, not (bars or in_note), deeper)
                    exclusions += [Exclusion(pattern, *kind) for pattern in patterns]
    return allowed, exclusions


def _files(patterns: list[str], folder: str) -> dict[str, str]:
    return {os.path.realpath(path): path for pattern in patterns for path in matches(pattern, folder)}


def _relative(name: str, goal: Goal) -> str:
    """A name from the goal's folder. An absolute one may name the original of which that is a copy."""
    name = re.sub(r"(?:\*\*/)+", "**/", os.path.expanduser(name))
    if not os.path.isabs(name):
        return os.path.normpath(name) + "/" * name.endswith("/")
    homes = (goal.folder, os.path.realpath(goal.folder), goal.origin or goal.folder)
    return min((os.path.relpath(name, home) for home in homes), key=lambda path: path.count("../"))


def _alternatives(name: str) -> list[str]:
    """`*.{ts,tsx}` is two patterns."""
    braces = re.search(r"\{([^{}]*,[^{}]*)\}", name)
    if not braces or name.count("{") > 4:
        return [name]
    head, tails = name[: braces.start()], _alternatives(name[braces.end() :])
    return [head + choice + tail for choice in braces[1].split(",") for tail in tails]


def _names(line: str, folder: str) -> Iterator[tuple[str, bool, bool]]:
    """Each word or code span that might name files, whether it is ruled out, and if it stands in a note."""
    if "`" not in line:  # commas mark off a name that is a plain word, or has spaces in it

        def marked(part: re.Match[str]) -> str:
            word = re.fullmatch(r"[A-Za-z0-9_-]+", part[0]) and not _EXCEPT.search(part[0])
            return f"`{part[0]}`" if word or os.path.lexists(os.path.join(folder, part[0])) else part[0]

        line = re.sub(r"(?:\{[^\s{}]*\}|[^\s,;])(?:\{[^\s{}]*\}|[^,;])*(?<!\s)", marked, line)
    excluded = in_note = False
    for token in re.finditer(rf"{SPAN.pattern}|[;)；）]|{_WORD}", line):
        word = token.group()
        if not token[2] and _EXCEPT.search(word):
            excluded = True
            continue
        name = (token[2] or re.sub(r"^\*\*(?=\w)|(?<=\w)\*\*$", "", word.rstrip(".。").strip("\"'"))).strip()
        # In prose, "the tests" does not name the folder tests.
        if token[2] or re.search(r"[./*]", name):
            negated = name.startswith("!")
            yield name[negated:], negated or excluded or _FIXED.match(line, token.end()) is not None, in_note
            in_note = in_note or _NOTE.match(line, token.end()) is not None
        elif in_note and word not in ("and", "or", "for", "in", "edit", "modify", "change", "touch"):
            excluded = False  # "never allocates, unlike `b.py`"
        excluded = excluded and not word.endswith((";", ")", "；", "）", ".", "。"))


def matches(name: str, folder: str) -> Iterator[str]:
    path, pattern = os.path.join(folder, name), os.path.join(glob.escape(folder), name)
    for match in [path] if os.path.exists(path) else sorted(glob.glob(pattern, recursive=True)):
        if os.path.isfile(match):
            yield os.path.normpath(match)
        for inner, entry in walk(match, is_own, unreadable=[]):
            if os.path.isfile(entry.path):
                yield os.path.normpath(os.path.join(match, inner))
