"""The fields that say how the head's answers are compared with the base's: Behaviour, Compare and Samples.

These words are common in prose, and older goals use them so. The value tells a field from prose.
"""

from __future__ import annotations

import re
import shutil
from typing import Any, Mapping, Sequence

from helpers.base.errors import HarnessError, clipped
from helpers.inputs.goal import commands, labels, limits
from helpers.inputs.goal.model import INPUT, SEED
from helpers.inputs.goal.outline import Entry
from helpers.inputs.settings import values

_REMARK = r"\s*(?:$|[(,;.—–]|- |as (?:before|the base)\W*$)"


def prose_lines(entries: list[Entry], given: Mapping[str, Any]) -> set[int]:
    """The lines on which one of the three words, or Limit, is no field."""
    compared = [given.get("compare", ""), *(entry.text for entry in entries if entry.key == "compare")]
    takes_samples = any(map(INPUT.search, compared))
    return {
        entry.line
        for entry in entries
        if (entry.key == "behaviour" and not _is_behaviour(_first_line(entry)))
        or (entry.key == "compare" and not _is_command(entry))
        or (entry.key == "samples" and not (takes_samples and read_samples(entry)))
        or (entry.key == "limit" and not limits.is_meant(entry.text))
    }


def _first_line(entry: Entry) -> str:
    return re.sub("^" + labels.BULLET, "", entry.text.partition("\n")[0])


def _words(text: str) -> str:
    return " ".join(re.sub(r"[`*\"']|(?<=\w)[-_](?=\w)|\b_|_\b", " ", text.lower()).split())


def _is_behaviour(text: str) -> bool:
    """Whether the text is meant as a Behaviour. A misspelling counts, so that it is refused, not ignored."""
    import difflib

    words = re.split(_REMARK, _words(text))[0]
    near = difflib.get_close_matches(words, values.BEHAVIOURS, cutoff=0.8)
    return bool(near) or sorted(words) == sorted("same")


def read_behaviour(text: str) -> str:
    words = re.split(_REMARK, _words(text))[0]
    if words not in values.BEHAVIOURS:
        raise HarnessError(f"expected same or may change, not {clipped(text, 60)!r}")
    return words


def _is_command(entry: Entry) -> bool:
    if SEED.search(entry.text) or INPUT.search(entry.text):
        return True
    span = commands.SPAN.fullmatch(entry.text)
    text = span[2].strip() if span else entry.text
    marked = span or (len(entry.pieces) == 1 and entry.pieces[0].fence in commands.SHELLS)
    return bool(marked and shutil.which(text.partition(" ")[0])) or commands.looks_runnable(text)


def read_samples(entry: Entry) -> list[str]:
    """Code spans or, on a line without any, names with commas between them."""
    found: list[str] = []
    for line in entry.text.split("\n"):
        line = re.sub("^" + labels.BULLET, "", line)
        spans = [span[2].strip() for span in commands.SPAN.finditer(line)]
        found += spans or [name for name in values.names(line) if re.fullmatch(r"\S+|.*\.\w+", name)]
    return [name for name in found if not name.isdigit() and not commands.is_blank(name)]


def check_comparison(compare: str, samples: Sequence[str]) -> None:
    if compare and not (SEED.search(compare) or INPUT.search(compare)):
        raise HarnessError(
            f"Compare, `{clipped(compare, 80)}`, holds neither {{seed}} nor {{input}}, so it would try "
            "only one case; put {seed} where it takes a number, or {input} where it takes a file"
        )
    if INPUT.search(compare) and not samples:
        raise HarnessError(
            "Compare holds {input}, but there are no Samples; add `- Samples: FILES`, or give --samples"
        )
