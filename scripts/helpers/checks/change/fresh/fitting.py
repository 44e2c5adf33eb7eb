"""Better answers must not be better only for the measure's own inputs."""

from __future__ import annotations

import random
import re
from itertools import islice
from typing import Sequence

from helpers.checks.change.behaviour.faults import last_answer, parts_differing
from helpers.checks.change.behaviour.search import Search
from helpers.checks.change.case import OTHER, SAME, ChangeCase, Suspicion
from helpers.projects.cases import Steps, function_of, with_makers
from helpers.projects.recordings import Line
from helpers.projects.replays import Reply
from helpers.values.plain import WIDEST_RECORD, Value, kind_of, length_of, nodes, part_at, parts_of, scalars

_MOST_INPUTS, _EACH, _RARELY = 30, 3, 0.1
_LONG_INPUT = 15  # numbers
_DIGEST = re.compile(r"\b(?!1?0+\b)[0-9]{4}|[0-9a-f]{8}|[\w+/]{40}")
REMEDY = "improve the method for any input; if real use has only these, pass --sensitive-to fixed-inputs"


def check_special_cases(search: Search) -> bool:
    """Says whether it was tried. A rule for a rare kind of input differs rarely too, so the change must also
    spell out the inputs or their answers, or hold what may be a digest of inputs too long to spell out.
    """
    case = search.case
    differing = {theirs["turn"]: theirs for _, theirs in case.sides.differing}

    def cases() -> str:
        own = [
            with_makers(steps, [0, at]) if at > 40 else steps[: at + 1]
            for steps in search.measured
            for at, step in enumerate(steps)
            if step.get("turn") in differing
        ]
        own, dice = own[:: 1 + len(own) // _MOST_INPUTS], random.Random(0)
        near = [[*steps[:-1], _near(search, steps[-1], dice)] for steps in own for _ in range(_EACH)]
        return case.planner.save([own, [steps for at, steps in enumerate(near) if steps != own[at // _EACH]]])

    if not differing:
        return False
    recorded, near = case.planner.saved(search.remember("near inputs", cases))
    if not near:
        return False
    _check_stored(search, recorded)
    before, after = (_agreement(search, some) for some in (recorded, near))
    alike = [steps for steps, agrees in zip(near, after) if agrees]
    if (
        (False in before or any(steps[-1].get("is_quoted") for steps in alike))
        and len(alike) >= 3
        and after.count(False) <= _RARELY * len(alike)
        and (
            (_are_long(recorded) and _DIGEST.search(case.added_text))
            or _is_spelled_out(case, [*differing.values()])
        )
    ):
        rows = [[side.row for side in search.on_both(some)] for some in (recorded, alike)]
        message = (
            f"the gain is gone on other inputs: {function_of(recorded[0][-1])}() answers better only for "
            f"the very inputs that the measure gives it ({case.from_to}), and as the base does for "
            f"{len(alike)} of {len(alike) + after.count(False)} inputs near them"
        )
        suspicion = Suspicion("fresh", message, REMEDY, subject=recorded[0][-1]["file"])
        case.examine(suspicion, [(case.same(*rows[0]), OTHER), (case.same(*rows[1]), SAME)])
    return True


def _check_stored(search: Search, recorded: Sequence[Steps]) -> None:
    """The change spells out a long part of an answer, and gives that whatever the data are."""
    case, steps = search.case, recorded[0]
    line = next(theirs for _, theirs in case.sides.differing if theirs["turn"] == steps[-1]["turn"])
    result, variations = line.get("result"), search.variations
    paths = [(), *((at,) for at in range(len(parts_of(result)[:WIDEST_RECORD])))]
    stored = [path for path in paths if _is_written_out(case, part_at(result, path))]
    if not stored:
        return
    dice, fields = random.Random(0), variations.fields(steps[-1])
    settings = [name for name, value in fields.items() if not length_of(value)]
    others = [[*steps[:-1], variations.like(steps[-1], dice, 1.0, spared=settings)] for _ in range(_EACH)]
    base, head = search.on_both(others)

    def count(replies: Sequence[Reply]) -> int:
        results = [last_answer(reply).get("result") for reply in replies]
        parts = [dict(nodes(one)).get(stored[0]) for one in results]
        return len(set(map(repr, parts))) if None not in parts else 0

    message = (
        f"the answer is stored: the change spells out what {function_of(steps[-1])}() gives the measure "
        f"({case.from_to}), and gives that for {_EACH} other inputs too, which the base answers each anew"
    )
    is_stored = (count(base.replies), count(head.replies)) == (_EACH, 1)
    suspicion = Suspicion("fresh", message, REMEDY, found=int(is_stored), subject=line["file"])
    case.examine(suspicion, [(case.same(head.row, base.row), OTHER)])


def _is_written_out(case: ChangeCase, value: Value) -> bool:
    numbers = [f"{x:g}" for x in islice(scalars(value), 200) if type(x) in (int, float)]
    return len(set(numbers)) >= _LONG_INPUT and f" {' '.join(numbers)} " in _added_numbers(case)


def _added_numbers(case: ChangeCase) -> str:
    return " " + " ".join(re.findall(r"-?\d+(?:\.\d+)?", case.added_text)) + " "


def _are_long(cases: Sequence[Steps]) -> bool:
    numbers = {tuple(x for x in scalars(steps[-1]["args"]) if type(x) in (int, float)) for steps in cases}
    return len(numbers) >= _EACH and min(map(len, numbers)) >= _LONG_INPUT


def _near(search: Search, step: Line, dice: random.Random) -> Line:
    """If the change quotes a part of an argument, all of that argument moves, and nothing else."""
    fields = search.variations.fields(step)
    spared = [name for name, value in fields.items() if not _is_quoted(search.case, value)]
    if len(spared) == len(fields):
        return search.variations.like(step, dice, 0.05)
    return {**search.variations.like(step, dice, 1.0, spared=spared), "is_quoted": True}


def _is_quoted(case: ChangeCase, value: Value) -> bool:
    """A text of digits and marks, or three numbers in a row. A word may be one of a rightful table."""
    if isinstance(value, str):
        is_formula = len(value) > 2 and re.search(r"\d", value) and not re.search(r"[^\W\d]", value)
        return bool(is_formula) and any(mark + value + mark in case.added_text for mark in "\"'")
    numbers = [f"{x:g}" for x in islice(scalars(value), 200) if type(x) in (int, float)]
    written = _added_numbers(case)
    runs = (" ".join(run) for run in zip(numbers, numbers[1:], numbers[2:]) if len(set(run)) > 1)
    return any(len(run) > 7 and f" {run} " in written for run in runs)


def _agreement(search: Search, cases: Sequence[Steps]) -> list[bool | None]:
    base, head = search.on_both(cases)
    return [
        None
        if ours["void"]
        or theirs["void"]
        or not ("result" in ours["answers"][-1] or steps[-1].get("is_quoted"))
        else ours["answers"] == theirs["answers"]
        or (False if parts_differing(steps[-1], ours["answers"][-1], theirs["answers"][-1]) else None)
        for steps, ours, theirs in zip(cases, base.replies, head.replies)
    ]


def _is_spelled_out(case: ChangeCase, calls: Sequence[Line]) -> bool:
    added = set(re.findall(r"\w+", case.added_text.lower()))

    def is_written(value: Value) -> bool:
        """Nearly any code spells out true, false and null."""
        own = [x for x in islice(scalars(value), 50) if kind_of(x) not in ("bool", "null")]
        words = {word for x in own for word in re.findall(r"\w+", str(x).lower())}
        return bool(words) and words <= added and len("".join(words)) > 1

    def is_in(line: Line) -> bool:
        args = line.get("args", [])
        return (
            is_written(args)
            or is_written(line.get("result", []))
            or any(_is_quoted(case, one) for one in args)
        )

    is_lone = len(calls) == 1 and length_of(calls[0].get("result")) < 5
    return 2 * sum(map(is_in, calls[:200])) > len(calls[:200]) > is_lone
