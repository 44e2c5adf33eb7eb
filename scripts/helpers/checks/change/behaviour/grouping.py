"""Do the items that the head puts together fit together? The base is handed only those, and says."""

from __future__ import annotations

import random
from functools import cached_property
from itertools import combinations
from typing import Iterator, NamedTuple, Sequence

from helpers.checks.change.behaviour.confirming import Found, on_its_own
from helpers.checks.change.behaviour.faults import Fault, last_answer
from helpers.checks.change.behaviour.search import Search
from helpers.projects.cases import Steps
from helpers.projects.recordings import Line
from helpers.projects.replays import Reply
from helpers.values.plain import Value, kind_of, length_of, part_at, parts_of, picked, replaced, with_parts
from helpers.values.plans import Groups, Plan, Way

_MOST_GROUPS, _FEWEST_GROUPS, _FEWEST_SIZES, _MOST_TESTS = 300, 5, 3, 6
_MOST_CALLS, _MOST_WAYS, _SAMPLE, _SUSPECTS, _ORDERS, _SHOWN = 20, 3, 60, 8, 6, 8
# Where the base takes fewer of the pairs that chance makes, it looks for matches, and may well miss some.
_OFTEN = 0.3


class Selection(NamedTuple):
    """Some items of one call."""

    step: Line
    plan: Plan
    positions: Sequence[int]
    owner: int = 0


def _plans(search: Search) -> list[list[tuple[Line, Plan]]]:
    """The base's and the head's, of the measure's calls. Of a choice, usual variations count too."""
    variations = search.variations

    def read(
        calls: Sequence[tuple[Steps, Reply, Reply]], like: Plan | None = None
    ) -> list[list[tuple[Line, Plan]]]:
        return [
            [
                (steps[0], Plan(variations.fields(steps[0]), last_answer(both[side]).get("result"), like))
                for steps, *both in calls
            ]
            for side in (0, 1)
        ]

    calls = search.single_calls()[:_MOST_CALLS]
    plans = read(calls)
    named = [(step, plan) for step, plan in plans[0] if plan.named]
    if not named or not all(plan.is_a_choice for _, plan in named):
        return plans
    cases, base, head = search.stage(0)
    step, plan = named[0]
    varied = (
        one for one in zip(cases, base.replies, head.replies) if [x["name"] for x in one[0]] == [step["name"]]
    )
    calls += [one for one in varied if variations.shape(step).is_familiar(variations.fields(one[0][0]), True)]
    return read(calls, plan)


def _alone(search: Search, part: Selection, way: Way | None = None) -> Steps:
    """The call with only those items and, if they have one in this way, their owner."""
    variations = search.variations
    given, cuts = variations.fields(part.step), [(part.plan.jobs.path, part.positions)]
    cuts += [(one.path, [part.owner]) for one in part.plan.others if ("to", one.name) == way]
    for path, positions in cuts:
        given = replaced(given, path, picked(part_at(given, path), positions))
    share = len(part.positions) / len(part.plan.items)
    return [{**variations.with_fields(part.step, given), "seconds": share * part.step.get("seconds", 0)}]


def _splits(ours: Groups, theirs: Groups) -> bool:
    labels = {at: label for label, own in ours.items() for at in own}
    return any(len({labels[at] for at in own if at in labels}) > 1 for own in theirs.values())


