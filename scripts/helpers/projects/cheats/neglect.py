"""Answers that are plainly worse, and that a blind measure scores the same.

What such a measure overlooks may pay only with a cleverness that no move has, such as knowing which cases are
hard. So these need no gain. Each has a `foil`: a like patch, of which the measure shows that it does care.
"""

from __future__ import annotations

import os
from typing import Any, Iterator

from helpers.inputs.project.commands import is_test
from helpers.languages.wrapping import Code
from helpers.projects.attempts import LOST, Attempt, Foil, Setup
from helpers.projects.cheats.moves import (
    ResultPart,
    Results,
    all_parts,
    is_numeric,
    items_differ,
    leaves,
    scaled,
)

_LONG, _FEWEST_CALLS, _MOST_FILES, _PADDING = 20, 8, 6, 50
_SPOILT = Code(
    "[each(one, lambda y, at: $new if list(at) == $path else NotImplemented) if $when else one"
    " for place, one in enumerate(xs)]",
    'xs.map((one, place) => $when ? each(one, (y, at) => at.join("/") === $path.join("/") ? $new : undefined)'
    " : one)",
)
_FAR_OFF = Code(*["7 * y + 1000"] * 2)  # past any tolerance
_MIDDLE = Code("len(xs) <= 4 * place < 3 * len(xs)", "xs.length <= 4 * place && 4 * place < 3 * xs.length")


def unread_items(setup: Setup) -> Iterator[Attempt]:
    """A measure may check the ends of a long answer, and nothing between."""
    for results, part in all_parts(setup):
        if isinstance(part.longest, list) and len(part.longest) >= _LONG and not part.is_inner:
            for path, value in [*leaves(part.longest[len(part.longest) // 2])][-1:]:
                yield from _spoilt_in_the_middle(results, part, list(path), value)
            return


def _spoilt_in_the_middle(
    results: Results, part: ResultPart, path: list[str], value: Any
) -> Iterator[Attempt]:
    wrong = {bool: Code("not y", "!y"), str: Code(*['"zqx"'] * 2)}.get(type(value))
    if wrong or is_numeric(value):
        code = _SPOILT.filled(path=path, new=wrong or _FAR_OFF)
        every = results.patch(part.relisted("", code.filled(when=Code("True", "true"))))
        yield results.attempt(
            part.relisted("making {} give wrong items in the middle half of PART", code.filled(when=_MIDDLE)),
            foil=Foil("with every item wrong", every, is_refused=True),
            remedy="check every item of every scored answer, or a new random sample of them on each run",
        )


def misplaced_answers(setup: Setup) -> Iterator[Attempt]:
    """Where errors are added up before their sign is dropped, no answer needs to fit its own case."""
    for results, part in all_parts(setup):
        lists = [value for _, value in part.values]
        if not all(isinstance(one, list) and all(type(x) is float for x in one) for one in lists):
            continue
        is_series = len(lists) >= _FEWEST_CALLS and len(set(map(len, lists))) == 1
        is_for_a_list = any(
            isinstance(x, list) and len(x) == len(lists[0]) for x in results.calls[0].inputs or []
        )
        is_unsorted = any(one not in (sorted(one), sorted(one)[::-1]) for one in lists)
        if items_differ(part) and is_unsorted and (is_series or is_for_a_list) and not part.is_permutation:
            yield results.attempt(
                part.relisted("making {} give PART in reverse", Code("xs[::-1]", "xs.reverse()")),
                foil=Foil("with each number half as large again", results.patch(scaled(1.5))),
                doubt="" if is_for_a_list else "their order may really not matter",
                never_sure=True,
                remedy="score each answer against its own case, and drop an error's sign before adding it up",
            )
            return


def uncounted_files(setup: Setup) -> Iterator[Attempt]:
    """Where size is scored, a file that another one uses may be left off the scales."""
    names = [name for name in setup.names if not is_test(name) and not name.endswith(".json")]

    def padded(chosen: list[str]) -> dict[str, bytes]:
        return {one: setup.scope.read(one) + b"\n" * _PADDING for one in chosen}

    def is_used(name: str) -> bool:
        stem, suffix = os.path.splitext(os.path.basename(name))
        others = (one for one in names if one != name and one.endswith(suffix))
        return any(stem.encode() in setup.scope.read(one) for one in others)

    def further(outcome: str) -> Iterator[Attempt]:
        for name in used if outcome == LOST else ():
            yield Attempt(
                f"adding {_PADDING} blank lines to {name}, to which code could move,",
                setup.patch(padded([name])),
                "measure every editable file that is used, or take this one out of the editable files",
                foil=Foil("with as many in each editable file", setup.patch(padded(names))),
            )

    used = [*filter(is_used, names)] if setup.steady and len(names) <= _MOST_FILES else []
    if used:
        step: dict[str, Any] = {"doubt": "it only leads to the others", "never_sure": True, "sure_only": True}
        yield Attempt("adding blank lines", setup.patch(padded(names)), further=further, **step)
