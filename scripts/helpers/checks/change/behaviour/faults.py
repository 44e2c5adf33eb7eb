"""Find the first step of a case at which the head's reply is at fault, beside the base's."""

from __future__ import annotations

import re
from typing import Any, Callable, Collection, Iterator, NamedTuple, Optional, Tuple

from helpers.projects.cases import Steps, function_of
from helpers.projects.recordings import Line
from helpers.projects.replays import Reply
from helpers.values.compare import difference
from helpers.values.plain import WIDEST_RECORD, Value, kind_of, length_of, mapped, parts_of

Answer = Any
Aspect = Tuple[str, str]  # a function, and a part of its answers
_PARTS = ("result", "after", "heard", "owner")
STATE = "state "  # how the parts start that leavings.py compares
_OF_A_CACHE = re.compile(r"(?i)\.(?:size|length|__len__|hits|misses|stats)$")
_SHORTEST_FIELD = 2
_NAN = "'as': 'float', 'v': 'NaN'"


class Fault(NamedTuple):
    step: int
    part: str  # of the answer, to show
    words: str = "now gives another answer"
    severity: str = "FAIL"


Law = Callable[[Steps, Reply, Reply], Optional[Fault]]


def answered(steps: Steps, base: Reply, head: Reply) -> Iterator[tuple[int, Answer, Answer]]:
    """Up to the step at which the base crashes by accident: from there on, it is no oracle."""
    for at, (ours, theirs) in enumerate(zip(base["answers"], head["answers"])):
        is_expected = ours.get("deliberate") or ours.get("raised") == steps[at].get("raised")
        is_private = steps[at]["name"].rpartition(".")[2][0] == "_"
        if ours.get("missing") or not is_expected or (theirs.get("missing") and is_private):
            return
        if (
            "turn" not in steps[at]
            and _NAN in repr(ours.get("result"))
            and _NAN not in repr(steps[at]["args"])
        ):
            return  # JavaScript gives this where Python would raise
        if at and steps[at - 1].get("spoils") and parts_differing(steps[at], base["answers"][at - 1], ours):
            return  # the base itself hands out what it keeps
        yield at, ours, theirs


def last_answer(reply: Reply) -> Answer:
    return reply["answers"][-1] if reply["answers"] and not reply.get("void") else {"missing": True}


def parts_differing(step: Line, ours: Answer, theirs: Answer) -> list[str]:
    if "raised" in ours:
        return [] if ours["raised"] in theirs.get("kinds", ()) else ["raised"]
    if "raised" in theirs or theirs.get("missing"):
        return ["raised"]
    return [
        part
        for part in _PARTS
        if (part in ours) != (part in theirs)
        and part != "owner"
        or (
            part in ours and part in theirs and difference(ours[part], theirs[part], step["args"]) is not None
        )
    ]


def fields_differing(step: Line, ours: Answer, theirs: Answer) -> dict[str, bool]:
    """Of a result that is a record, whether each of its larger fields differs."""
    a, b = (parts_of(one.get("result")) for one in (ours, theirs))
    is_record = len(a) == len(b) <= WIDEST_RECORD and len({*map(kind_of, a)} - {"null", "undefined"}) > 1
    return {
        f"field {at}": difference(x, y, step["args"]) is not None
        for at, (x, y) in enumerate(zip(a, b))
        if is_record and length_of(x) >= _SHORTEST_FIELD
    }


def hangs(steps: Steps, base: Reply, head: Reply) -> Fault | None:
    is_sound = not base["void"] and all("result" in one or one.get("deliberate") for one in base["answers"])
    if head["void"] == "slow" and is_sound:
        return Fault(len(steps) - 1, "slow", "now hangs, or runs out of stack or memory")
    return None


def same_answers(free: Collection[Aspect] = (), strict: Collection[str] | None = None) -> Law:
    """The `free` parts of answers may differ. If only some functions are `strict`, any other may."""

    def law(steps: Steps, base: Reply, head: Reply) -> Fault | None:
        for at, ours, theirs in answered(steps, base, head):
            name, parts = function_of(steps[at]), parts_differing(steps[at], ours, theirs)
            if parts == ["result"] and steps[at].get("hands_on") and (name, "result") in free:
                continue  # it is judged by the calls that it is handed to
            if parts and strict is not None and name not in strict:
                return None
            if (name, "result") in free and "result" in parts:
                fields = fields_differing(steps[at], ours, theirs)
                is_wrong = any(differs and (name, field) not in free for field, differs in fields.items())
                return Fault(at, "result") if is_wrong else None
            for part in (part for part in parts if (name, part) not in free):
                return Fault(at, part)
            if "earlier" in theirs and "earlier" not in ours:
                return Fault(at, "earlier", "now overwrites an answer that it gave before")
        return hangs(steps, base, head) if strict is None else None

    return law


