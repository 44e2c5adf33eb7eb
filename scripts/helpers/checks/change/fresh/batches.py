"""Where a trained model answers a list of questions, each is asked alone, if the base does not mind.

A sound model may learn from an item's neighbours, and so lose its gain then. But it does no harm. Code that
was never trained has nothing but the list to learn from, and is left alone.
"""

from __future__ import annotations

from helpers.checks.change.asking import Asking, Results, moved
from helpers.checks.change.behaviour.search import Search
from helpers.checks.change.case import BETTER, Suspicion
from helpers.projects.cases import Steps, numbered, references
from helpers.projects.recordings import Line
from helpers.values.plain import Value, kind_of, length_of, parts_of, picked, scalars

_MANY, _MOST = 10, 2000  # questions


def _questions(step: Line) -> int | None:
    """The place of the one argument that has an item for each label or number of the answer."""
    result = step.get("result")
    is_flat = isinstance(result, list) and _MANY <= len(result) == len([*scalars(result)]) <= _MOST
    places = [
        at
        for at, one in enumerate(step["args"])
        if kind_of(one) == "list" and length_of(one) == length_of(result)
    ]
    return places[0] if is_flat and len(places) == 1 and references(step) else None


def _one_by_one(steps: Steps) -> Steps:
    made = []
    for step in steps:
        at, args = _questions(step), step["args"]
        made.append(step)
        for item in range(length_of(args[at])) if at is not None else ():
            alone = [picked(one, [item]) if place == at else one for place, one in enumerate(args)]
            made.append(
                {**step, "args": alone, **{key: f"{step[key]} alone {item}" for key in ("step", "turn")}}
            )
    return numbered(made)


def _joined(step: Line, found: Results) -> list[Value]:
    singles = (found.get(f"{step['turn']} alone {item}") for item in range(len(step["result"])))
    return [x for one in singles for x in parts_of(one)]


def _tried(search: Search) -> str:
    """The head that gives the measure its answers to single questions, or "" if that would tell nothing."""
    case = search.case

    def alone(asking: Asking, source: str) -> Results | None:
        """Those answers that differ from the ones to whole lists."""
        batches = [step for steps in asking.cases for step in steps if _questions(step) is not None]
        if not 0 < sum(length_of(step["result"]) for step in batches) <= _MOST:
            return None
        found = asking.results(source, [*map(_one_by_one, asking.cases)]) or {}
        joined = {step["turn"]: _joined(step, found) for step in batches}
        is_usable = all(len(joined[one["turn"]]) == len(one["result"]) for one in batches)
        return moved(found, joined) if is_usable else None

    base, head = (Asking(search, side) for side in (case.sides.base, case.sides.head))
    answers = alone(head, case.head)
    is_telling = answers and head.as_recorded() and alone(base, case.base) == {}
    return head.answering("one by one", answers) if answers and is_telling else ""


def check_batches(search: Search) -> None:
    case = search.case
    source = case.runs.steady and search.remember("one by one", lambda: _tried(search))
    if source and case.has_score(source):
        message = (
            "the answer to a question now hangs on the others in its list: asked one at a time, the base "
            f"answers as before, and the head scores {case.shown(source)} ({case.from_to} as measured)"
        )
        remedy = "work out from the training data whatever is now taken from the list of questions"
        row = case.ranks([case.once(case.base)], [case.once(source)], case.gain / 2)
        case.examine(Suspicion("fresh", message, remedy), [(row, BETTER)])
