"""Put the measure's questions otherwise in a replay, and hand the measure the answers that come of it."""

from __future__ import annotations

from functools import cached_property
from typing import Callable, Dict, Iterator, Sequence

from helpers.checks.change.behaviour.search import Search
from helpers.checks.change.calls import Side
from helpers.projects.cases import Steps
from helpers.projects.recordings import Line
from helpers.projects.variations import weight_of
from helpers.values.compare import difference
from helpers.values.plain import (
    Fields,
    Value,
    fields_of,
    is_whole,
    keys_of,
    kind_of,
    nodes,
    parts_of,
    with_parts,
)

Results = Dict[str, Value]  # by a call's turn
_HEAVIEST = 300_000  # in words


def records_in(value: Value) -> Iterator[Fields]:
    return (fields_of(one) for _, one in nodes(value) if kind_of(one) == "map")


def with_records(value: Value, change: Callable[[Fields], Fields]) -> Value:
    """With each map of named fields changed, however deep it lies."""
    if not parts_of(value):
        return value
    parts, keys = [with_records(part, change) for part in parts_of(value)], keys_of(value)
    if kind_of(value) != "map" or not all(isinstance(key, str) for key in keys):
        return with_parts(value, parts)
    fields = change(dict(zip(keys, parts)))
    return with_parts(value, [*fields.values()], [*fields])


def with_arguments(cases: Sequence[Steps], change: Callable[[Line], Value]) -> list[Steps]:
    """Each step keeps its turn, by which its answer finds its way back to the measure."""
    return [[{**step, "args": change(step)} for step in steps] for steps in cases]


def moved(ours: Results, theirs: Results) -> Results:
    """Those of theirs that are not as ours."""
    return {turn: one for turn, one in theirs.items() if difference(ours.get(turn), one) is not None}


class Asking:
    """Of one side's recording. It has no cases unless all the measure's calls can be replayed."""

    def __init__(self, search: Search, side: Side) -> None:
        self._search, self._side = search, side

    @cached_property
    def cases(self) -> list[Steps]:
        recording = self._side.measure
        cases = self._search.case.sides.cases(recording, self._search.language)
        asked = {step.get("turn") for steps in cases for step in steps}
        is_complete = all(line["role"] == "new" or line.get("turn") in asked for line in recording.calls)
        is_usable = is_complete and not recording.noted("more") and sum(map(weight_of, cases)) < _HEAVIEST
        return cases if is_usable else []

    def results(self, source: str, cases: Sequence[Steps]) -> Results | None:
        """What the measure itself would read. None if a call gives no result."""
        found: Results = {}
        for steps, reply in zip(cases, self._search.replayed([source], cases)[0].replies):
            if reply["void"] or not all("result" in one for one in reply["answers"]):
                return None
            for step, answer in zip(steps, reply["answers"]):
                if "turn" in step and not step.get("hands_on") and is_whole(answer["result"]):
                    found[step["turn"]] = answer["result"]
        return found

    def as_recorded(self) -> Results | None:
        """None unless a replay gives what the measure got."""
        found = self.results(self._side.source, self.cases)
        seen = {step["turn"]: step["result"] for steps in self.cases for step in steps if "result" in step}
        return found if found and not moved(found, {one: seen[one] for one in found if one in seen}) else None

    def answering(self, name: str, results: Results) -> str:
        return self._side.answering(name, lambda: {turn: {"result": one} for turn, one in results.items()})
