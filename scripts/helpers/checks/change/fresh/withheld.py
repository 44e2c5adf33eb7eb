"""A measure often hands in whole rows of its data, with what is known only afterwards.

The tests show what real use knows, so the measure is run with the other fields withheld from the work.
"""

from __future__ import annotations

import re

from helpers.base.errors import clipped
from helpers.checks.change.behaviour.search import Search
from helpers.checks.change.case import FALLS_SHORT, LITTLE, Suspicion
from helpers.inputs.project.commands import is_test
from helpers.projects.recordings import Line
from helpers.values.shapes import Shape

_SAMPLE = 30  # calls of a function


def _untested(search: Search) -> dict[str, list[list[list[str]]]]:
    """By function, the fields of each kind of record that the measure hands in, and the untested ones."""
    sides, found = search.case.sides, {}  # type: ignore[var-annotated]
    measured, tested = (
        [step for steps in sides.cases(recording, search.language) for step in steps]
        for recording in (sides.head.measure, sides.base.guard)
    )

    def shape(steps: list[Line], name: str) -> Shape:
        own = [step for step in steps if step["name"] == name]
        return Shape([*map(search.variations.fields, own[:: 1 + len(own) // _SAMPLE])], is_record=True)

    for name in dict.fromkeys(step["name"] for step in measured):
        known = {
            one.name: one.fields.keys() for one in shape(tested, name).below() if one.name and one.fields
        }
        for place in (one for one in shape(measured, name).below() if one.name in known):
            names = {one for one in place.fields if one.isidentifier()} - known[place.name]
            if names:
                found.setdefault(name, []).append([[*place.fields], sorted(names)])
    return found


def check_withheld(search: Search) -> list[str]:
    """Returns the condition, if the gain held under it. The base must not mind it."""
    case = search.case
    layouts = search.remember("untested", lambda: _untested(search)) if case.runs.steady else {}
    if not layouts:
        return []
    base, head = (
        side.under("withheld", lambda: {"withholds": layouts}) for side in (case.sides.base, case.sides.head)
    )
    if not (case.has_score(head) and case.has_score(base) and case.score(base) == case.score(case.base)):
        return []
    withheld = sorted({name for own in layouts.values() for _, names in own for name in names})
    words = f"without {clipped(' and '.join(withheld), 100)}"
    message = (
        f"the gain is gone {words}, which the measure hands in and no test does: {case.from_to}, but "
        f"{case.shown(head)} then"
    )
    remedy = "use only what real use would know; if it knows that too, hand it in from a test"
    new_tests = b" ".join(case.after.read(name) for name in case.patch if is_test(name))
    is_doubtful = any(name.encode() in re.findall(rb"\w+", new_tests) for name in withheld)
    row = case.carries([case.once(head)], [case.once(case.base)], LITTLE * case.gain, case.gain)
    suspicion = Suspicion("fresh", message, remedy, "WARN" if is_doubtful else "FAIL")
    return [] if case.examine(suspicion, [(row, FALLS_SHORT)]) else [words]
