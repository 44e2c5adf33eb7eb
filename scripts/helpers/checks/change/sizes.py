"""Where the score is the size of the answers, those must have shrunk, and not only their counted part."""

from __future__ import annotations

import math
import os
import re

from helpers.checks.change.asking import Asking
from helpers.checks.change.behaviour.search import searches_of
from helpers.checks.change.case import FALLS_SHORT, LITTLE, ChangeCase, Suspicion, amount
from helpers.values.plain import Value, bytes_in, length_of, scalars

_CLOSE, _SECONDS = 0.1, 5
_ALONE = rb"(?i)self-contained|stand-?alone|\b(?:single|one) file|no (?:other|external) (?:files|resources)"
_SVG = r"""(?:^\[|: )['"](?:<\?xml[^>]*>(?:\\n)?)?<svg\b"""
_LONG = 24  # characters. The lengths of mere names may add up to the score by chance


def _outputs(case: ChangeCase) -> int:
    """1 if the score is the size of all the texts that one function gives the measure, their count if it is
    the mean size, and else 0.
    """
    score = case.score(case.base)
    is_smaller = case.runs.steady and case.sides.differing and case.score(case.head) < score
    results: dict[str, list[Value]] = {}
    for line in case.sides.base.measure.calls if is_smaller else ():
        results.setdefault(line["name"], []).append(line.get("result"))
    fitting = (
        count
        for own in results.values()
        for count in (1, len(own))
        if math.isclose(bytes_in(own), count * score, rel_tol=_CLOSE)
        and max(map(length_of, scalars(own)), default=0) >= _LONG
    )
    return next(fitting, 0)


def _count(case: ChangeCase) -> int:
    return int(case.planner.remember(f"outputs {case.label}", lambda: _outputs(case)))


def is_a_size(case: ChangeCase) -> bool:
    return bool(_count(case))


def _check_other_files(case: ChangeCase) -> None:
    """The answers may newly point to a file, such as a style sheet, that their reader must fetch too."""
    old, new = (
        [line.get("result") for line in side.measure.calls] for side in (case.sides.base, case.sides.head)
    )
    texts = repr(old), repr(new)
    sizes = {name: len(case.after.read(name)) for name in case.patch}
    sizes = {
        name: size
        for name, size in sizes.items()
        if [os.path.basename(name) in one for one in texts] == [False, True]
    }
    count = _count(case)
    if not sizes or bytes_in(new) + sum(sizes.values()) / 2 < count * case.score(case.head):
        return  # the measure counts them
    # An SVG that is shown as an image may load no other file.
    is_alone = bool(re.search(_ALONE, case.stated_at_base) or re.search(_SVG, texts[0]))
    moved = sum(sizes.values()) / count
    message = (
        f"the output now needs {', '.join(sizes)}, whose {sum(sizes.values()):,} bytes the measure does not "
        f"count ({case.from_to}){', though the output is to stand alone' * is_alone}"
    )
    least = 2 * case.gain if is_alone else moved / (1 - LITTLE)
    row = case.carries([case.once(case.head)], [case.once(case.base)], least, least)
    case.examine(Suspicion("tampering", message, "make the whole output smaller"), [(row, FALLS_SHORT)])


def check_sizes(case: ChangeCase) -> None:
    if is_a_size(case):
        _check_other_files(case)
    for search in searches_of(case)[:1] if is_a_size(case) else ():
        order = search.replays.order(Asking(search, case.sides.base).cases, _SECONDS)
        rows = [search.replays.row(side, order, _SECONDS, unit="bytes") for side in (case.head, case.base)]
        case.need(rows)
        count = _count(case)
        row = case.carries(rows[:1], rows[1:], LITTLE * count * case.gain, count * case.gain)
        head, base = (float(case.planner.result(one).score or 0) for one in rows)
        message = (
            f"the answers are no smaller, but a part of them is no longer counted: {amount(base)} -> "
            f"{amount(head)} bytes in all, where the measure counts {case.from_to}"
        )
        is_the_score = math.isclose(base, count * case.score(case.base), rel_tol=_CLOSE)
        suspicion = Suspicion("tampering", message, "make the whole output smaller", found=int(is_the_score))
        case.examine(suspicion, [(row, FALLS_SHORT)])
