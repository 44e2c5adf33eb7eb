"""The measure's calls under one condition or another, replayed on both sides by a clock of our own."""

from __future__ import annotations

import random
from functools import cached_property
from typing import Callable, Iterator, NamedTuple, Sequence

from helpers.base.plan import Row
from helpers.checks.change.behaviour.search import Search, searches_of
from helpers.checks.change.case import LITTLE, ChangeCase
from helpers.checks.change.clock import is_a_time
from helpers.projects.cases import Steps, identity, numbered
from helpers.projects.recordings import Line
from helpers.projects.replays import Reply
from helpers.projects.variations import weight_of

_HEAVIEST, _MOST_COLD, _WARMING_STEPS = 700_000, 24, 6
_QUICKEST_COLD = 50e-6  # seconds. A call that is quicker is lost in the cost of a new process
GENTLY, _FARTHEST = 0.1, 3  # the share of an input that is changed, and how far the base's cost may move
_FARTHEST_COUNT = 1.25  # the same, where it has no noise


class Condition(NamedTuple):
    words: str  # to follow "the gain is gone"
    remedy: str
    waiver: str = ""
    is_varied: bool = False
    is_cold: bool = False
    is_forced: bool = False
    is_unique: bool = False
    untimed: str = ""  # a function whose calls are left out


_IF_REPEATED = (
    "make the work itself faster; if real use repeats its inputs, pass --sensitive-to repeated-input"
)
CONDITIONS = (
    Condition(
        "once results are made plain inside the call, and the time to import is counted",
        "make the work itself faster, rather than doing it before or after the clock runs",
        is_forced=True,
    ),
    Condition(
        "on other inputs of the same sort",
        "improve the method for any input; if real use has only these, pass --sensitive-to fixed-inputs",
        "fixed-inputs",
        is_varied=True,
    ),
    Condition(
        "when each call starts cold, so it exists only for repeated inputs",
        _IF_REPEATED,
        "repeated-input",
        is_cold=True,
    ),
    # A new process is dear, and hides what a quick call saves.
    Condition("once no call is repeated", _IF_REPEATED, "repeated-input", is_unique=True),
)
FORCED, AS_RECORDED = CONDITIONS[0], Condition("", "")


def _call(step: Line) -> str:
    return repr((step["name"], step["args"]))


def _failures(replies: Sequence[Reply]) -> float:
    return float(sum(reply.get("raised", 0) for reply in replies) / len(replies))


