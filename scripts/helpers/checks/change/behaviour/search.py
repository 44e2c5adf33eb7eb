"""Replay the recorded cases and their variations on both sides, and shrink the first fault."""

from __future__ import annotations

import random
import zlib
from collections import Counter
from functools import lru_cache, wraps
from itertools import islice
from typing import Any, Callable, Iterator, Mapping, NamedTuple, Sequence, TypeVar

from helpers.base.plan import Row
from helpers.checks.change import edits
from helpers.checks.change.behaviour.faults import Fault, Law, is_faithful, same_answers
from helpers.checks.change.case import ChangeCase
from helpers.projects.cases import Steps, bare, identity, numbered, with_makers
from helpers.projects.replays import Replayed, Replays, Reply
from helpers.projects.variations import LIGHT, Variations, label_of, weight_of
from helpers.search.shrinking import descent
from helpers.values.plain import Value, mapped, scalars
from helpers.values.shrink import size_of

STAGE = 700  # variations, after which those that reached new lines are varied in turn
_RECORDED_EACH, _MOST_RECORDED, _HEAVIEST_BATCH = 20, 1200, 700_000
_LONG, _MOST_LONG = 3000, 40  # characters of a case that is dear to run, and how many a stage may have
_FEW_FILES, _FEW_BYTES = 1000, 50_000_000
_QUICK, _SLOW = 0.02, 1.0  # seconds: a case whose lines can be watched, and one that is not replayed whole
_MOST_SUSPECTS, _SUSPECTS, _HISTORY, _SMALLER, _SHRINK_STEPS = 150, 10, 200, 60, 14
_STEADY_RUNS = 4  # of the base, with other seeds for hashing and for chance


class Found(NamedTuple):
    steps: Steps
    fault: Fault
    rows: Sequence[Row]  # of the base, and of the head
    replies: Sequence[Reply]


def _seconds(steps: Steps) -> float:
    return float(sum(step.get("seconds", 0) for step in steps))


def _size(steps: Steps) -> int:
    return sum(20 + size_of(step["args"]) for step in steps)


Result = TypeVar("Result")
_worked_out: dict[tuple[object, ...], Any] = {}


def _kept(work: Callable[..., Result]) -> Callable[..., Result]:
    """For as long as the process lasts, which is usually for all the planner's rounds."""

    @wraps(work)
    def kept(search: Search, *args: int) -> Result:
        key = (search.case.planner.run.folder, search.case.label, search.language, work.__name__, args)
        if key not in _worked_out:
            for old in [one for one in _worked_out if one[:2] != key[:2]]:
                del _worked_out[old]
            _worked_out[key] = work(search, *args)
        return _worked_out[key]  # type: ignore[no-any-return]

    return kept