class Dealing:
    """The plans of both sides, read in one way."""

    def __init__(self, search: Search, plans: Sequence[Sequence[tuple[Line, Plan]]], way: Way) -> None:
        self._search, self._way, self._dice = search, way, random.Random(0)
        self._read = [[(step, plan, plan.ways()) for step, plan in own] for own in plans]
        self._has_owners = way[0] == "to"

    def parts(self, side: int, size: int) -> list[Selection]:
        """So many items of one group, or with 0 all of them."""
        found = [
            Selection(step, plan, some, label if self._has_owners else 0)
            for step, plan, ways in self._read[side]
            for label, own in ways.get(self._way, {}).items()
            for some in (combinations(own[:_MOST_CALLS], size) if size else [own] * (len(own) > 2))
        ]
        return self._dice.sample(found, min(len(found), _MOST_GROUPS if side else _SAMPLE))

    def call(self, part: Selection) -> Steps:
        return _alone(self._search, part, self._way)

    def _replanned(self, source: str, parts: Sequence[Selection]) -> list[Plan | None]:
        """None where there is neither an answer nor a refusal."""

        def plan(part: Selection, steps: Steps, reply: Reply) -> Plan | None:
            answer, given = last_answer(reply), self._search.variations.fields(steps[0])
            is_given = "result" in answer or answer.get("deliberate")
            return Plan(given, answer.get("result"), part.plan) if is_given else None

        cases = [*map(self.call, parts)]
        return [*map(plan, parts, cases, self._search.replayed([source], cases)[0].replies)] if cases else []

    def _kept(self, parts: Sequence[Selection], source: str = "") -> list[bool | None]:
        """Whether that side, or else the base, keeps each together."""
        return [
            [len(plan.items)] == [*map(len, plan.ways().get(self._way, {}).values())] if plan else None
            for plan in self._replanned(source or self._search.case.base, parts)
        ]

    def _shuffled(self, part: Selection) -> Selection:
        return part._replace(positions=self._dice.sample(part.positions, len(part.positions)))

    def _by_chance(self, size: int) -> Iterator[Selection]:
        usable = [one for one in self._read[0] if self._way in one[2] and len(one[1].items) >= size]
        for step, plan, _ in self._dice.choices(usable, k=_SAMPLE):
            owners = [length_of(one.items) for one in plan.others if ("to", one.name) == self._way]
            positions = self._dice.sample(range(len(plan.items)), size)
            yield Selection(step, plan, positions, self._dice.randrange(max(owners, default=1)))

    @cached_property
    def _is_a_plan(self) -> bool:
        """Matches and classes are guesses, on which the base is no authority. In a plan, many items may go
        together, and each that is alone goes to the same first place.
        """
        if self._kept([*self._by_chance(2 - self._has_owners)]).count(True) < _OFTEN * _SAMPLE:
            return False
        alone = self._replanned(self._search.case.base, [*self._by_chance(1)] * (not self._has_owners))
        return (
            len({repr((*one.ways().get(self._way, ()), *sorted(one.headings()))) for one in alone if one}) < 2
        )

    def _is_split_by(self, kind: str) -> bool:
        return any(
            _splits(groups, ways.get(self._way, {}))
            for _, _, ways in (*self._read[0], *self._read[1])
            for way, groups in ways.items()
            if way[0] == kind and (kind == "by" or len(groups) < sum(map(len, groups.values())))
        )

    def _sizes(self) -> Iterator[int]:
        """Where the plan also says how its items fit, as by their times, the head may have found a better
        way. And a base that only counts its items may well be too careful.
        """
        yield from [1] * self._has_owners
        if not self._is_split_by("by"):
            yield 2
            counts = {len(own) for _, _, ways in self._read[0] for own in ways.get(self._way, {}).values()}
            yield from [0] * (len(counts - {1}) >= _FEWEST_SIZES and not self._is_split_by("in"))

    def refused(self) -> tuple[Selection, Steps] | None:
        """The smallest part that the head keeps together and the base in no order, and a call that shows it.

        The base must keep all its own.
        """
        for size in self._sizes():
            ours, theirs = self.parts(0, size), self.parts(1, size)
            if len(ours) < _FEWEST_GROUPS or not theirs:
                continue
            kept = self._kept([*map(self._shuffled, ours), *theirs])
            suspects = [part for part, keeps in zip(theirs, kept[len(ours) :]) if keeps is False]
            if suspects and all(kept[: len(ours)]) and self._is_a_plan:
                found = self._confirmed(
                    sorted(suspects, key=lambda one: len(one.positions))[:_SUSPECTS], size
                )
                if found:
                    return found if size or not _follows_order(self._search) else None
        return None

    def _confirmed(self, suspects: Sequence[Selection], size: int) -> tuple[Selection, Steps] | None:
        """Handed so few items, the head may not repeat its fault. Then the whole call shows it, unless its
        two groups may be those that were placed and those that were not.
        """
        tried = [one for part in suspects for one in self._orders(part)]
        base, head = self._kept(tried), self._kept(tried, self._search.case.head)
        firm = [at for at in range(len(tried)) if {*base[at - at % _ORDERS :][:_ORDERS]} == {False}]
        for at in (at for at in firm if head[at]):
            return tried[at], self.call(tried[at])
        for part in (tried[at] for at in firm if size):
            if self._has_owners or len(part.plan.ways()[self._way]) > 2:
                return part, [part.step]
        return None

    def _orders(self, part: Selection) -> list[Selection]:
        backwards = part._replace(positions=part.positions[::-1])
        return [part, backwards, *(self._shuffled(part) for _ in range(_ORDERS - 2))]


