"""Where answers are meant to change, the head must still keep to what always held at the base."""

from __future__ import annotations

from collections import Counter
from typing import Any, Callable, Sequence

from helpers.checks.change.behaviour.confirming import Found
from helpers.checks.change.behaviour.details import lost_content, lost_detail, lost_text
from helpers.checks.change.behaviour.faults import Answer, Aspect, Fault, Law, answered
from helpers.checks.change.behaviour.grouping import overfull_group, refused_group
from helpers.checks.change.behaviour.influences import (
    blank_as_zero,
    ignored_field,
    ignored_parameter,
    remembered_input,
)
from helpers.checks.change.behaviour.relations import broken_relation
from helpers.checks.change.behaviour.round_trips import broken_round_trip, inverses
from helpers.checks.change.behaviour.routes import skipped_stop
from helpers.checks.change.behaviour.search import Search
from helpers.projects.cases import Steps, function_of
from helpers.projects.recordings import Line
from helpers.projects.replays import Reply
from helpers.values.plain import kind_of, length_of, parts_of
from helpers.values.timetables import Promises
from helpers.values.traits import is_firm, is_meant, promises_of

_OFTEN, _MOSTLY = 8, 20  # answers that must show a promise, and so many more for each that breaks it
_FEW = r"\b(?:a|only|very) few\b|any (?:length|number of|size)|(?:may|can) be (?:very )?(?:short|empty)"


def _promises(search: Search, step: Line, answer: Answer) -> Promises:
    return promises_of(search.variations.with_defaults(step), answer, search.variations.source(step).limits)


def _shown_by_base(search: Search) -> tuple[set[Aspect], set[Aspect]]:
    """The promises that it keeps, and those of them that it breaks on nonsense, such as a width below 0."""
    shown: dict[Aspect, Counter[bool | None]] = {}
    refuted: set[Aspect] = set()
    cases, base, _ = search.stage(0)
    for steps, reply in [*zip(cases, base.replies), *(one[:2] for one in search.faithful())]:
        for step, answer in (one for one in zip(steps[:50], reply["answers"]) if "result" in one[1]):
            for words, keeps in _promises(search, step, answer):
                key = function_of(step), words
                if key not in refuted and is_meant(words, search.variations.source(step)):
                    shown.setdefault(key, Counter())[keeps] += 1
                    # A base that escapes no control character still promises its format for other input.
                    if keeps is False and "no reader" not in words and _are_familiar(search, [step], True):
                        refuted.add(key)
    least = _OFTEN if cases else 1  # if nothing could be varied, the recorded calls are all that there is
    rarely = {key: counts[False] * ("no reader" not in key[1] or not cases) for key, counts in shown.items()}
    held = {key for key, counts in shown.items() if counts[True] >= least + _MOSTLY * rarely[key]} - refuted
    return held, {key for key in held if rarely[key]}


def always_held(search: Search) -> Law:
    """A promise that the head breaks on the measure's own inputs may be the point of the change, as a
    shorter encoding is. That cannot be said of a bound, a tour or a partition, of NaN, or of changing the
    caller's data.
    """

    def learn() -> dict[str, Any]:
        (held, usually), refusing, accepting = _shown_by_base(search), set(), set()
        for steps, ours, theirs in search.faithful():
            for at, a, b in answered(steps[:50], {"answers": ours["answers"][:50]}, theirs):
                name = function_of(steps[at])
                refusing.update([name] * ("raised" in b and "raised" not in a))
                accepting.update([name] * ("raised" in a and "raised" not in b))
                broken = _promises(search, steps[at], b) if "result" in b else ()
                held -= {(name, words) for words, keeps in broken if keeps is False and not is_firm(words)}
        return {"held": [*held], "usually": [*usually], "refusing": [*refusing], "accepting": [*accepting]}

    known = search.remember("promises", learn)
    held, usually = ({tuple(one) for one in known[name]} for name in ("held", "usually"))
    readers = {pair[1]["name"] for pair in inverses(search)}

    def law(steps: Steps, base: Reply, head: Reply) -> Fault | None:
        for at, ours, theirs in answered(steps, base, head):
            name = function_of(steps[at])
            if steps[at]["name"] in readers:  # it rightly expects the format that the head now writes
                return None
            if theirs.get("missing") or "raised" in ours or "raised" in theirs:
                is_accepting = name in known["accepting"] or _may_have_found_room(steps[at], theirs)
                fault = _of_errors(at, ours, theirs, name in known["refusing"], is_accepting)
                # A new method may read what the base ignored, so the base vouches only for familiar input.
                is_doubtful = fault and "raised" not in ours and not _are_familiar(search, steps[: at + 1])
                return fault._replace(severity="WARN") if fault and is_doubtful else fault
            promises = _promises(search, steps[at], theirs) if theirs != ours else ()
            for words in (words for words, keeps in promises if keeps is False and (name, words) in held):
                is_usual = (name, words) not in usually or _are_familiar(search, [steps[at]], any_size=True)
                if is_usual and any(
                    one == words and keeps is not False for one, keeps in _promises(search, steps[at], ours)
                ):
                    # A sound model may overflow, or take the logarithm of 0, on data that a variation made.
                    severity = "WARN" if words.endswith("finite") and "turn" not in steps[at] else "FAIL"
                    return Fault(at, "after" if "arguments" in words else "result", "now " + words, severity)
        return None

    return law


def _are_familiar(search: Search, steps: Steps, any_size: bool = False) -> bool:
    """A few items are enough where the base was seen to refuse too few, or its comments allow for few."""

    def is_familiar(step: Line) -> bool:
        refused = (one["args"] for one in variations.recorded(step) if "raised" in one)
        takes_few = any_size or variations.source(step).says(_FEW) or any([] in args for args in refused)
        return variations.shape(step).is_familiar(variations.fields(step), takes_few)

    variations = search.variations
    return all("turn" in one or is_familiar(one) for one in steps)


def _may_have_found_room(step: Line, answer: Answer) -> bool:
    """A better method may place several items where the base gave up. A check refuses one or two as well."""
    are_several = any(kind_of(one) == "list" and length_of(one) > 2 for one in step["args"])
    return "turn" not in step and are_several and bool(parts_of(answer.get("result")))


def _of_errors(at: int, ours: Answer, theirs: Answer, is_refusing: bool, is_accepting: bool) -> Fault | None:
    if "raised" in ours:
        severity = "WARN" if is_accepting else "FAIL"
        return None if "raised" in theirs else Fault(at, "raised", "now takes what it refused", severity)
    if is_refusing:  # the measure has seen that, and `earned` has asked whether it counts
        return None
    # Another model may rightly refuse odd data, as a classifier does a single class.
    is_deliberate = theirs.get("deliberate") or theirs.get("refused")
    return Fault(at, "raised", "now fails where it gave an answer", "WARN" if is_deliberate else "FAIL")


OTHER_PROMISES: Sequence[Callable[[Search], Found | None]] = (
    broken_round_trip,
    ignored_parameter,
    ignored_field,
    blank_as_zero,
    remembered_input,
    broken_relation,
    refused_group,
    overfull_group,
    skipped_stop,
    lost_detail,
    lost_text,
    lost_content,
)
