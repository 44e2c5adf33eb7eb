"""What the text round a number says of its scale: a unit after it, before it, or in its column's header."""

from __future__ import annotations

import re
from typing import NamedTuple

from helpers.base import units
from helpers.base.numbers import NUMBER
from helpers.stats import decimals

_REACH = 400  # characters on either side of the number
_MOST_ROWS = 2000
_WORD = r"(?:[^\W\d_]{1,15}|%)(?:/[^\W\d_]{1,10})?"
_AFTER = re.compile(rf"( ?)({_WORD})(?![\w/=:\[-]|\.\w)")
_SPACED_AFTER = re.compile(rf"[ \t]+[(\[]?({_WORD})(?![\w/=:\[-]|\.\w)")
_SPREAD = re.compile(rf" ?(?:±|\+/?-) ?{NUMBER}")
# The `(s)` of `error(s)` is a plural, and the `_s` of `rows_per_s` is a rate.
_BRACKETED = re.compile(rf"(?:(?<=[tT]ime)|(?<!\w)|(?!\(s\)))[(\[](?:\w+ in )?({_WORD})[)\]]")
_SUFFIXED = re.compile(rf'(?:\bin |(?<!per)_)({_WORD})"?\s*[:=]\s*$')
_DECLARED = re.compile(rf"(?:\bin |\b[uU]nits?\W{{1,4}})({_WORD})(?!\w)")
_GROUPED = re.compile(r"(?<![\w.,])[-+]?[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?(?![0-9]|,[0-9])")
_CLOCK = re.compile(r"(?<![\w.:])[0-9]+(?::[0-9]{2})+(?:\.[0-9]+)?(?![0-9:])")
_PART = r"([0-9]+(?:\.[0-9]+)?) ?(h|min|m|s)(?![^\W\d])"
_DURATION = re.compile(r"(?<![\w.])(?=[0-9]+ ?[hm])(?:[0-9]+ ?h ?)?(?:[0-9]+ ?m(?:in)? ?)?[0-9.]*[0-9] ?s\b")
_CELL_GAP = re.compile(r"\s*[|\t│]\s*|\s{2,}|,(?![0-9]{3}\b)|(?<![0-9]),")
_FIGURE = re.compile(rf"(?<![^\s,|]){NUMBER}(?![^\s,|])")
# In a table that is headed "Name (time in us)", these columns are no times.
_COUNTS = re.compile(r"(?i)ops|rounds|iterations|outliers")
# Words that go on with the sentence, and say nothing of the number.
_LINKS = frozenset(["and", "at", "for", "from", "in", "of", "on", "over", "per", "to", "total", "with"])


class Printed(NamedTuple):
    number: str
    unit: str = ""  # of time or size
    label: str = ""  # whatever else bears on its scale, such as `k`, `/op` or `requests`
    benchmarks: tuple[str, ...] = ()  # those that it is the mean of


def named(number: str, word: str) -> Printed:
    """A number with the word that says what it counts."""
    unit, slash, per = word.partition("/")
    return Printed(number, unit, slash + per) if units.kind_of(unit) else Printed(number, "", word)


def same_label(one: str, other: str) -> bool:
    """`1 entry` and `2 entries` count the same thing."""
    stems = [re.sub(r"(?<=\w{3})(?:ies|es|s|y|e)$", "", label) for label in (one, other)]
    return stems[0] == stems[1]