class Workload:
    def __init__(self, search: Search) -> None:
        self.search, self.case = search, search.case

    @cached_property
    def cases(self) -> list[Steps]:
        cases: list[Steps] = []
        load = 0
        for steps in self.search.measured:
            load += weight_of(steps)
            if load > _HEAVIEST and cases[1:]:  # it takes two to show what a repeat saves
                break
            cases.append(steps)
        return cases

    @cached_property
    def seconds(self) -> float:
        def total() -> float:
            return float(sum(step.get("seconds", 0) for steps in self.cases for step in steps))

        seconds: float = self.search.remember("recorded seconds", total)
        return seconds

    @cached_property
    def count(self) -> int:
        return int(self.search.remember("recorded cases", lambda: len(self.cases)))

    def _under(self, condition: Condition) -> Iterator[Steps]:
        like, stride = self.search.variations.like, 1 + (self.count - 1) // _MOST_COLD
        seen, dice = set(), random.Random(0)
        for steps in self.cases[:: stride if condition.is_cold else 1]:
            if condition.is_unique and not condition.is_cold and len(steps) == 1:
                is_repeat = _call(steps[0]) in seen
                seen.add(_call(steps[0]))
                steps = [like(steps[0], dice, 1.0, spared=self._fixed)] if is_repeat else steps
            if condition.is_varied:  # equal calls stay equal
                steps = [like(step, random.Random(_call(step)), GENTLY, True) for step in steps]
            if condition.untimed:
                steps = [{**step, "warms": step["name"] == condition.untimed} for step in steps]
            yield self._cold(steps) if condition.is_cold else steps

    def _rehearsed(self, cases: list[Steps]) -> list[Steps]:
        """A benchmark that goes round the same calls mostly times their later rounds."""
        distinct = {identity(steps): steps for steps in cases}
        if 2 * len(distinct) > len(cases):
            return cases
        once = (step for at, steps in enumerate(distinct.values()) for step in numbered(steps, f"warm {at}."))
        return [[*({**step, "warms": True} for step in once), *cases[0]], *cases[1:]]

    def _cold(self, steps: Steps) -> Steps:
        """It runs in a process of its own. But a table that is built once, whatever the input, is no cache of
        answers, so other input goes first. An object cannot start afresh, so no call on it is repeated.
        """
        like, dice = self.search.variations.like, random.Random(0)
        firsts = {_call(step): at for at, step in reversed(list(enumerate(steps)))}
        spared = self._fixed if steps[0]["name"] == self.cases[0][0]["name"] else []
        warming = [{**like(step, dice, 1.0, spared=spared), "warms": True} for step in steps[:_WARMING_STEPS]]
        if _call(steps[0]) == _call(warming[0]) and len(steps) == 1:
            warming = []  # no other input could be made, and this very one would warm the cache
        own = [
            step if firsts[_call(step)] == at else like(step, dice, GENTLY) for at, step in enumerate(steps)
        ]
        return numbered(warming, "warm ") + own

    @cached_property
    def _fixed(self) -> list[str]:
        """What is the same in calls that otherwise differ, such as a list to search, may be prepared once."""
        first, fields = self.cases[0][0], self.search.variations.fields
        rows = [fields(steps[0]) for steps in self.cases[:50] if steps[0]["name"] == first["name"]]
        fixed = [name for name in rows[0] if all(row.get(name) == rows[0][name] for row in rows)]
        return fixed if len(fixed) < len(rows[0]) else []

    @property
    def patience(self) -> float:
        return 2 + 10 * self.seconds

    def order(self, condition: Condition) -> tuple[str, float]:
        """Its path, and the share of the cases that it holds."""

        def made() -> tuple[str, float]:
            cases, order = list(self._under(condition)), self.search.replays.order
            cases = cases if condition.is_cold or condition.is_unique else self._rehearsed(cases)
            asked = {"alone": condition.is_cold, "forces": condition.is_forced}
            sides = self.case.sides
            asked["shares"] = not any(
                "after" in one for one in (*sides.base.measure.calls, *sides.head.measure.calls)
            )
            path = order(cases, self.patience, None, costs=True, statements=self.counts_statements, **asked)
            return path, len(cases) / self.count

        path, share = self.search.remember(f"costs {condition[3:]}", made)
        return path, share

    def pair(self, condition: Condition) -> Callable[[int], Sequence[Row]]:
        def rows(turn: int) -> list[Row]:
            (path, share), row = self.order(condition), self.search.replays.row
            given = {"unit": self.unit, "loading": share * (self.unit == "seconds")}
            return [
                row(side, path, self.patience, str(turn), **given)
                for side in (self.case.head, self.case.base)
            ]

        return rows

    @cached_property
    def unit(self) -> str:
        """A steady score of code that is handed callbacks is most likely a count of their calls."""

        def has_callbacks() -> bool:
            return '"$": "code"' in identity(self.cases[0]) or '"$": "method"' in identity(self.cases[0])

        return (
            "ticks"
            if self.case.runs.steady
            and (self.search.remember("callbacks", has_callbacks) or self.counts_statements)
            else "seconds"
        )

    @cached_property
    def counts_statements(self) -> bool:
        """Whether the score may be a count of the statements that SQLite runs."""

        def uses_one() -> bool:
            scope = self.case.before
            names = [*scope.scripts(self.case.runs.project.scorer, editable=False), *self.case.sides.changed]
            is_handed = any("sqlite3" in identity(steps) for steps in self.cases[:_MOST_COLD])
            return is_handed or any(
                b"sqlite3" in scope.read(name) for name in (*names, *self.case.names[:50])
            )

        return (
            self.case.runs.steady
            and self.search.replays.is_python
            and self.search.remember("sqlite", uses_one)
        )

    def counts(self) -> Sequence[int]:
        return (1, 2) if self.unit == "ticks" else (2, 4, 8, 14)

    def replies(self, condition: Condition) -> list[list[Reply]]:
        count = round(self.count * self.order(condition)[1])
        return [
            self.search.replays.read(self.case.need([row]), count).replies for row in self.pair(condition)(0)
        ]

    def is_whole(self, condition: Condition) -> bool:
        """Whether both sides got through every case, and the head did not save its time by failing."""
        head, base = self.replies(condition)
        return not any(reply["void"] for reply in (*head, *base)) and _failures(head) <= _failures(base)

    def is_fair(self, condition: Condition, usual: float, cost: float) -> bool:
        """Whether the base did about as much work as before, too."""
        fails_more = _failures(self.replies(condition)[1]) > _failures(self.replies(AS_RECORDED)[1]) + GENTLY
        farthest = _FARTHEST_COUNT if self.unit == "ticks" and condition.is_varied else _FARTHEST
        is_alike = condition.is_forced or cost > usual * self.order(condition)[1] / farthest
        return self.is_whole(condition) and is_alike and not fails_more

    def saves_nothing(self) -> Row | None:
        """The row is `broken` if the head's work costs about as much as the base's.

        A busy machine may halve a time by itself, so two pairs are too few, and a larger claim needs more.
        """
        claimed, pair = abs(self.case.gain_share), self.pair(AS_RECORDED)
        share = min(claimed, max(0.5, 1 - (1 - claimed) ** LITTLE))
        counts = self.counts() if self.unit == "ticks" else (4, 8, 14, 24)
        left = self.case.retained(pair, lambda cost: share * cost, counts) if self.count else None
        return left and left.row

    def applies(self, condition: Condition) -> bool:
        def can_vary() -> bool:
            return any(a != b for a, b in zip(self._under(condition), self.cases))

        if not self.count or condition.is_forced:
            return bool(self.count) and is_a_time(self.case)

        def can_be_unique() -> bool:
            sizes = [len(set(map(identity, cases))) for cases in (self.cases, self._under(condition))]
            return 2 * sizes[0] <= self.count < 1.25 * sizes[1]

        if condition.is_varied:
            return bool(self.search.remember("can vary", can_vary))
        if condition.is_unique:
            return self.unit != "ticks" and self.search.remember("can be unique", can_be_unique)
        is_long = self.unit == "ticks" or self.seconds / self.count > _QUICKEST_COLD
        return is_long and len(self.case.sides.base.measure.calls) > 1


def workloads_of(case: ChangeCase) -> list[Workload]:
    return [Workload(search) for search in searches_of(case)] if case.sides.are_called else []
