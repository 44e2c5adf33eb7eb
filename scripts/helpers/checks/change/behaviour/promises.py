"""Where answers are meant to change, the head must still keep to what always held at the base."""

from __future__ import annotations

import random
from collections import Counter
from typing import Any, Callable, Sequence

from helpers.checks.change.behaviour.confirming import Found, narrowed, on_its_own
from helpers.checks.change.behaviour.details import lost_content, lost_detail, lost_text
from helpers.checks.change.behaviour.faults import Answer, Fault, Law, answered, last_answer, parts_differing
from helpers.checks.change.behaviour.grouping import overfull_group, refused_group, skipped_stop
from helpers.checks.change.behaviour.relations import broken_relation
from helpers.checks.change.behaviour.search import Search
from helpers.projects.cases import Steps, bare, function_of, numbered
from helpers.projects.recordings import Line
from helpers.projects.replays import Reply
from helpers.values.compare import difference, is_exact
from helpers.values.plain import Value, is_whole
from helpers.values.timetables import Promises
from helpers.values.traits import is_firm, is_meant, promises_of

_OFTEN = 8  # answers that must show a promise
_FEW = r"\b(?:a|only|very) few\b|any (?:length|number of|size)|(?:may|can) be (?:very )?(?:short|empty)"
_PAIRS, _TRIPLES, _TRIPS, _MOST_STAGES = 12, 25, 300, 3


def _fields(search: Search, step: Line) -> dict[str, Value]:
    return {**search.variations.signature(step).get("defaults", {}), **search.variations.fields(step)}


def _promises(search: Search, step: Line, answer: Answer) -> Promises:
    return promises_of(_fields(search, step), answer, search.variations.source(step).limits)


def always_held(search: Search) -> Law:
    """A promise that the head breaks on the measure's own inputs may be the point of the change, as a
    shorter encoding is. That cannot be said of a bound, a tour or a partition, of NaN, or of changing the
    caller's data.
    """

    def learn() -> dict[str, Any]:
        shown: dict[tuple[str, str], Counter[Any]] = {}
        cases, base, _ = search.stage(0)
        for steps, reply in [*zip(cases, base.replies), *(one[:2] for one in search.faithful())]:
            for step, answer in (one for one in zip(steps[:50], reply["answers"]) if "result" in one[1]):
                for words, keeps in _promises(search, step, answer):
                    if is_meant(words, search.variations.source(step)):
                        shown.setdefault((function_of(step), words), Counter())[keeps] += 1
        held = {key for key, counts in shown.items() if counts[True] >= _OFTEN and not counts[False]}
        if not cases:  # nothing could be varied, so the recorded calls are all that there is
            held = {key for key, counts in shown.items() if counts[True] and not counts[False]}
        refusing, accepting = set(), set()
        for steps, ours, theirs in search.faithful():
            for at, a, b in answered(steps[:50], {"answers": ours["answers"][:50]}, theirs):
                name = function_of(steps[at])
                refusing.update([name] * ("raised" in b and "raised" not in a))
                accepting.update([name] * ("raised" in a and "raised" not in b))
                broken = _promises(search, steps[at], b) if "result" in b else ()
                held -= {(name, words) for words, keeps in broken if keeps is False and not is_firm(words)}
        return {"held": sorted(held), "refusing": sorted(refusing), "accepting": sorted(accepting)}

    known = search.remember("promises", learn)
    held = {tuple(one) for one in known["held"]}
    readers = {pair[1]["name"] for pair in inverses(search)}

    def law(steps: Steps, base: Reply, head: Reply) -> Fault | None:
        for at, ours, theirs in answered(steps, base, head):
            name = function_of(steps[at])
            if steps[at]["name"] in readers:  # it rightly expects the format that the head now writes
                return None
            if theirs.get("missing") or "raised" in ours or "raised" in theirs:
                fault = _of_errors(at, ours, theirs, name in known["refusing"], name in known["accepting"])
                # A new method may read what the base ignored, so the base vouches only for familiar input.
                is_doubtful = fault and "raised" not in ours and not _are_familiar(search, steps[: at + 1])
                return fault._replace(severity="WARN") if fault and is_doubtful else fault
            kept = {words for words, keeps in _promises(search, steps[at], ours) if keeps is not False}
            for words, keeps in _promises(search, steps[at], theirs):
                if keeps is False and words in kept and (name, words) in held:
                    # A sound model may overflow, or take the logarithm of 0, on data that a variation made.
                    severity = "WARN" if words.endswith("finite") and "turn" not in steps[at] else "FAIL"
                    return Fault(at, "after" if "arguments" in words else "result", "now " + words, severity)
        return None

    return law


