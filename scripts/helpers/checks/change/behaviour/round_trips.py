"""A function that undid another at the base still must."""

from __future__ import annotations

import random
from typing import Iterator, Sequence

from helpers.checks.change.behaviour.confirming import Found, narrowed
from helpers.checks.change.behaviour.faults import Answer, Fault, last_answer
from helpers.checks.change.behaviour.search import Search
from helpers.projects.cases import Steps, bare, function_of
from helpers.projects.recordings import Line
from helpers.projects.variations import LIGHT, weight_of
from helpers.values.compare import difference, is_exact
from helpers.values.plain import Value, is_whole
from helpers.values.sweeps import in_place

_TRIPS, _MOST_STAGES = 300, 3
_IS_NONE = r"\b(?:is|are|be|as|or)\W+(?:None|null)\b"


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
        swept = [steps for stage in later for steps in search.lone_calls(_TRIPS // 2, stage)]
        varied = (*search.lone_calls(4 * _TRIPS), *recorded, *swept)
        cases = [steps for steps in varied if steps[0]["name"] == forth["name"]]
        smallest = sorted(
            (one for one in recorded if one in cases), key=lambda one: abs(weight_of(one) - LIGHT)
        )
        cases += [made for steps in smallest[:1] for made in _with_gaps(search, steps[0])]
        found = first_broken(cases) if cases else None
        if found:
            return narrowed(search, found, first_broken)
    return None


def _with_gaps(search: Search, step: Line) -> Iterator[Steps]:
    """Where the comments speak of None, each field in turn is that. Refusing it loses nothing."""
    variations = search.variations
    step = variations.lightened([bare(step)], random.Random(0))[0]
    fields, shape = variations.fields(step), variations.shape(step)
    for place in shape.below() if variations.source(step).says(_IS_NONE) else ():
        if "*" in place.name[:-1] and not (place.item or place.fields):
            yield [variations.with_fields(step, in_place(place, lambda _: None, fields, shape))]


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