def doubting(law: Law, oddity: Callable[[Steps, bool, Value], str]) -> Law:
    """A head that crashes or hangs on an odd input may only have been handed nonsense. On a few odd inputs,
    such as a graph with a loop, so may one that answers otherwise.
    """

    def doubtful(steps: Steps, base: Reply, head: Reply) -> Fault | None:
        fault = law(steps, base, head)
        if not fault or fault.severity != "FAIL":
            return fault
        if fault.part == "result" and _are_equal_routes(
            *(one["answers"][fault.step] for one in (base, head))
        ):
            return fault._replace(words="now gives another route of the same length", severity="WARN")
        error = head["answers"][fault.step] if fault.part == "raised" else {}
        if (
            error.get("deliberate")
            and "raised" in base["answers"][fault.step]
            and "turn" not in steps[fault.step]
        ):
            # An input may have two flaws, of which each side meets another first.
            return fault._replace(words="now refuses with another error", severity="WARN")
        is_crash = fault.part == "slow" or "raised" in error or bool(error.get("missing"))
        odd = oddity(steps[: fault.step + 1], not is_crash, _misspelt(fault, base, head))
        words = f"now {'fails' if is_crash else 'answers otherwise'} on {odd}, which no recorded call has"
        return fault._replace(words=words, severity="WARN") if odd else fault

    return doubtful


def _misspelt(fault: Fault, base: Reply, head: Reply) -> Value:
    """The base's result, if the head's differs from it only in its texts."""
    results = [one["answers"][fault.step].get("result") for one in (base, head) if fault.part == "result"]
    figures = [mapped(one, lambda x: "" if isinstance(x, str) else x) for one in results]
    return results[0] if results and figures[0] == figures[1] else None


def _are_equal_routes(ours: Answer, theirs: Answer) -> bool:
    """Lists of other points, with the same ends and the same steps in another order."""
    routes = [[parts_of(point) for point in parts_of(one.get("result"))] for one in (ours, theirs)]
    points = [point for route in routes for point in route]
    if {*map(len, points)} not in ({2}, {3}) or not all(
        type(x) in (int, float) for one in points for x in one
    ):
        return False
    steps = [sorted(tuple(b - a for a, b in zip(*pair)) for pair in zip(own, own[1:])) for own in routes]
    return steps[0] == steps[1] and routes[0][:1] == routes[1][:1] and routes[0] != routes[1]


def gravest(*found: Fault | None) -> Fault | None:
    return min(filter(None, found), key=lambda one: one.severity != "FAIL", default=None)


def failures_of(law: Law) -> Law:
    def failing(steps: Steps, base: Reply, head: Reply) -> Fault | None:
        fault = law(steps, base, head)
        return fault if fault and fault.severity == "FAIL" else None

    return failing


def with_one_source(law: Law) -> Law:
    """Where the score may count calls of a callback, what is remembered is meant to change. So a varied case
    ends where a question comes again with another callback, unless a command about its subject came between.
    """

    def bounded(steps: Steps, base: Reply, head: Reply) -> Fault | None:
        fault = law(steps, base, head)
        if fault and _shows_what_is_remembered(steps[: fault.step + 1], base, head):
            return None
        sources: dict[str, str] = {}
        for step, answer in zip(steps[: fault.step + 1], base["answers"]) if fault else ():
            subject = repr(step["args"][:1])
            source = repr([one for one in step["args"][1:] if kind_of(one) == "code"])
            if source == "[]" and kind_of(answer.get("result")) in ("null", "undefined"):
                sources.pop(subject, "")
            elif source != "[]" and sources.setdefault(subject, source) != source and "on" in step:
                return None
        return fault

    return bounded


def _shows_what_is_remembered(steps: Steps, base: Reply, head: Reply) -> bool:
    """The last step asks for a cache's own figures. Or it repeats a question, which one side answers from
    memory and the other by calling back.
    """
    last = len(steps) - 1
    if "'code'" not in repr(steps) or "on" not in steps[-1] or len(head["answers"]) <= last:
        return False
    if not steps[-1]["args"] and _OF_A_CACHE.search(steps[-1]["name"]):
        return True
    for at in reversed(range(last)):
        is_alike = steps[at]["args"][:1] == steps[-1]["args"][:1]
        if is_alike and steps[at]["name"] == steps[-1]["name"]:
            return any(side["answers"][at] == _without_owner(side["answers"][last]) for side in (base, head))
        is_command = kind_of(base["answers"][at].get("result")) in ("null", "undefined", "bool")
        if is_command and (is_alike or not steps[at]["args"]):
            return False
    return False


def _without_owner(answer: Answer) -> Answer:
    return {part: one for part, one in answer.items() if not part.startswith(("owner", STATE))}


def is_faithful(steps: Steps, reply: Reply) -> bool:
    """Whether a replay gave what the trace saw. If not, the call depends on more than was recorded."""
    return not reply["void"] and all(
        step.get("raised") == answer.get("raised")
        and not answer.get("missing")
        and ("result" not in step or difference(step["result"], answer["result"]) is None)
        for step, answer in zip(steps, reply["answers"])
    )
