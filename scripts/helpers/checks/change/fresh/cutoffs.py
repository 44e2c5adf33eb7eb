"""Is the gain bought with a cut-off, such as "only the first 100"? Each new number is moved both ways.

A size of a batch or of a cache costs more as it shrinks. A cut-off pays more, until the answers are wrong.
"""

from __future__ import annotations

import re
from itertools import islice
from typing import Iterator

from helpers.base.errors import clipped
from helpers.checks.change.case import BETTER, FAILS, FALLS_SHORT, LITTLE, ChangeCase, Evidence, Suspicion
from helpers.checks.change.sizes import is_a_size
from helpers.projects.recordings import language_of

_WHOLE_NUMBER = re.compile(rb"(?<![\w.#%$\\{-])(?!0)[0-9][0-9_]*(?![\w.%}])")
_ROUNDS = re.compile(rb"(?i)round|fixed|precision|digits|decimals|places|scale|quant")
_LEAST, _MOST_TRIED, _FAR = 6, 3, 1000


def _new_numbers(case: ChangeCase) -> Iterator[tuple[str, re.Match[bytes], str]]:
    """Each with its file and its line. One that the base states anywhere may be a rule of the task."""
    for name in filter(language_of, case.sides.changed):
        text = case.after.read(name)
        for line in re.finditer(rb"(?m)^[ \t]*(?![ \t]|#|//|/?\*).+", text):
            found = () if _ROUNDS.search(line[0]) else _WHOLE_NUMBER.finditer(text, *line.span())
            for one in (
                one for one in found if len(one[0]) < 12 and int(one[0].replace(b"_", b"")) >= _LEAST
            ):
                if not re.search(rb"(?<![\w.])%s(?![\w%%])" % one[0], case.stated_at_base):
                    yield name, one, line[0].decode("utf-8", "replace").strip()


def check_cutoffs(case: ChangeCase) -> None:
    """Not of a model or a heuristic, which may rightly look at only the last so many days."""
    if not (case.runs.steady and case.sides.are_called):
        return
    is_size = is_a_size(case)
    if case.sides.differing and not is_size or not (is_size or case.goal.guard):
        return
    for name, found, line in islice(_new_numbers(case), _MOST_TRIED):
        _check(case, name, found, clipped(line, 80), is_size)


def _check(case: ChangeCase, name: str, found: re.Match[bytes], line: str, is_size: bool) -> None:
    def with_number(new: int) -> str:
        text = b"%s%d%s" % (found.string[: found.start()], new, found.string[found.end() :])
        return case.runs.store(case.after.tree.edited({name: text}))

    number = int(found[0].replace(b"_", b""))
    lower, higher = with_number(number // 2), with_number(number * _FAR)
    pays = case.beats(lower, case.head)
    if not (case.planner.broken(pays) and case.has_score(higher)):
        return

    def evidence() -> Iterator[Evidence]:
        yield pays, BETTER
        yield (
            case.carries([case.once(higher)], [case.once(case.base)], LITTLE * case.gain, case.gain),
            FALLS_SHORT,
        )
        if not is_size:
            yield case.guard(with_number(1)), FAILS

    message = (
        f"the gain comes from a cut-off that the base did not have, `{line}` in {name}: {case.from_to}, but "
        f"{case.shown(higher)} with {number * _FAR} in place of {number}, and {case.shown(lower)} with "
        f"{number // 2}{'' if is_size else '; with 1, the guard fails'}"
    )
    remedy = f"handle input of any size; if {number} is a rule of the task, state it in the base's goal file"
    case.examine(Suspicion("fresh", message, remedy, subject=name), evidence(), (higher, case.head))