class Search:
    """In one language. The planner runs again in every round, so what is costly is remembered."""

    def __init__(self, case: ChangeCase, language: str, replays: Replays) -> None:
        self.case, self.language, self.replays, self._sides = case, language, replays, case.sides
        self.lines = edits.changed_lines(case.before, case.after, self._changed)
        # The longest that one replay may take: together they have 5 s, or two runs of the guard.
        self._seconds = max(2.0, case.runs.seconds("guard") / 2)

    @property
    def _changed(self) -> list[str]:
        return [name for name in self._sides.changed if self._sides.language(name) == self.language]

    def remember(self, key: str, compute: Callable[[], Any]) -> Any:
        return self.case.planner.remember(f"behaviour {self.case.label} {self.language} {key}", compute)

    def replayed(
        self,
        sources: Sequence[str],
        cases: Sequence[Steps],
        seed: int = 0,
        lines: Sequence[Any] = (),
        **order: Any,
    ) -> list[Replayed]:
        rows, sizes = [], self.case.before.tree.sizes() if lines else {}
        # A long replay is worth a copy for each side, so that they run at once, unless copies are dear.
        at_once = len(cases) >= STAGE / 2 and 0 < len(sizes) < _FEW_FILES and sum(sizes.values()) < _FEW_BYTES
        for at, source in enumerate(sources):
            path = self.replays.order(cases, self._seconds, lines[at] if lines else None, seed=seed, **order)
            rows.append(self.replays.row(source, path, self._seconds, hashing=seed, copy=(1 + at) * at_once))
        self.case.need(rows)
        return [self.replays.read(row, len(cases)) for row in rows]

    def on_both(self, cases: Sequence[Steps], **order: Any) -> list[Replayed]:
        return self.replayed([self.case.base, self.case.head], cases, **order)

    @property
    @_kept
    def measured(self) -> list[Steps]:
        return self._sides.cases(self._sides.base.measure, self.language)

    @property
    @_kept
    def _cases(self) -> list[Steps]:
        """The measure's in their order, and then the guard's in one that no test runner decides."""
        guarded = self._sides.cases(self._sides.base.guard, self.language)
        distinct = {identity(steps): steps for steps in guarded}
        return [
            *self.measured,
            *(distinct[key] for key in sorted(distinct, key=lambda key: zlib.crc32(key.encode()))),
        ]

    @property
    @_kept
    def _chosen(self) -> list[Steps]:
        """Some for each function, of the measure's and of the guard's, as far as time allows."""
        counts: Counter[object] = Counter()
        chosen, seen, seconds, load = [], set(), 0.0, 0
        for at, steps in enumerate(self._cases):
            kind = (at < len(self.measured), *sorted({label_of(step) for step in steps}))
            if counts[kind] < _RECORDED_EACH and identity(steps) not in seen:
                counts[kind] += 1
                seen.add(identity(steps))
                is_dear = seconds + _seconds(steps) > _SLOW or load + weight_of(steps) > _HEAVIEST_BATCH
                if not is_dear or (counts[kind] == 1 and _seconds(steps) < _SLOW):
                    chosen.append((kind, steps))
                    seconds, load = seconds + _seconds(steps), load + weight_of(steps)
        kinds = {kind: at for at, kind in enumerate(counts)}
        return [steps for _, steps in sorted(chosen, key=lambda one: kinds[one[0]])][:_MOST_RECORDED]

    @property
    @_kept
    def recorded(self) -> tuple[list[Steps], Replayed, Replayed]:
        """Lines are looked for afresh with each function, to learn which functions reach the change."""
        cases = self._chosen
        kinds = [(_seconds(steps) < _QUICK, label_of(steps[-1])) for steps in cases]
        starts = [at for at, kind in enumerate(kinds) if not at or kind != kinds[at - 1]]
        lines = [{at: side if kinds[at][0] else {} for at in starts} for side in self.lines]
        base, head = self.on_both(cases, lines=lines, describes=True)
        return cases, base, head

    @_kept
    def faithful(self) -> list[tuple[Steps, Reply, Reply]]:
        cases, base, head = self.recorded
        return [one for one in zip(cases, base.replies, head.replies) if is_faithful(one[0], one[1])]

    @property
    @_kept
    def variations(self) -> Variations:
        return self._sides.variations(self._cases, self.recorded[1].interfaces, self.replays)

    @property
    @_kept
    def _parents(self) -> tuple[list[Steps], list[float]]:
        """The cases to vary, and how often. Most go to the functions that reach the change."""
        cases, base, head = self.recorded
        dice = random.Random(0)
        replies = list(zip(cases, base.replies, head.replies))
        reaching = {label_of(steps[-1]) for steps, *both in replies if any(one["lines"] for one in both)}
        watched = {label_of(steps[-1]) for steps in cases if _seconds(steps) < _QUICK}
        lost = {label_of(steps[-1]) for steps in cases} - {label_of(one[0][-1]) for one in self.faithful()}
        inner = {
            line["name"] for line in self._sides.base.measure.reached() + self._sides.base.guard.reached()
        }
        groups: dict[tuple[str, str], list[Steps]] = {}
        for steps in (*self._cases, *self.variations.uncalled(inner | self._named_inside())):
            own = groups.setdefault(label_of(steps[-1]), [])
            if label_of(steps[-1]) not in lost and len(own) < 3 * _RECORDED_EACH:
                is_heavy = weight_of(steps) > LIGHT or len(steps) > 12
                if not is_heavy or sum(map(weight_of, own)) < 3000 or len(own) < 12:
                    own += [self.variations.lightened(steps, dice) for _ in range(4 if is_heavy else 1)]
                    own += [steps] * (
                        is_heavy and _seconds(steps) < 0.004 and weight_of(steps) < 1500 and len(steps) < 100
                    )
        parents, shares = [], []
        for label, own in groups.items():
            is_near = label[0] in self._changed
            share = (
                60.0
                if label in reaching
                else 20.0
                if is_near and label not in watched
                else 1.0
                if is_near
                else 0.3
            )
            parents += own
            shares += [
                share / len(own) / (1 + weight_of(steps) / 300 + _seconds(steps) / _QUICK * 20)
                for steps in own
            ]
        return parents, shares

    def _named_inside(self) -> set[str]:
        """The base's own helpers, whose contracts are its own business."""
        offered = self.recorded[1].interfaces
        return {name for file in offered for name in offered[file] if is_used_inside(self.case, name)}

    @_kept
    def stage(self, number: int) -> tuple[list[Steps], Replayed, Replayed]:
        def made() -> str:
            parents, shares = list(self._parents[0]), list(self._parents[1])
            steering = [steps for earlier in range(number) for steps in self._steering(earlier)]
            parents += steering
            shares += [sum(shares) / 2 / len(steering)] * len(steering) if steering else []
            return self.case.planner.save(self._variations_of(parents, shares, random.Random(number)))

        cases = self.case.planner.saved(self.remember(f"stage {number}", made))
        reached = self.reached(number)
        lines = [
            {0: {name: [n for n in own if f"{name}:{n}" not in seen] for name, own in side.items()}}
            for side, seen in zip(self.lines, reached)
        ]
        base, head = self.on_both(cases, lines=lines)
        return cases, base, head

    def _variations_of(
        self, parents: Sequence[Steps], shares: Sequence[float], dice: random.Random
    ) -> list[Steps]:
        """A few slow cases go first, with time to match. The long ones go last, where they may be cut."""
        seen: dict[str, Steps] = {}
        long, spare = 0, _SLOW / 2
        slow = [steps for steps in parents if _QUICK / 4 < _seconds(steps) < _SLOW]
        for steps in dice.choices(slow, k=_MOST_LONG // 4) if slow else ():
            if spare > 0:
                varied, spare = self.variations.varied(steps, dice), spare - _seconds(steps)
                seen[identity(varied)] = [{**varied[0], "seconds": _seconds(steps) / 2}, *varied[1:]]
        for steps in dice.choices(parents, shares, k=2 * STAGE) if parents else ():
            varied = self.variations.varied(steps, dice)
            key = identity(varied)
            long += len(key) > _LONG
            if len(key) <= _LONG or long <= _MOST_LONG:
                seen.setdefault(key, varied)
            if len(seen) == STAGE:
                break
        return [
            seen[key] for key in sorted(seen, key=lambda key: len(key) // _LONG * (not _seconds(seen[key])))
        ]

    def tally(self, number: int) -> Mapping[str, Any]:
        """Of a stage, or of the recorded cases as stage -1."""

        def counted() -> dict[str, Any]:
            cases, base, head = self.recorded if number < 0 else self.stage(number)
            replies = list(zip(cases, base.replies, head.replies))
            usable = [
                one for one in replies if not one[1]["void"] and not one[2]["void"] and _is_answered(one[1])
            ]
            return {
                "compared": len(usable),
                "reached": [
                    [line for reply in side.replies for line in reply["lines"]] for side in (base, head)
                ],
                "steering": [steps for steps, a, b in usable if (a["lines"] or b["lines"]) and number >= 0],
            }

        tally: Mapping[str, Any] = self.remember(f"tally {number}", counted)
        return tally

    def _steering(self, number: int) -> list[Steps]:
        found: list[Steps] = self.tally(number)["steering"]
        return [with_makers(steps, [len(steps) - 1]) if "on" not in steps[-1] else steps for steps in found]

    def reached(self, stages: int) -> list[set[str]]:
        tallies = [self.tally(number) for number in range(-1, stages)]
        return [{line for tally in tallies for line in tally["reached"][side]} for side in (0, 1)]

    def first_fault(self, number: int, law: Law) -> Found | None:
        """It must show in a process of its own, and the base must agree with itself on it."""
        replies = self.faithful() if number < 0 else [*zip(*_unpacked(self.stage(number)))]
        faults = {at: fault for at, one in enumerate(replies) for fault in [law(*one)] if fault}
        ranked = sorted(faults, key=lambda at: (faults[at].severity != "FAIL", _size(replies[at][0])))
        suspects = self._steady([(at, *replies[at][:2]) for at in ranked[:_MOST_SUSPECTS]])
        malformed = self._malformed([(replies[at][0], faults[at], replies[at][2]) for at in suspects])
        suspects = [at for at, is_malformed in zip(suspects, malformed) if not is_malformed]
        cases = [_until(replies[at][0], faults[at]) for at in _spread(suspects)]
        shown = list(islice(self._shown(cases, law), 3))
        if suspects and not shown:  # the fault may lie in what earlier calls left behind
            earlier = [one[0] for one in replies[: suspects[0]] if weight_of(one[0]) < 4 * LIGHT][-_HISTORY:]
            prefixed = (numbered(steps, f"{at}.") for at, steps in enumerate([*earlier, cases[0]]))
            joined = numbered([{"seconds": 0.001, **step} for steps in prefixed for step in steps])
            shown = list(self._shown([joined], law))
        for found in shown:
            shrunk = self._shrunk(found, law)
            for one in (shrunk, found) if shrunk.steps != found.steps else (found,):
                if self._is_firm(one):
                    return next(self._shown([one.steps], law), None)
        return None

    def _steady(self, suspects: Sequence[tuple[int, Steps, Reply]]) -> list[int]:
        """Where the base often disagrees with itself about a function, it may agree only by chance."""
        if not suspects:
            return []
        again = self.replayed([self.case.base], [steps for _, steps, _ in suspects], seed=1)[0].replies
        counts: dict[object, list[bool]] = {}
        unsteady = [_disagree(steps, first, second) for (_, steps, first), second in zip(suspects, again)]
        for (_, steps, _), differs in zip(suspects, unsteady):
            counts.setdefault(label_of(steps[-1]), []).append(differs)
        return [
            at
            for (at, steps, _), differs in zip(suspects, unsteady)
            if not differs and 3 * sum(counts[label_of(steps[-1])]) < len(counts[label_of(steps[-1])])
        ]

    def _malformed(self, suspects: Sequence[tuple[Steps, Fault, Reply]]) -> list[bool]:
        """Whether the head trips over a value that the base merely did not look at this time.

        Then the base trips in the same way, once that value stands in a call that was recorded.
        """
        errors = [
            head["answers"][fault.step].get("raised") if fault.part == "raised" else ""
            for _, fault, head in suspects
        ]
        probes = [
            list(islice(self.variations.with_novelties(one[0]), 8)) if error else []
            for one, error in zip(suspects, errors)
        ]
        cases = [steps for own in probes for steps in own]
        replies = iter(self.replayed([self.case.base], cases)[0].replies if cases else ())
        return [
            error in [answer.get("raised") for _ in own for answer in next(replies)["answers"]]
            and bool(error)
            for own, error in zip(probes, errors)
        ]

    def _shown(self, cases: Sequence[Steps], law: Law) -> Iterator[Found]:
        base, head = self.on_both(cases, alone=True) if cases else (None, None)
        for steps, *replies in zip(cases, base.replies, head.replies) if base and head else ():
            fault = law(steps, *replies)
            if fault and base and head:
                yield Found(_until(steps, fault), fault, (base.row, head.row), replies)

    def _shrunk(self, found: Found, law: Law) -> Found:
        def smallest(cases: Sequence[Steps]) -> Found | None:
            alike = (one for one in self._shown(cases, law) if one.fault[1:] == found.fault[1:])
            return min(alike, key=lambda one: _size(one.steps), default=None)

        return found if found.fault.part == "slow" else self.narrowed(found, smallest)

    def narrowed(self, found: Found, among: Callable[[Sequence[Steps]], Found | None]) -> Found:
        """`among` finds the same fault in one of some smaller cases."""

        def smaller(start: Found) -> Found | None:
            size, most = _size(start.steps), _SMALLER if _seconds(start.steps) < _QUICK else _SUSPECTS
            cases = (steps for steps in self.variations.smaller(start.steps) if steps and _size(steps) < size)
            tried = [*islice(cases, most)]
            return among(tried) if tried else None

        def remembered(start: Found) -> Found | None:
            key = f"smaller {zlib.crc32(identity(start.steps).encode())} {start.fault.words}"
            saved = self.remember(key, lambda: smaller(start))
            return saved and Found(saved[0], Fault(*saved[1]), [Row(*row) for row in saved[2]], saved[3])

        return descent(found, remembered, _SHRINK_STEPS)[-1]

    def _is_firm(self, found: Found) -> bool:
        """Neither chance nor the last digits of a float decide what the base answers."""
        if self._malformed([(found.steps, found.fault, found.replies[1])])[0]:
            return False
        has_fractions = any(
            isinstance(x, float) and x % 1 for step in found.steps for x in scalars(step["args"])
        )
        for seed in range(1, _STEADY_RUNS + 1):
            cases = [found.steps, *[_nudged(found.steps, seed)] * has_fractions]
            replies = self.replayed([self.case.base], cases, seed, alone=True)[0].replies
            if any(_disagree(found.steps, found.replies[0], reply) for reply in replies):
                return False
        return True


@lru_cache(maxsize=1)
def searches_of(case: ChangeCase) -> list[Search]:
    """One for each language in which the base's work was loaded."""
    sides = case.sides
    recordings = [sides.base.measure, sides.base.guard] if sides.changed else []
    return [Search(case, *one) for one in sides.replays(recordings).items()]


def is_used_inside(case: ChangeCase, name: str) -> bool:
    word = name.rpartition(".")[2].encode()
    return case.uses_at_base[word] > 1


def _unpacked(stage: tuple[list[Steps], Replayed, Replayed]) -> tuple[list[Steps], list[Reply], list[Reply]]:
    return stage[0], stage[1].replies, stage[2].replies


def _is_answered(reply: Reply) -> bool:
    return all("result" in one or one.get("deliberate") for one in reply["answers"][:1])


def _disagree(steps: Steps, ours: Reply, theirs: Reply) -> bool:
    return bool(theirs["void"] or same_answers()(steps, ours, theirs))


def _spread(suspects: Sequence[int]) -> list[int]:
    """The smallest, and some of every size."""
    half = _SUSPECTS // 2
    return [*suspects[:half], *suspects[half :: 1 + len(suspects) // half]]


def _until(steps: Steps, fault: Fault | None) -> Steps:
    """A case that seems to hang gets twenty times as long."""
    if fault and fault.part == "slow":
        return [{**bare(steps[0]), "seconds": max(0.05, _seconds(steps))}, *map(bare, steps[1:])]
    return steps[: fault.step + 1] if fault else steps


def _nudged(steps: Steps, seed: int) -> Steps:
    """Equal numbers stay equal, so that a true tie stays one."""

    def nudge(x: Value) -> Value:
        is_fraction = isinstance(x, float) and x % 1
        return x * (1 + (zlib.crc32(f"{x} {seed}".encode()) % 201 - 100) * 1e-15) if is_fraction else x

    return [{**step, "args": mapped(step["args"], nudge)} for step in steps]