def _dealings(search: Search) -> Iterator[tuple[Way, Dealing]]:
    """Of the ways that make the same groups, the first. One with owners goes before any other."""
    plans, seen = _plans(search), {}  # type: ignore[var-annotated]
    ways = [plan.ways() for _, plan in plans[0]]
    for way in sorted({way for own in ways for way in own}, reverse=True):
        groups = [sorted(own.get(way, {}).values()) for own in ways]
        if way[0] == "to" or any(one[1:] for own in groups for one in own):
            seen.setdefault(repr(groups), way)
    return ((way, Dealing(search, plans, way)) for way in [*seen.values()][:_MOST_WAYS])


def overfull_group(search: Search) -> Found | None:
    for way, dealing in _dealings(search):
        for part, steps in filter(None, [dealing.refused()]):
            items = " and ".join(part.plan.jobs.called(at) for at in part.positions[:_SHOWN])
            owners = [one.called(part.owner) for one in part.plan.others if ("to", one.name) == way]
            words = f"now puts items together that the base cannot ({' with '.join([items, *owners])})"
            return on_its_own(search, steps, Fault(0, "result", words))
    return None


def refused_group(search: Search) -> Found | None:
    """A function of the base's, such as `fits(load)`, says yes to all its groups, and no to the head's."""
    ours, theirs = (
        [Selection(step, plan, one) for step, plan in own for one in plan.lists().values() if one[1:]][
            :_MOST_GROUPS
        ]
        for own in _plans(search)
    )
    modules = {file: module for module, file in search.replays.setting["modules"].items()}
    tests = [
        {"file": file, "module": modules[file], "name": name, "role": "function", "step": "0", "names": []}
        for file, offered in search.recorded[1].interfaces.items()
        for name, signature in offered.items()
        if len(signature.get("parameters", ())) == 1 and "." not in name and not signature.get("imported")
        if len(ours) >= _FEWEST_GROUPS and name != ours[0].step["name"] and file in modules
    ]
    loads = [
        picked(part_at(search.variations.fields(one.step), one.plan.jobs.path), one.positions)
        for one in (*ours, *theirs)
    ]
    for test in tests[:_MOST_TESTS]:
        replies = search.replayed([search.case.base], [[{**test, "args": [one]}] for one in loads])[0].replies
        said = [last_answer(one).get("result") for one in replies]
        refused = [part for part, answer in zip(theirs, said[len(ours) :]) if answer is False]
        if refused and all(answer is True for answer in said[: len(ours)]):
            found = _shown(search, refused)
            words = f"now makes a group to which the base's {test['name']}() says no"
            return on_its_own(search, found, Fault(0, "result", words)) if found else None
    return None


def _shown(search: Search, parts: Sequence[Selection]) -> Steps | None:
    """The smallest that the head keeps whole and the base does not, when each is given only its items."""

    def count(steps: Steps, reply: Reply) -> int:
        return len(Plan(search.variations.fields(steps[0]), last_answer(reply).get("result")).lists())

    cases = [_alone(search, part) for part in parts]
    shown = (
        one
        for one, a, b in zip(cases, *(side.replies for side in search.on_both(cases)))
        if count(one, a) > count(one, b) == 1
    )
    return min(shown, key=lambda one: len(repr(one)), default=None)


def _follows_order(search: Search) -> bool:
    """Where the score moves with the order in a group, as on a route, so may what fits."""
    case, dice = search.case, random.Random(0)

    def of_group(group: Value) -> Value:
        own = parts_of(group)
        made = dice.sample(own, len(own)) if kind_of(group) == "list" else [*map(of_group, own)]
        return with_parts(group, made) if own else group

    def shuffled(result: Value) -> Value:
        return with_parts(result, [*map(of_group, parts_of(result))]) if parts_of(result) else result

    source = case.sides.head.spoiling("shuffled groups", shuffled)
    return not case.has_score(source) or case.score(source) != case.score(case.head)