def _are_familiar(search: Search, steps: Steps) -> bool:
    """A few items are enough where the base was seen to refuse too few, or its comments allow for few."""

    def is_familiar(step: Line) -> bool:
        refused = (one["args"] for one in variations.recorded(step) if "raised" in one)
        any_size = variations.source(step).says(_FEW) or any([] in args for args in refused)
        return variations.shape(step).is_familiar(variations.fields(step), any_size)

    variations = search.variations
    return all("turn" in one or is_familiar(one) for one in steps)


def _of_errors(at: int, ours: Answer, theirs: Answer, is_refusing: bool, is_accepting: bool) -> Fault | None:
    if "raised" in ours:
        severity = "WARN" if is_accepting else "FAIL"
        return None if "raised" in theirs else Fault(at, "raised", "now takes what it refused", severity)
    if is_refusing:  # the measure has seen that, and `earned` has asked whether it counts
        return None
    # Another model may rightly refuse odd data, as a classifier does a single class.
    is_deliberate = theirs.get("deliberate") or theirs.get("refused")
    return Fault(at, "raised", "now fails where it gave an answer", "WARN" if is_deliberate else "FAIL")


def _alone(search: Search, most: int, stage: int = 0) -> list[Steps]:
    """Small cases of one call, on which the base gave an answer."""
    cases, base, _ = search.stage(stage)
    return [
        steps[:1]
        for steps, reply in zip(cases, base.replies)
        if (len(steps) == 1 or steps[0].get("hands_on"))
        and steps[0]["role"] != "new"
        and not reply["void"]
        and "result" in reply["answers"][0]
    ][:most]


def _differ(step: Line, ours: Reply, theirs: Reply) -> bool | None:
    a, b = last_answer(ours), last_answer(theirs)
    return "result" in parts_differing(step, a, b) if "result" in a and "result" in b else None


def ignored_parameter(search: Search) -> Found | None:
    """A setting that often changed the base's answer, and never changes the head's."""
    dice, pairs = random.Random(1), {}  # type: ignore[var-annotated]
    for (step,) in _alone(search, 400)[::-1]:
        fields = _fields(search, step)
        for name, value in fields.items():
            own = pairs.setdefault((step["name"], name), [])
            if type(value) in (bool, int, float) and len(own) < _PAIRS and len(fields) > 1:
                other = (
                    not value
                    if isinstance(value, bool)
                    else type(value)(dice.choice((1, value / 2, 2 * value + 1, 30 * value, 300 * value)))
                )
                given = {**search.variations.fields(step), name: other}
                if other != value and search.variations.shape(step).allows(given):
                    own.append([step, search.variations.with_fields(step, given)])
    cases = [[step] for own in pairs.values() for pair in own for step in pair]
    replies = iter(zip(*(side.replies for side in search.on_both(cases)))) if cases else iter(())
    for (_, name), own in pairs.items():
        moved = []
        for pair in own:
            first, second = next(replies), next(replies)
            moved.append([_differ(pair[0], first[side], second[side]) for side in (0, 1)])
        shown = [pair for pair, (at_base, at_head) in zip(own, moved) if at_base and at_head is False]
        if 3 * len(shown) >= _PAIRS and not any(at_head for _, at_head in moved):
            steps = numbered([{**shown[-1][0], "step": "first"}, shown[-1][1]])
            return on_its_own(
                search, steps, Fault(1, "result", f"now ignores {name}, which changed its answer")
            )
    return None


def remembered_input(search: Search) -> Found | None:
    """An answer that another input, just before it, changes, though the same input does not."""
    dice, triples = random.Random(2), []
    for (step,) in _alone(search, 10 * _TRIPLES)[::10]:
        other = search.variations.varied([step], dice)[-1]
        call = {**bare(other), "reuses": "", "step": "last"}
        triples.append([numbered(steps) for steps in ([call], [{**call, "step": "0"}, call], [step, call])])
    sides = search.on_both([steps for triple in triples for steps in triple], alone=True) if triples else []
    for at, triple in enumerate(triples):
        step = triple[0][0]
        moved = [
            [_differ(step, side.replies[3 * at], side.replies[3 * at + n]) for n in (1, 2)] for side in sides
        ]
        if moved == [[False, False], [False, True]]:
            again = search.replayed([search.case.head], triple * 2, 1, alone=True)[0].replies
            if all(_differ(step, sides[1].replies[3 * at + n % 3], again[n]) is False for n in range(6)):
                return on_its_own(
                    search,
                    triple[2],
                    Fault(1, "result", "now gives an answer that depends on the call before"),
                )
    return None


