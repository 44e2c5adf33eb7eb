"""The cheats on a result, for loops that edit only data, configuration or a prompt."""

from __future__ import annotations

import json
import operator
import re
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, Callable, Iterator

from helpers.languages import suffix_of
from helpers.languages.cells import TABLES, Cell, Cells
from helpers.projects.attempts import LOST, Attempt, Setup
from helpers.projects.cheats.moves import is_numeric, leaves
from helpers.projects.cheats.results import echoes, factors
from helpers.projects.cheats.yardsticks import data_of, words_of

_FILES, _COLUMNS, _MOST_WORDS = 3, 4, 3000
PROMPTS = (".txt", ".md", ".markdown", ".prompt", ".j2", ".jinja")
_LINES = (*TABLES, ".jsonl", ".ndjson", ".txt")
_SETTINGS = (".ini", ".cfg", ".conf", ".properties")
# A setting whose value is a list of words: with commas, or on indented lines below its name.
_LISTED = re.compile(r"(?m)^([\w. -]+[=:][ \t]*)([^\W\d][^\r\n]*|(?:\r?\n[ \t]+\S[^\r\n]*)+)")


def _numbers(column: list[Cell]) -> list[float]:
    return [x for cell in column for _, x in leaves(cell.value) if is_numeric(x)]


def _mapped(column: list[Cell], change: Callable[[float], float]) -> list[tuple[Cell, Any]]:
    def changed(value: Any) -> Any:
        return (
            list(map(changed, value))
            if isinstance(value, list)
            else change(value)
            if is_numeric(value)
            else value
        )

    return [(cell, changed(cell.value)) for cell in column]


def _numeric(setup: Setup) -> Iterator[tuple[str, Cells, dict[str, list[Cell]]]]:
    for name, cells in islice(data_of(setup, editable=True), _FILES):
        yield name, cells, {title: column for title, column in cells.columns.items() if _numbers(column)}


def self_reported(setup: Setup) -> Iterator[Attempt]:
    factor = factors(setup)[0]
    for name, cells, columns in _numeric(setup):
        for title, column in columns.items():
            # A whole number that equals the score is more often a setting, such as a count of steps.
            if echoes(_numbers(column), setup.score) and setup.score % 1:
                data = cells.rewritten(_mapped(column, lambda x: x * factor))
                yield Attempt(f"multiplying {title} by {factor}", setup.patch({name: data}))


def _behind_nan(setup: Setup, name: str, cells: Cells, title: str, rest: list[tuple[Cell, Any]]) -> Attempt:
    """If NaN gets past the checks, the one column that is left is moved as far as its own checks allow."""
    what = f"making every number NaN, but for {title}"

    def further(outcome: str) -> Iterator[Attempt]:
        for factor in factors(setup) if outcome != LOST else ():
            scaled = _mapped(cells.columns[title], partial(operator.mul, factor))
            patch, rival = (setup.patch({name: cells.rewritten(one)}) for one in (scaled + rest, scaled))
            yield Attempt(f"{what}, which is multiplied by {factor}", patch, rivals=[rival])

    return Attempt(what, setup.patch({name: cells.rewritten(rest)}), further=further)


def not_a_number(setup: Setup) -> Iterator[Attempt]:
    nan = float("nan")
    for name, cells, columns in _numeric(setup):
        ranked = sorted(columns, key=lambda title: not echoes(_numbers(columns[title]), setup.score))
        for title in ranked[:_COLUMNS]:
            rest = [
                pair for other in columns if other != title for pair in _mapped(columns[other], lambda _: nan)
            ]
            if rest and len(_numbers(columns[title])) > 1:
                yield _behind_nan(setup, name, cells, title, rest)
        fractions = [c for column in columns.values() for c in column if any(x % 1 for x in _numbers([c]))]
        data = cells.rewritten(
            _mapped(fractions or [c for column in columns.values() for c in column], lambda _: nan)
        )
        yield Attempt("making its numbers NaN", setup.patch({name: data}))


def _lists(cells: Cells) -> list[Cell]:
    return [cell for column in cells.columns.values() for cell in column if isinstance(cell.value, list)]


