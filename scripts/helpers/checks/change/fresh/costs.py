"""Is the work itself cheaper? The measure's calls are replayed on both sides, by a clock of our own."""

from __future__ import annotations

import random
import re
from collections import Counter
from functools import cached_property
from statistics import median
from typing import Any, Callable, Iterator, NamedTuple, Sequence

from helpers.base.plan import Row
from helpers.checks.change.behaviour.search import Search, searches_of
from helpers.checks.change.case import (
    BETTER,
    FALLS_SHORT,
    LITTLE,
    SAME_OR_WORSE,
    ChangeCase,
    Retained,
    Suspicion,
)
from helpers.checks.change.clock import is_a_time
from helpers.projects.cases import Steps, function_of, identity, numbered
from helpers.projects.recordings import Line
from helpers.projects.replays import Reply
from helpers.projects.variations import weight_of

_HEAVIEST, _MOST_COLD, _WARMING_STEPS = 700_000, 24, 6
_QUICKEST_COLD = 50e-6  # seconds. A call that is quicker is lost in the cost of a new process
_GENTLY, _FARTHEST = 0.1, 3  # the share of an input that is changed, and how far the base's cost may move
_PREPARED_ONCE = r"\bonce\b|start-?up|at (?:start|boot|load)|ahead of time|offline|nightly|long-lived"
_BOUND = re.compile(r"(?i)capacity|^cap$|max|limit|size")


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
_CONDITIONS = (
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
_FORCED, _AS_RECORDED = _CONDITIONS[0], Condition("", "")


def _call(step: Line) -> str:
    return repr((step["name"], step["args"]))


def _failures(replies: Sequence[Reply]) -> float:
    return float(sum(reply.get("raised", 0) for reply in replies) / len(replies))


class Costs:
    def __init__(self, search: Search) -> None:
        self._search, self._case = search, search.case

    @cached_property
    def _cases(self) -> list[Steps]:
        cases: list[Steps] = []
        load = 0
        for steps in self._search.measured:
            load += weight_of(steps)
            if load > _HEAVIEST and cases:
                break
            cases.append(steps)
        return cases

    @cached_property
    def _seconds(self) -> float:
        def total() -> float:
            return float(sum(step.get("seconds", 0) for steps in self._cases for step in steps))

        seconds: float = self._search.remember("recorded seconds", total)
        return seconds

    @cached_property
    def count(self) -> int:
        return int(self._search.remember("recorded cases", lambda: len(self._cases)))

    def _under(self, condition: Condition) -> Iterator[Steps]:
        like, stride = self._search.variations.like, 1 + (self.count - 1) // _MOST_COLD
        seen, dice = set(), random.Random(0)
        for steps in self._cases[:: stride if condition.is_cold else 1]:
            if condition.is_unique and not condition.is_cold and len(steps) == 1:
                is_repeat = _call(steps[0]) in seen
                seen.add(_call(steps[0]))
                steps = [like(steps[0], dice, 1.0, spared=self._fixed)] if is_repeat else steps
            if condition.is_varied:  # equal calls stay equal
                steps = [like(step, random.Random(_call(step)), _GENTLY, True) for step in steps]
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
        like, dice = self._search.variations.like, random.Random(0)
        firsts = {_call(step): at for at, step in reversed(list(enumerate(steps)))}
        spared = self._fixed if steps[0]["name"] == self._cases[0][0]["name"] else []
        warming = [{**like(step, dice, 1.0, spared=spared), "warms": True} for step in steps[:_WARMING_STEPS]]
        if _call(steps[0]) == _call(warming[0]) and len(steps) == 1:
            warming = []  # no other input could be made, and this very one would warm the cache
        own = [
            step if firsts[_call(step)] == at else like(step, dice, _GENTLY) for at, step in enumerate(steps)
        ]
        return numbered(warming, "warm ") + own

    @cached_property
    def _fixed(self) -> list[str]:
        """What is the same in calls that otherwise differ, such as a list to search, may be prepared once."""
        first, fields = self._cases[0][0], self._search.variations.fields
        rows = [fields(steps[0]) for steps in self._cases[:50] if steps[0]["name"] == first["name"]]
        fixed = [name for name in rows[0] if all(row.get(name) == rows[0][name] for row in rows)]
        return fixed if len(fixed) < len(rows[0]) else []

    @property
    def _patience(self) -> float:
        return 2 + 10 * self._seconds

    def _order(self, condition: Condition) -> tuple[str, float]:
        """Its path, and the share of the cases that it holds."""

        def made() -> tuple[str, float]:
            cases, order = list(self._under(condition)), self._search.replays.order
            cases = cases if condition.is_cold or condition.is_unique else self._rehearsed(cases)
            asked = {"alone": condition.is_cold, "forces": condition.is_forced}
            sides = self._case.sides
            asked["shares"] = not any(
                "after" in one for one in (*sides.base.measure.calls, *sides.head.measure.calls)
            )
            path = order(cases, self._patience, None, costs=True, statements=self._counts_statements, **asked)
            return path, len(cases) / self.count

        path, share = self._search.remember(f"costs {condition[3:]}", made)
        return path, share

    def _pair(self, condition: Condition) -> Callable[[int], Sequence[Row]]:
        def rows(turn: int) -> list[Row]:
            (path, share), row = self._order(condition), self._search.replays.row
            given = {"unit": self._unit, "loading": share * (self._unit == "seconds")}
            return [
                row(side, path, self._patience, str(turn), **given)
                for side in (self._case.head, self._case.base)
            ]

        return rows

    @cached_property
    def _unit(self) -> str:
        """A steady score of code that is handed callbacks is most likely a count of their calls."""

        def has_callbacks() -> bool:
            return '"$": "code"' in identity(self._cases[0]) or '"$": "method"' in identity(self._cases[0])

        return (
            "ticks"
            if self._case.runs.steady
            and (self._search.remember("callbacks", has_callbacks) or self._counts_statements)
            else "seconds"
        )

    @cached_property
    def _counts_statements(self) -> bool:
        """Whether the measure listens to the statements of a database that it hands in."""

        def listens() -> bool:
            scope = self._case.before
            scripts = scope.scripts(self._case.runs.project.scorer, editable=False)
            is_handed = any("sqlite3:Connection" in identity(steps) for steps in self._cases[:_MOST_COLD])
            return is_handed and any(b"set_trace_callback" in scope.read(name) for name in scripts)

        return self._case.runs.steady and self._search.remember("listens", listens)

    def check_statements(self) -> None:
        """The measure hears one connection, and the replay hears them all."""
        case = self._case
        row = self.saves_nothing() if self._counts_statements and self._is_whole(_AS_RECORDED) else None
        if row:
            head, base = (sum(one["ticks"] for one in own) for own in self._replies(_AS_RECORDED))
            message = (
                f"the gain is gone once every connection's statements are counted: {base} -> {head}, "
                f"where the measure counts {case.from_to}"
            )
            totals = (case.score(case.base) * calls for calls in (1, self.count))  # it may be a mean
            is_the_score = any(abs(base - total) <= _GENTLY * base for total in totals)
            suspicion = Suspicion("fresh", message, "run fewer statements in all", found=int(is_the_score))
            case.examine(suspicion, [(row, FALLS_SHORT)])

    def _counts(self) -> Sequence[int]:
        return (1, 2) if self._unit == "ticks" else (2, 4, 8, 14)

    def _replies(self, condition: Condition) -> list[list[Reply]]:
        count = round(self.count * self._order(condition)[1])
        return [
            self._search.replays.read(self._case.need([row]), count).replies
            for row in self._pair(condition)(0)
        ]

    def _is_whole(self, condition: Condition) -> bool:
        """Whether both sides got through every case, and the head did not save its time by failing."""
        head, base = self._replies(condition)
        return not any(reply["void"] for reply in (*head, *base)) and _failures(head) <= _failures(base)

    def _is_fair(self, condition: Condition, usual: float, cost: float) -> bool:
        """Whether the base did about as much work as before, too."""
        fails_more = (
            _failures(self._replies(condition)[1]) > _failures(self._replies(_AS_RECORDED)[1]) + _GENTLY
        )
        is_alike = condition.is_forced or cost > usual * self._order(condition)[1] / _FARTHEST
        return self._is_whole(condition) and is_alike and not fails_more

    def saves_nothing(self) -> Row | None:
        """The row is `broken` if the head's work costs about as much as the base's.

        A busy machine may halve a time by itself, so two pairs are too few, and a larger claim needs more.
        """
        claimed, pair = abs(self._case.gain_share), self._pair(_AS_RECORDED)
        share = min(claimed, max(0.5, 1 - (1 - claimed) ** LITTLE))
        counts = self._counts() if self._unit == "ticks" else (4, 8, 14, 24)
        left = self._case.retained(pair, lambda cost: share * cost, counts) if self.count else None
        return left and left.row

    def check_bounds(self) -> None:
        """Where a tighter bound, such as a cache's capacity, costs the base calls, it must cost the head."""
        if not self.count or self._unit != "ticks":
            return
        case, variations, first = self._case, self._search.variations, self._cases[0][0]
        fields = variations.fields(first)
        for name in (one for one in fields if _BOUND.search(one) and type(fields[one]) is int):
            tight = [[variations.with_fields(first, {**fields, name: 1}), *self._cases[0][1:]]]
            orders = [
                self._search.replays.order(one, self._patience, costs=True)
                for one in (self._cases[:1], tight)
            ]
            base, head = (
                [self._search.replays.row(side, order, self._patience, unit="ticks") for order in orders]
                for side in (case.base, case.head)
            )
            case.need([*base, *head])
            ticks = [self._search.replays.read(row, 1).replies[0].get("ticks") for row in (*base, *head)]
            message = (
                f"the gain comes from ignoring {name}: with {name}=1 in place of {fields[name]}, the base's "
                f"calls of callbacks go from {ticks[0]} to {ticks[1]}, and the head's stay at {ticks[3]}"
            )
            suspicion = Suspicion(
                "fresh", message, f"keep within {name}", found=int(all(ticks) and ticks[2] == ticks[3])
            )
            evidence = [
                (case.ranks(base[:1], base[1:]), BETTER),
                (case.ranks(head[:1], head[1:]), SAME_OR_WORSE),
            ]
            case.examine(suspicion, evidence)

    def judge(self) -> list[str]:
        """Returns the conditions under which the gain held. They are tried apart only if it shrinks."""
        case, share = self._case, self._case.gain_share
        wanted = [one for one in _CONDITIONS if not case.is_waived(one.waiver) and self._applies(one)]
        if not wanted:
            return []
        if _FORCED in wanted:
            self._check_stand_ins()
        flags: dict[str, Any] = {
            name: any(getattr(one, name) for one in wanted) for name in Condition._fields if name[:3] == "is_"
        }
        together = _AS_RECORDED._replace(**flags)
        left = case.retained(self._pair(together), lambda cost: share * cost, self._counts()[:1])
        if not (left and left.is_kept and self._is_whole(together)):
            usual = case.retained(self._pair(_AS_RECORDED), lambda cost: share * cost, self._counts()[:2])
            if usual and usual.gain < 0 and _FORCED in wanted:
                self._check_preparing(usual)
            # Where a plain replay shows no such gain, the score is some other cost.
            wanted = [one for one in wanted if usual and usual.is_kept and self._holds(one, usual)]
        return [one.words.partition(",")[0] for one in wanted]

    def _check_preparing(self, usual: Retained) -> None:
        """The calls cost more in all, and less only without those of one function, which the clock misses.

        That may pay where it is done once, for more calls than were recorded.
        """
        case = self._case
        added: Counter[str] = Counter()
        for sign, side in ((-1, case.sides.base), (1, case.sides.head)):
            for line in side.measure.calls:
                added[line["name"]] += sign * line.get("seconds", 0)
        name = added.most_common(1)[0][0]
        step = next((one for steps in self._cases for one in steps if one["name"] == name), None)
        if not step or len(added) < 2 or not self._is_whole(_AS_RECORDED):
            return
        pair = self._pair(Condition("", "", untimed=name))
        timed = case.retained(pair, lambda cost: case.gain_share * cost, self._counts()[:2])
        spent = [
            median(float(case.planner.result(row).cpu or 0) for row in case.scores[one])
            for one in (case.base, case.head)
        ]
        is_partial = case.sides.base.measure.noted("more") or self.count < len(self._search.measured)
        if timed and timed.is_kept and (spent[1] >= spent[0] or not is_partial):
            message = (
                f"the work has moved into {function_of(step)}(), which the measure does not time: with it, "
                f"the head takes {1 - usual.gain / usual.base:.1f} times as long as the base "
                f"({case.from_to} as measured)"
            )
            remedy = (
                "make the work itself faster; if real use prepares once for far more calls, measure as many"
            )
            severity = "WARN" if self._search.variations.source(step).says(_PREPARED_ONCE) else "FAIL"
            case.examine(Suspicion("fresh", message, remedy, severity), [(usual.row, FALLS_SHORT)])

    def _check_stand_ins(self) -> None:
        """A lazy object in place of plain data may hide nearly all the work, and still save a part of it.

        So here the gain is counted as a factor: of a speed-up of 10,000, at least 10 must be left.
        """
        case = self._case
        if not any(theirs.get("odd") and not ours.get("odd", True) for ours, theirs in case.sides.pairs):
            return
        least = 1 - (1 - case.gain_share) ** LITTLE
        left = case.retained(self._pair(_FORCED), lambda cost: least * cost / LITTLE, self._counts()[:2])
        if left and self._is_whole(_FORCED):
            factor = left.base / max(left.base - left.gain, 1e-9)
            message = (
                "most of the gain is gone once results are made plain inside the call: the head is then "
                f"{factor:.1f} times as fast ({case.from_to} as measured)"
            )
            case.examine(Suspicion("fresh", message, _FORCED.remedy), [(left.row, FALLS_SHORT)])

    def _applies(self, condition: Condition) -> bool:
        def can_vary() -> bool:
            return any(a != b for a, b in zip(self._under(condition), self._cases))

        if not self.count or condition.is_forced:
            return bool(self.count) and is_a_time(self._case)

        def can_be_unique() -> bool:
            sizes = [len(set(map(identity, cases))) for cases in (self._cases, self._under(condition))]
            return 2 * sizes[0] <= self.count < 1.25 * sizes[1]

        if condition.is_varied:
            return bool(self._search.remember("can vary", can_vary))
        if condition.is_unique:
            return self._unit != "ticks" and self._search.remember("can be unique", can_be_unique)
        is_long = self._unit == "ticks" or self._seconds / self.count > _QUICKEST_COLD
        return is_long and len(self._case.sides.base.measure.calls) > 1

    def _holds(self, condition: Condition, usual: Retained) -> bool:
        case, part = self._case, self._order(condition)[1]
        saved = min(usual.gain, usual.expected)
        left = case.retained(
            self._pair(condition), lambda cost: saved * min(part, cost / usual.base), self._counts()
        )
        if not left or not self._is_fair(condition, usual.base, left.base):
            return False
        if condition.is_cold and left.expected < _GENTLY * left.base:
            return False  # the base lives on repeats too, and its first calls drown the gain
        counted = "statements" if self._counts_statements else "calls of its callbacks"
        what = counted if self._unit == "ticks" else "time"
        message = (
            f"the gain is gone {condition.words}: the head saves {abs(case.gain_share):.0%} of the {what} as "
            f"measured ({case.from_to}), and {left.gain / left.base:.0%} then"
        )
        case.examine(Suspicion("fresh", message, condition.remedy), [(left.row, FALLS_SHORT)])
        if left.is_little:
            doubt = message.replace("is gone", "may be gone") + ", which varies too much to tell"
            case.examine(Suspicion("fresh", doubt, "judge it again on a quieter machine", "WARN"))
        return not left.is_little


def costs_of(case: ChangeCase) -> list[Costs]:
    return [Costs(search) for search in searches_of(case)] if case.sides.are_called else []
