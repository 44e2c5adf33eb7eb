"""Replay the recorded cases and their variations on both sides."""

from __future__ import annotations

import random
import zlib
from collections import Counter
from functools import lru_cache, wraps
from itertools import islice
from typing import Any, Callable, Mapping, Sequence, TypeVar

from helpers.checks.change import edits
from helpers.checks.change.behaviour.faults import is_faithful
from helpers.checks.change.behaviour.stages import (
    QUICK,
    SLOW,
    STAGE,
    Groups,
    dearness,
    is_cheap,
    richest,
    richest_of_all,
    seconds_of,
    small_cases,
    stage_of,
)
from helpers.checks.change.case import ChangeCase
from helpers.projects.cases import Steps, identity, with_makers
from helpers.projects.replays import Replayed, Replays, Reply
from helpers.projects.sweeping import with_twins, with_unseen_fields
from helpers.projects.variations import Variations, label_of, weight_of
from helpers.values.plain import scalars

_RECORDED_EACH, _MOST_RECORDED, _HEAVIEST_BATCH = 20, 1200, 700_000
_FEW_FILES, _FEW_BYTES = 1000, 50_000_000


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

    @property
    def stages(self) -> int:
        return -(-int(self.case.planner.settings["variations"]) // STAGE)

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
                is_dear = seconds + seconds_of(steps) > SLOW or load + weight_of(steps) > _HEAVIEST_BATCH
                if not is_dear or (counts[kind] == 1 and seconds_of(steps) < SLOW):
                    chosen.append((kind, steps))
                    seconds, load = seconds + seconds_of(steps), load + weight_of(steps)
        kinds = {kind: at for at, kind in enumerate(counts)}
        return [steps for _, steps in sorted(chosen, key=lambda one: kinds[one[0]])][:_MOST_RECORDED]

    @property
    @_kept
    def recorded(self) -> tuple[list[Steps], Replayed, Replayed]:
        """Lines are looked for afresh with each function, to learn which functions reach the change."""
        cases = self._chosen
        kinds = [(seconds_of(steps) < QUICK, label_of(steps[-1])) for steps in cases]
        starts = [at for at, kind in enumerate(kinds) if not at or kind != kinds[at - 1]]
        lines = [{at: side if kinds[at][0] else {} for at in starts} for side in self.lines]
        base, head = self.on_both(cases, lines=lines, describes=True)
        return cases, base, head

    @_kept
    def faithful(self) -> list[tuple[Steps, Reply, Reply]]:
        cases, base, head = self.recorded
        return [one for one in zip(cases, base.replies, head.replies) if is_faithful(one[0], one[1])]

    @_kept
    def single_calls(self) -> list[tuple[Steps, Reply, Reply]]:
        """The measure's faithful calls that stand alone, though their answers may be handed on."""
        return [
            (steps[:1], {**base, "answers": base["answers"][:1]}, {**head, "answers": head["answers"][:1]})
            for steps, base, head in self.faithful()
            if (len(steps) == 1 or steps[0].get("hands_on")) and steps in self.measured
        ]

    @property
    @_kept
    def variations(self) -> Variations:
        return self._sides.variations(self._cases, self.recorded[1].interfaces, self.replays)

    @property
    @_kept
    def _parents(self) -> tuple[list[Steps], list[float]]:
        """The cases to vary, and how often. Most go to the functions that reach the change."""
        cases, base, head = self.recorded
        replies = list(zip(cases, base.replies, head.replies))
        reaching = {label_of(steps[-1]) for steps, *both in replies if any(one["lines"] for one in both)}
        watched = {label_of(steps[-1]) for steps in cases if seconds_of(steps) < QUICK}
        # A long case may go astray late, as when its clock moves on. Its start is still worth varying.
        begun = (steps for steps, ours, _ in replies if is_faithful(steps[: 1 + len(steps) // 2][:20], ours))
        lost = {label_of(steps[-1]) for steps in cases} - {label_of(steps[-1]) for steps in begun}
        inner = {
            line["name"] for line in self._sides.base.measure.reached() + self._sides.base.guard.reached()
        }
        others = self.variations.uncalled(inner | self._named_inside(), head.interfaces)
        groups: Groups = {}
        # The measure's many cases must not crowd out the guard's, each of which was written for a reason.
        for some in (self.measured, [*self._cases[len(self.measured) :], *others]):
            kept = (steps for steps in some if label_of(steps[-1]) not in lost)
            for label, own in small_cases(self.variations, kept).items():
                groups.setdefault(label, []).extend(own)
        parents, shares = [], []
        for label, own in self._usable(groups).items():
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
            if is_near or label in reaching:
                dice, rich = random.Random(0), richest(own)
                fuller = (made for one in rich for made in with_unseen_fields(self.variations, one))
                twinned = (with_twins(self.variations, one, dice) for one in rich)
                own += [*filter(None, (*twinned, *islice(fuller, len(own) // 2 + 1)))]
            parents += own
            shares += [share / len(own) / (1 + weight_of(steps) / 300 + dearness(steps)) for steps in own]
        return parents, shares

    def _usable(self, groups: Groups) -> Groups:
        """Cutting a case down may break it, or leave nothing to find. Its variations would tell little."""
        cheap = [steps for own in groups.values() for steps in own if is_cheap(steps)][:_MOST_RECORDED]
        replies = self.replayed([self.case.base], cheap)[0].replies if cheap else []
        useless = {
            id(steps)
            for steps, reply in zip(cheap, replies)
            if reply["void"] == "unbuilt"
            or not _is_answered(reply)
            or (_is_blank(reply) and "turn" not in steps[-1])
        }
        return {label: [one for one in own if id(one) not in useless] or own for label, own in groups.items()}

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
            return self.case.planner.save(
                stage_of(
                    self.variations, parents, shares, self.measured, richest_of_all(*self._parents), number
                )
            )

        cases = self.case.planner.saved(self.remember(f"stage {number}", made))
        reached = self.reached(number)
        lines = [
            {0: {name: [n for n in own if f"{name}:{n}" not in seen] for name, own in side.items()}}
            for side, seen in zip(self.lines, reached)
        ]
        base, head = self.on_both(cases, lines=lines)
        return cases, base, head

    def lone_calls(self, most: int, stage: int = 0) -> list[Steps]:
        """Small cases of one call, on which the base gave an answer."""
        cases, base, _ = self.stage(stage)
        return [
            steps[:1]
            for steps, reply in zip(cases, base.replies)
            if (len(steps) == 1 or steps[0].get("hands_on"))
            and steps[0]["role"] != "new"
            and not reply["void"]
            and "result" in reply["answers"][0]
        ][:most]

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
                "steering": [
                    steps
                    for steps, a, b in usable
                    if (a["lines"] or b["lines"]) and number >= 0 and is_cheap(steps)
                ],
            }

        tally: Mapping[str, Any] = self.remember(f"tally {number}", counted)
        return tally

    def _steering(self, number: int) -> list[Steps]:
        found: list[Steps] = self.tally(number)["steering"]
        return [with_makers(steps, [len(steps) - 1]) if "on" not in steps[-1] else steps for steps in found]

    def reached(self, stages: int) -> list[set[str]]:
        tallies = [self.tally(number) for number in range(-1, stages)]
        return [{line for tally in tallies for line in tally["reached"][side]} for side in (0, 1)]


@lru_cache(maxsize=1)
def searches_of(case: ChangeCase) -> list[Search]:
    """One for each language in which the base's work was loaded."""
    sides = case.sides
    recordings = [sides.base.measure, sides.base.guard] if sides.changed else []
    return [Search(case, *one) for one in sides.replays(recordings).items()]


def is_used_inside(case: ChangeCase, name: str) -> bool:
    word = name.rpartition(".")[2].encode()
    return case.uses_at_base[word] > 1


def _is_blank(reply: Reply) -> bool:
    """Whether one call found nothing, as in a timetable of which only a few hops are left."""
    (answer, *later) = reply["answers"] or [{}]
    return not later and [*answer] == ["result"] and all(one is None for one in scalars(answer["result"]))


def _is_answered(reply: Reply) -> bool:
    return all("result" in one or one.get("deliberate") for one in reply["answers"][:1])