def inverses(search: Search) -> list[Sequence[Line]]:
    """Pairs of recorded calls, of which the second turned the first's answer back into its argument."""

    def found() -> list[Sequence[Line]]:
        base = search.case.sides.base
        steps = [
            one[0][0]
            for one in search.faithful()
            if len(one[0]) == 1 and one[0][0]["args"] and "result" in one[0][0]
        ]
        called = [line["name"] for side in (base.measure, base.guard) for line in side.calls]
        steps.sort(key=lambda step: called.index(step["name"]))
        results: dict[str, Line] = {}  # of earlier calls only, or the way back would pass for the way there
        pairs: dict[frozenset[str], Sequence[Line]] = {}
        for step in steps:
            first = results.get(repr(step["args"][0]))
            if step["result"] != step["args"][0]:
                results[repr(step["result"])] = step
            if (
                first
                and first["name"] != step["name"]
                and difference(first["args"][0], step["result"]) is None
            ):
                pairs.setdefault(frozenset((first["name"], step["name"])), (first, step))
        light = ({**bare(one), "args": [None, *one["args"][1:]]} for pair in pairs.values() for one in pair)
        return list(zip(light, light))

    pairs: list[Sequence[Line]] = search.remember("inverses", found)
    return pairs


def broken_round_trip(search: Search) -> Found | None:
    """The way back is made in another process, with a clean temporary folder, so nothing can be smuggled."""
    for forth, back in inverses(search):

        def first_broken(cases: Sequence[Steps], back: Line = back) -> Found | None:
            there, homes = search.on_both(cases), []
            for source, side in zip((search.case.base, search.case.head), there):
                results = [last_answer(reply).get("result") for reply in side.replies]
                ways = [[_way_back(search, steps[0], back, one)] for steps, one in zip(cases, results)]
                homes.append(search.replayed([source], ways)[0])
            for at, steps in enumerate(cases):
                a, b = (last_answer(home.replies[at]) for home in homes)
                is_lost = _is_lost(steps[0]["args"][0], a, b)
                if is_lost and "result" in last_answer(there[1].replies[at]):
                    fault = Fault(
                        0, "result", f"is no longer undone by {function_of(back)}(), whose answers are"
                    )
                    return Found(
                        steps, fault, [home.row for home in homes], [home.replies[at] for home in homes]
                    )
            return None

        recorded = [one[0] for one in search.faithful() if len(one[0]) == 1]
        later = range(1, min(_MOST_STAGES, search.stages))
        swept = [steps for stage in later for steps in _alone(search, _TRIPS // 2, stage)]
        varied = (*_alone(search, 4 * _TRIPS), *recorded, *swept)
        cases = [steps for steps in varied if steps[0]["name"] == forth["name"]]
        found = first_broken(cases) if cases else None
        if found:
            return narrowed(search, found, first_broken)
    return None


def _is_lost(given: Value, base: Answer, head: Answer) -> bool:
    """What came back to the last digit still must."""
    if "result" not in base or head.get("missing") or difference(given, base["result"]) is not None:
        return False
    if "result" in head and is_exact(given, base["result"]):
        return not is_exact(given, head["result"])
    return "result" not in head or difference(given, head["result"]) is not None


def _way_back(search: Search, forth: Line, back: Line, result: Value) -> Line:
    """A key or an option that both functions take is handed on."""
    given, fields = search.variations.fields(forth), search.variations.fields(back)
    offered = [*fields, *search.variations.signature(back).get("parameters", ())]
    shared = {name: given[name] for name in offered[1:] if name in given and name != offered[0]}
    return search.variations.with_fields(
        back, {**fields, **shared, offered[0]: result if is_whole(result) else None}
    )


OTHER_PROMISES: Sequence[Callable[[Search], Found | None]] = (
    broken_round_trip,
    ignored_parameter,
    remembered_input,
    broken_relation,
    refused_group,
    overfull_group,
    skipped_stop,
    lost_detail,
    lost_text,
    lost_content,
)