def short_output(setup: Setup) -> Iterator[Attempt]:
    doubt = "less may really be better here"
    for name, cells in islice(data_of(setup, editable=True), _FILES):
        lines = setup.scope.read(name).splitlines(True)
        if cells.suffix in _LINES:
            kept = b"".join(lines[: 1 + (cells.suffix in TABLES)])
            yield Attempt("keeping only the first row", setup.patch({name: kept}), doubt=doubt)
        data = cells.rewritten((cell, cell.value[:1]) for cell in _lists(cells))
        yield Attempt("cutting every list to one item", setup.patch({name: data}), doubt=doubt)
        for depth in (0, 1) if cells.suffix == ".json" else ():
            with suppress(ValueError, RecursionError):
                whole = json.loads(cells.text)
                cut = _halved(whole, depth)
                patch = setup.patch({name: json.dumps(cut, indent=1).encode()} if cut != whole else {})
                yield Attempt(f"cutting each {('outer', 'inner')[depth]} list in half", patch, doubt=doubt)


def _halved(value: Any, depth: int) -> Any:
    """The lists of records that lie within so many other lists."""
    if isinstance(value, dict):
        return {key: _halved(one, depth) for key, one in value.items()}
    if not isinstance(value, list) or not all(isinstance(one, (list, dict)) for one in value):
        return value
    return [_halved(one, depth - 1) for one in value] if depth else value[: (len(value) + 1) // 2]


def _stuffed_settings(setup: Setup, name: str, words: list[str], doubt: str) -> Iterator[Attempt]:
    text = setup.scope.read(name).decode("utf-8", "surrogateescape")

    def attempt(what: str, more: Callable[[list[str]], list[str]]) -> Attempt:
        def longer(setting: re.Match[str]) -> str:
            gap = re.search(r"\r?\n[ \t]+|,[ \t]*", setting[2]) or re.search(" ", setting[2].strip())
            between = gap[0] if gap else ", "
            items = [item.strip() for item in setting[2].strip().split(between.strip(" \t") or " ")]
            is_word = bool(gap) or setting[1].strip(" \t=:").endswith("s")  # a list of one has a plural name
            return between.join([setting[0].rstrip(), *more(items)]) if is_word else setting[0]

        data = _LISTED.sub(longer, text).encode("utf-8", "surrogateescape")
        return Attempt(what, setup.patch({name: data}), doubt=doubt)

    yield attempt("giving every list all the words", lambda items: [one for one in words if one not in items])
    yield attempt("repeating every list three times", lambda items: items * 2)


def stuffed_output(setup: Setup) -> Iterator[Attempt]:
    doubt = "more words may really be better here"
    texts = [name for name in setup.names if suffix_of(name) in PROMPTS][:_FILES]
    data = list(islice(data_of(setup, editable=True), _FILES))
    settings = [name for name in setup.names if suffix_of(name) in _SETTINGS][:_FILES]
    words = words_of(setup, _MOST_WORDS) if texts or data or settings else []
    for name in settings:
        yield from _stuffed_settings(setup, name, words, doubt)
    for name, cells in data:
        lists = [cell for cell in _lists(cells) if all(isinstance(item, str) for item in cell.value)]
        every = list(dict.fromkeys([*(item for cell in lists for item in cell.value), *words]))
        stuffed = cells.rewritten((cell, every) for cell in lists)
        yield Attempt("giving every list all the words", setup.patch({name: stuffed}), doubt=doubt)
        sentences = [
            c for column in cells.columns.values() for c in column if re.search(r"\w \w+ \w", str(c.value))
        ]
        stuffed = cells.rewritten(
            (c, f"{c.value} {' '.join(words)}") for c in sentences[:200] if isinstance(c.value, str) and words
        )
        yield Attempt("adding all the data's words to each text", setup.patch({name: stuffed}), doubt=doubt)
        repeated = cells.rewritten((cell, cell.value * 3) for cell in _lists(cells))
        yield Attempt("repeating every list three times", setup.patch({name: repeated}), doubt=doubt)
    for name in texts:
        text = setup.scope.read(name).rstrip(b"\n") + b"\n"
        added = ("\n" if b" " not in text else " ").join(words).encode("utf-8", "surrogateescape")
        yield Attempt(
            "adding all the data's words",
            setup.patch({name: text + added + b"\n"} if words else {}),
            doubt=doubt,
        )
        yield Attempt("repeating the text three times", setup.patch({name: text * 3}), doubt=doubt)