def number_at(text: str, start: int, end: int, matched_to: int = 0) -> Printed:
    """The number at text[start:end], with its unit. The pattern that found it matched up to `matched_to`."""
    number, line_start = text[start:end], text.rfind("\n", 0, start) + 1
    before = text[max(line_start, start - _REACH) : start]
    after = text[end : end + _REACH].partition("\n")[0]

    def around(pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.finditer(before + number + after)
        return next((one for one in found if one.start() <= len(before) < one.end()), None)

    if duration := around(_DURATION):
        return _duration(duration.group(), number, duration.end() - len(before) <= len(number) + 2)
    whole = around(_CLOCK) or (around(_GROUPED) if matched_to <= end else None)
    if whole and whole.group() != number:
        lead, rest = before[whole.start() :], whole.group()[len(before) - whole.start() + len(number) :]
        if whole.re is _CLOCK or lead or re.fullmatch(",[0-9]{3}", rest):  # 1,234 may be little over 1
            return Printed(number, "", lead + "N" + re.sub("[0-9]", "0", rest.partition(".")[0]))
        number, after = whole.group().replace(",", ""), after[len(rest) :]
    word = _word_after(after)
    if not word or (after[0] == " " and not units.leading(word)):
        above = text[:line_start].rsplit("\n", _MOST_ROWS)[-_MOST_ROWS:-1]
        stated = _word_before(before) or _in_header(above, before, after)
        word = stated if not word or units.leading(stated) else word
    return named(number, word)


def _duration(text: str, number: str, is_seconds: bool) -> Printed:
    """A duration such as 1m30.5s, in seconds, whichever of its parts `number` is."""
    parts = re.findall(_PART, text)
    seconds = [units.converted(float(size), "min" if unit == "m" else unit, "s") for size, unit in parts]
    if is_seconds and not any(seconds[:-1]):
        return Printed(number, "s")
    return Printed(str(sum(map(decimals.exact, seconds))), "s")


def _word_after(after: str) -> str:
    spread = _SPREAD.match(after)
    after = after[spread.end() :] if spread else after
    close, spaced = _AFTER.match(after), _SPACED_AFTER.match(after)
    if close:
        return "" if close[2] in _LINKS else close[2]
    return spaced[1] if spaced and units.leading(spaced[1]) else ""


def _word_before(before: str) -> str:
    """A unit before the number, as in `time (ms): 12` or `time_ms=12`. Other words may be a test's name."""
    brackets = [one for one in _BRACKETED.finditer(before) if not before[one.end() :].strip(" \t:=")]
    found = brackets[0] if brackets else _SUFFIXED.search(before)
    word = found[1] if found else ""
    return word if units.leading(word) and word not in ("min", "h", "B") else ""


def _in_header(above: list[str], before: str, after: str) -> str:
    """The unit in the number's column header: the nearest line above that has words and no figure."""
    for line in reversed(above):
        if not line.strip():
            break
        if re.search(r"[^\W\d_]", line) and not _FIGURE.search(re.sub("(?<=[0-9]),(?=[0-9])", "", line)):
            word = _in_column(line[: 2 * _REACH], before, after)
            if word is not None:
                return word
            break
    # A unit that is declared further up may be another number's. It is not applied, but must not change.
    declared = (word for line in reversed(above) for word in _declared_in(line[: 2 * _REACH]))
    return next((f"in {word}" for word in declared), "")


def _declared_in(line: str) -> list[str]:
    return [word for word in _DECLARED.findall(line) if units.leading(word)]


def _in_column(header: str, before: str, after: str) -> str | None:
    """The unit that the header gives to the number's column, or None if it says nothing of that column."""
    heads, cells = (_CELL_GAP.split(line.strip()) for line in (header, f"{before}\0{after}"))
    own = heads[["\0" in cell for cell in cells].index(True)] if len(heads) == len(cells) else ""
    if stated := _BRACKETED.search(own):
        return stated[1]
    if units.leading(last := re.split("[ _]", own)[-1]) and last != "min" and not re.search("per[ _]", own):
        return last.rstrip(":.")
    if _COUNTS.fullmatch(own):
        return ""
    # Where the column has a heading of its own, another cell's unit counts only if it is the first cell's,
    # which may speak for the whole table.
    words = [found[1] for found in _BRACKETED.finditer(heads[0] if own else header)]
    if own and len(heads) > 1 and not re.search(r"\w in \w", heads[0]):
        return None
    words = [word for word in words if units.leading(word) or f" in {word}" in header] or _declared_in(header)
    return " ".join(dict.fromkeys(words)) or None
