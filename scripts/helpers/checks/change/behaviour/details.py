"""Where the score is the size of an output that nothing reads back, the output must still hold its input."""

from __future__ import annotations

import random
import re
from itertools import islice
from typing import Iterable, Iterator

from helpers.base.errors import clipped
from helpers.checks.change.behaviour.confirming import Found, on_its_own
from helpers.checks.change.behaviour.faults import Fault, last_answer
from helpers.checks.change.behaviour.search import Search
from helpers.checks.change.sizes import is_a_size
from helpers.projects.cases import Steps, bare, numbered
from helpers.projects.recordings import Line
from helpers.projects.replays import Reply
from helpers.projects.variations import LIGHT, weight_of
from helpers.values.pages import lost_from_page
from helpers.values.plain import Fields, Path, Value, keys_of, length_of, nodes, parts_of, picked, replaced
from helpers.values.shapes import Shape

_MOST_CALLS, _MOST_NUMBERS, _MOST_HINTS = 3, 10, 4
_MOST_ITEMS, _MOST_FIELDS, _HEAVIEST = 6, 3, 20_000
_WIDTHS = (256, 65_536)
_WORDS = re.compile(r"(?=.{6})[A-Za-z0-9]+(?: [A-Za-z0-9]+)*")  # which no format needs to escape


def _may_be_read_back(search: Search) -> bool:
    return len({line["name"] for line in search.case.sides.base.measure.calls}) > 1


def _other_digits(search: Search, step: Line) -> Iterator[list[Fields]]:
    """For some whole numbers, the arguments with each of some amounts added to that one."""
    variations, fields = search.variations, search.variations.fields(step)
    hinted = sorted({int(one) for one in variations.hints.numbers if one % 1 == 0 and one > _WIDTHS[0]})
    amounts = sorted({1, 2, 100, *_WIDTHS, *hinted[-_MOST_HINTS:]})
    numbers = [(path, one) for path, one in nodes(fields) if type(one) is int]
    for path, one in random.Random(0).sample(numbers, min(len(numbers), _MOST_NUMBERS)):
        yield [replaced(fields, path, one + by) for by in amounts]


def _other_items(search: Search, step: Line) -> Iterator[list[Fields]]:
    """For some fields of records that take a few texts, the arguments with another in this item or that."""
    fields = search.variations.fields(step)
    places: dict[Shape, list[tuple[Path, str]]] = {}
    for path, one, place in _texts_in(fields, search.variations.shape(step)):
        if place.is_field_of_items:
            places.setdefault(place, []).append((path, one))
    for own in places.values():
        known = sorted({one for _, one in own})
        some = [own[0], *random.Random(0).sample(own, min(len(own), _MOST_ITEMS))]
        if 1 < len(known) <= len(own) / _MOST_ITEMS:
            yield [replaced(fields, path, known[known.index(one) - 1]) for path, one in some]


def _texts_in(value: Value, shape: Shape, path: Path = ()) -> Iterator[tuple[Path, str, Shape]]:
    yield from [(path, value, shape)] * isinstance(value, str)
    for at, (key, part) in enumerate(zip(keys_of(value), parts_of(value))):
        yield from _texts_in(part, shape.of_part(key), (*path, at))


def _merged(search: Search, step: Line, moves: Iterable[list[Fields]]) -> Found | None:
    """The base's answer shows each of some like changes, and the head's only some of them."""
    variations, seconds = search.variations, {"seconds": step.get("seconds", 0)}
    allowed = (filter(variations.shape(step).allows, own) for own in islice(moves, _MOST_NUMBERS))
    tried = [[{**variations.with_fields(step, one), **seconds} for one in own] for own in allowed]
    cases: list[Steps] = [[step], *([other] for own in tried for other in own)]
    if not cases[1:]:
        return None
    sides = [[last_answer(one).get("result") for one in side.replies] for side in search.on_both(cases)]
    answers = iter([*zip(*sides)][1:])
    for changed in tried if None not in (sides[0][0], sides[1][0]) else ():
        own = [(other, ours, theirs) for other, (ours, theirs) in zip(changed, answers) if ours and theirs]
        lost = [other for other, _, theirs in own if theirs == sides[1][0]]
        if 0 < len(lost) < len(own) and all(ours != sides[0][0] for _, ours, _ in own):
            pair = numbered([{**bare(step), **seconds, "step": "first"}, lost[0]])
            words = "now gives one output for two inputs, which the base tells apart"
            return on_its_own(search, pair, Fault(1, "result", words))
    return None


def lost_detail(search: Search) -> Found | None:
    """A number or a field that the head never shows may be one that it rightly leaves out."""
    if _may_be_read_back(search) or not is_a_size(search.case):
        return None
    names = {ours["name"] for ours, _ in search.case.sides.differing}
    calls = [steps for steps in search.measured if len(steps) == 1 and steps[0]["name"] in names]
    for steps in calls[:_MOST_CALLS]:
        small = bare(search.variations.lightened(steps, random.Random(0))[0])
        found = _merged(search, small, _other_digits(search, small))
        if not found and weight_of(steps) < _HEAVIEST:
            found = _merged(search, steps[0], islice(_other_items(search, steps[0]), _MOST_FIELDS))
        if found:
            return found
    return None


def _unquoted(search: Search, steps: Steps, ours: Reply, theirs: Reply) -> bool:
    """Whether the base's output holds all the texts of some place, and the head's only some of them."""
    old, new = (last_answer(reply).get("result") for reply in (ours, theirs))
    if not (isinstance(old, str) and isinstance(new, str)):
        return False
    places: dict[Shape, list[str]] = {}
    for place, one in search.variations.shape(steps[0]).within(search.variations.fields(steps[0])):
        if isinstance(one, str) and "*" in place.name and _WORDS.fullmatch(one):
            places.setdefault(place, []).append(one)
    new = " ".join(new.split())
    return any(
        all(one in old for one in own) and len({one in new for one in own}) == 2 for own in places.values()
    )


def lost_text(search: Search) -> Found | None:
    """Unless something reads the output back, as it may then be in a code of any kind."""
    case = search.case
    shown = [one[0] for one in search.single_calls() if _unquoted(search, *one)]
    if not shown or _may_be_read_back(search):
        return None
    halved = case.sides.head.spoiling("halved", lambda one: picked(one, range(length_of(one) // 2)))
    if not (case.has_score(halved) and case.planner.broken(case.beats(halved, case.head))):
        return None
    steps = min(shown, key=weight_of)
    return on_its_own(search, steps, Fault(0, "result", "now leaves some of the items out of its output"))


def lost_content(search: Search) -> Found | None:
    """A smaller page must still show its reader the same. Text that it holds twice may go once.

    A varied text may upset the markup, so of those only the layout is asked.
    """
    if not is_a_size(search.case):
        return None
    cases, base, head = search.stage(0)
    calls = [one for one in (*search.faithful(), *zip(cases, base.replies, head.replies)) if len(one[0]) == 1]
    for steps, *replies in sorted(calls, key=lambda one: ("turn" not in one[0][0], weight_of(one[0]))):
        is_recorded = "turn" in steps[0]
        if is_recorded or re.search(r"\\n|  ", repr(steps[0]["args"])) and weight_of(steps) < 3 * LIGHT:
            results = (last_answer(one).get("result") for one in replies)
            for lost in lost_from_page(steps[0]["args"], *results):
                if is_recorded or lost.startswith("the layout"):
                    words = f"now gives a page without {clipped(lost, 100)}"
                    return on_its_own(search, steps, Fault(0, "result", words))
    return None
