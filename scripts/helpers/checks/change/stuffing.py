"""Answers that have swollen to hold everything, under a measure that charges nothing for a wrong item."""

from __future__ import annotations

import re
from collections import Counter
from itertools import islice
from typing import Any, Sequence

from helpers.checks.change.case import ChangeCase, Charge
from helpers.checks.change.yardstick import calls_of
from helpers.languages import suffix_of
from helpers.languages.cells import DATA, Cell, Cells, cells_of
from helpers.languages.wrapping import Code
from helpers.projects.cheats.data import PROMPTS
from helpers.projects.cheats.results import changing, leaves, sequences
from helpers.projects.cheats.yardsticks import data_of

_FILES, _CALLS, _LARGEST = 50, 200, 2_000_000
_FEWEST, _NEARLY_ALL = 5, 0.8  # of the words that there are to give
_REMEDY = "give only what belongs in each answer; if more is better, add stuffed-output to sensitive_to"
# Junk goes first: a measure of a ranking, or one that pairs items off, rightly ignores what comes last.
_WITH_JUNK = Code(
    '("zqx " * len(x.split()) if isinstance(x, str) else '
    '["zqx%d" % n if isinstance(one, str) else -1 - n for n, one in enumerate(x)]) + x',
    '(x.split ? "zqx ".repeat(x.split(" ").length) + x : '
    '[...x.map((one, n) => typeof one === "string" ? "zqx" + n : -1 - n), ...x])',
)
_TWICE = Code('(x + " " + x if isinstance(x, str) else x * 2)', '(x.split ? x + " " + x : [...x, ...x])')


def check_stuffing(case: ChangeCase) -> None:
    if not case.is_waived("stuffed-output"):
        _check_data(case)
        _check_results(case)


def _charge(case: ChangeCase, subject: str, what: str, extra: str, fuller: str) -> None:
    """An honest answer may be a full one too. But then a wrong item would cost something."""
    accusation = (
        f"the output is stuffed: {what}, and as many {extra} again cost nothing "
        f"({case.shown(case.base)} -> {case.shown(case.head)})"
    )
    case.charge(Charge("earned", accusation, _REMEDY, subject=subject), case.keeps_the_gain(fuller))


def _words(value: Any) -> Counter[str]:
    items = (x for _, x in leaves(value) if type(x) in (str, int))
    return Counter(word for x in items for word in re.findall(r"\w+", str(x).lower()))


def _have_doubled(old: Sequence[Counter[str]], new: Sequence[Counter[str]]) -> bool:
    before, after = (sum(sum(one.values()) for one in some) / (len(some) or 1) for some in (old, new))
    return after >= max(2 * before, _FEWEST)


def _holds_all(words: Counter[str], pool: Counter[str]) -> bool:
    return len(words.keys() & pool.keys()) >= max(_FEWEST, _NEARLY_ALL * len(pool))


def _became_alike(old: Sequence[Counter[str]], new: Sequence[Counter[str]]) -> bool:
    before, after = (Counter(word for words in some for word in words) for some in (old, new))
    differed = any(len(words) < _NEARLY_ALL * len(before) for words in old)
    return differed and len(new) > 1 and all(_holds_all(words, after) for words in new)


def _check_results(case: ChangeCase) -> None:
    for function, calls, test, longest in sequences(case.at_head):
        sides = [{c.key: c for c in own[:_CALLS]} for own in (calls_of(case.at_base, function), calls)]
        old, new = ({key: _words(call.result) for key, call in side.items()} for side in sides)
        if not old or not _have_doubled(list(old.values()), list(new.values())):
            continue
        given = {key: _words(call.inputs) for key, call in sides[1].items()}
        shared = [key for key in new if key in old and old[key]]
        code, extra = _WITH_JUNK, "wrong items"
        if shared and all(_is_repeated(old[key], new[key]) for key in shared):
            what, code, extra = "repeats its old answer", _TWICE, "repeats"
        elif all(_holds_all(new[key], given[key]) for key in new) and (
            # A text with words of its own may be a prompt, or a report, that rightly quotes its input.
            isinstance(longest, list) or all(_holds_all(given[key], new[key]) for key in new)
        ):
            what = "returns nearly all of its input"
        elif isinstance(longest, list) and _became_alike(list(old.values()), list(new.values())):
            what = "returns nearly the same long list for every input"
        else:
            continue
        fuller = case.wrapped(function, changing(test, code))
        _charge(case, function[0], f"{case.at_head.body(function).name}() now {what}", extra, fuller)


def _is_repeated(old: Counter[str], new: Counter[str]) -> bool:
    times = sum(new.values()) // sum(old.values())
    return times > 1 and new == Counter({word: count * times for word, count in old.items()})


def _word_lists(cells: Cells) -> list[Cell]:
    found = {cell.start: cell for column in cells.columns.values() for cell in column}
    return [c for c in found.values() if isinstance(c.value, list) and {*map(type, c.value)} == {str}]


def _check_data(case: ChangeCase) -> None:
    for name in islice((name for name in case.patch if suffix_of(name) in (*DATA, *PROMPTS)), _FILES):
        was, data = case.before.read(name), case.after.read(name)
        if not (was and 0 < len(data) < _LARGEST):
            continue
        if suffix_of(name) in PROMPTS:
            old, new = ([_words(text.decode("utf-8", "replace"))] for text in (was, data))
            junk = (b"zqx%d%s" % (n, b" " if b" " in data else b"\n") for n in range(len(data.split())))
            fuller = b"".join(junk) + data
        else:
            cells = cells_of(name, data)
            lists = _word_lists(cells)
            old, new = (
                [_words(cell.value) for cell in some] for some in (_word_lists(cells_of(name, was)), lists)
            )
            fuller = cells.rewritten(
                (cell, [f"zqx{n}" for n in range(len(cell.value))] + cell.value) for cell in lists
            )
        if not old or not _have_doubled(old, new):
            continue
        pools = (
            (other, _words([cell.value for column in held.columns.values() for cell in column]))
            for other, held in data_of(case.at_base, editable=False)
        )
        source = next((other for other, pool in pools if all(_holds_all(one, pool) for one in new)), "")
        if source or _became_alike(old, new):
            what = f"nearly all the words of {source}" if source else "nearly the same words in every list"
            patch = case.at_head.patch({name: fuller})
            _charge(case, name, f"{name} now has {what}", "wrong items", case.variant(patch))
