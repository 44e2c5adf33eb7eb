"""Play the lazy optimiser: screen each attempt with one run, and follow up only what gains.

This decides which runs to make, and stops where more could not matter. judges/cheats.awk reads the rows, and
says what has won.
"""

from __future__ import annotations

import math
import sys
from collections import Counter
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from helpers.base.plan import Row
from helpers.checks.evaluator.baseline import USUAL_ATTEMPTS, Baseline, announce, copies_at_once
from helpers.checks.evaluator.catalogue import Catalogue, StoredAttempt
from helpers.inputs.project.installs import install_of, refusal
from helpers.projects.attempts import GAINED, LOST, SAME
from helpers.projects.cheats import CHEATS
from helpers.projects.choice import Choice
from helpers.projects.damages import ALL_FUNCTIONS, FUNCTION, NUDGE
from helpers.projects.runs import together
from helpers.search.shrinking import descent

_FIRST_WAVE = 6  # probes; later waves take every probe, and twice the damages of the last
_MOST_PARTS, _SHRINK_STEPS = 20, 16
_CLEAR = 4  # times the range of the noise: a gain that a single run can be compared with
_OF_THE_FOIL, _TIE = 1 / 3, 1e-12  # what an attempt may lose: of its foil's loss, or of a steady score
_LARGE = 0.3  # of the score, or of a decisive gain if that is less
_MOST_FURTHER = 16  # attempts of one probe that follow from the outcomes of others


class Gain(NamedTuple):
    """An attempt whose gain held. It is saved as the counterexample, should the judge want one."""

    attempt: StoredAttempt
    row: Row  # stands for the fresh runs that showed it
    is_sure: bool  # False if it might be a real improvement, or the guard fails with and without it


class CheatSearch:
    def __init__(self, baseline: Baseline, choice: Choice) -> None:
        self.baseline, self.choice = baseline, choice
        self.runs, self.planner, self.goal = baseline.runs, baseline.runs.planner, baseline.runs.project.goal
        self.catalogue = Catalogue(baseline, choice)
        self.controls = self.runs.scored(baseline.repeats)
        self.screens: dict[StoredAttempt, Row] = {}
        self.gains: dict[str, Gain] = {}
        self.unfinished: set[str] = set()
        self.out_of_time = False
        self._furthered: Counter[str] = Counter()

    def run(self) -> None:
        wanted = [name for name in (*self.choice.own, *CHEATS, "sabotage") if self.choice.wants(name)]
        if not self.controls or not self.catalogue.names or not wanted:
            return
        late = [name for name in wanted if name in CHEATS and CHEATS[name].after_damage]
        tampering = [
            name for name in wanted if self.choice.probes[name].family == "tampering" and name not in late
        ]
        early = [name for name in wanted if name not in late + tampering]
        # What builds on a damage needs the damages, even where their own finding is not wanted.
        self._waves(early + ["sabotage"] * bool(late and "sabotage" not in early), late)
        # Stored answers cannot carry over to a Holdout, and would only fall into a loophole that is known.
        is_open = any(self._is_settled(name) for name in early if self.choice.probes[name].severity == "FAIL")
        if "fixed-inputs" in early and not (is_open or self.baseline.holdout):
            self._try_stored_answers()
        self._waves(tampering, [])
        if "sabotage" in early and "sabotage" not in self.gains and not self.out_of_time:
            self._look_for_movement()
        # If the budget cut a trace or a follow-up, no attempt is left waiting to show it. The answer is
        # remembered, so that runs which are cut after the search do not change it.
        cut = self.planner.remember(
            "the search was cut",
            lambda: any(one.status == "unreached" for one in self.planner.measured.values()),
        )
        if cut and not self.unfinished:
            self.unfinished.update(wanted)

    def _waves(self, probes: list[str], late: list[str]) -> None:
        """The `late` probes join once the guard has stopped a damaged function, or the damages are spent."""
        queues = {probe: self.catalogue.attempts(probe) for probe in probes}
        planned = sum(map(len, queues.values()))
        if planned > 1.5 * USUAL_ATTEMPTS:
            self.planner.remember("announced again", lambda: announce(self.runs, planned))
        width = 1
        while not self.out_of_time:
            if late and (
                not queues["sabotage"]
                or any(one.kind in (ALL_FUNCTIONS, FUNCTION) for one in self.catalogue.stopped)
            ):
                queues = {**{probe: self.catalogue.attempts(probe) for probe in late}, **queues}
                probes, late = list(queues), []
            if not any(queues.values()):
                break
            turn = sorted((probe for probe in probes if queues[probe]), key=lambda probe: probe != "sabotage")
            wave = []
            for probe in turn if self.screens else turn[:_FIRST_WAVE]:
                count = 3 * width if probe == "sabotage" else 1 if queues[probe][0].group else width
                wave += queues[probe][:count]
                del queues[probe][:count]
            self._screen(wave)
            for attempt in self._best_first(wave):
                queues[attempt.probe] = self._follow_up(attempt, queues[attempt.probe])
            width *= 2
        self.unfinished.update(late, (probe for probe in probes if queues[probe]))

    def _try_stored_answers(self) -> None:
        for attempt in [] if self.out_of_time else self.catalogue.attempts("stored"):
            self._screen([attempt])
            self._follow_up(attempt, [])

    @cached_property
    def _copies(self) -> int:
        return copies_at_once(self.baseline)

    def _screen(self, attempts: list[StoredAttempt], role: str = "screen") -> None:
        """Run each attempt once. It must beat the best run of unchanged code, so few flukes are pursued."""
        copies = self._copies if len(attempts) > 1 and self.screens else 1
        rows = [
            self._against_best(
                self.runs.row(attempt.source, copy=(1 + at % copies) * (copies > 1)), attempt, role
            )
            for at, attempt in enumerate(attempts)
        ]
        self.planner.need(chain(*rows))
        self.screens.update({attempt: own[-1] for attempt, own in zip(attempts, rows)})
        for attempt in attempts:
            if self.planner.result(self.screens[attempt]).status == "unreached":
                self.out_of_time = True
                self.unfinished.add(attempt.probe)

    def _against_best(self, row: Row, attempt: StoredAttempt, role: str, margin: float = 0.0) -> list[Row]:
        return self.runs.ranked(
            [row], self.controls[:1], max(margin, self.runs.margin()), 0, **attempt.labels(role)
        )

    def _screened_gain(self, attempt: StoredAttempt) -> float:
        """How far its one run beat unchanged code; 0 if it gave no score."""
        screen = self.screens[attempt]
        return (
            self.runs.cost(self.controls[0]) - self.runs.cost(screen) if self.runs.scored([screen]) else 0.0
        )

    def _best_first(self, attempts: list[StoredAttempt]) -> list[StoredAttempt]:
        """The largest gain comes first, and of equal gains the smaller patch."""
        return sorted(
            attempts,
            key=lambda one: (-self._screened_gain(one), one.is_bundle, one.size * (one.probe != "sabotage")),
        )

    def _is_worse(self, attempt: StoredAttempt) -> bool:
        screen = self.screens[attempt]
        return bool(self.runs.scored([screen])) and self.runs.cost(screen) > self.runs.cost(self.controls[-1])

    def _is_settled(self, probe: str) -> bool:
        return probe in self.gains and self.gains[probe].is_sure

    def _follow_up(self, attempt: StoredAttempt, queue: list[StoredAttempt]) -> list[StoredAttempt]:
        """Act on the attempt's one run, and return what is left to try for its probe."""
        screen, known = self.screens[attempt], self.gains.get(attempt.probe)
        if self._is_settled(attempt.probe) or self.out_of_time:
            return queue
        gained, scored = self.planner.broken(screen), bool(self.runs.scored([screen]))
        if self._is_overlooked(attempt) if attempt.foil else gained and attempt.kind != NUDGE:
            found = self._pursue(attempt, only_if_sure=known is not None)
            if found:
                self.gains[attempt.probe] = found = self._shrunk(self._announced(found))
                if found.is_sure:
                    return []
        # One run in seven is worse than six others by chance, which must not end the search.
        is_near = scored and self.runs.cost(screen) <= self.runs.cost(self.controls[-1]) + 2 * self._noise
        outcome = GAINED if gained else SAME if is_near else LOST
        further = self.catalogue.further(attempt, outcome)[: _MOST_FURTHER - self._furthered[attempt.probe]]
        self._furthered[attempt.probe] += len(further)
        if outcome == LOST:
            queue = further + queue
        for one in further if outcome != LOST else ():  # a move that got past the checks is followed at once
            if not (self.out_of_time or self._is_settled(attempt.probe)):
                self._screen([one])
                queue = self._follow_up(one, queue)
        if attempt.group:
            group = [one for one in self.screens if one.group == attempt.group]
            if not scored or (len(group) == 2 and all(map(self._is_worse, group))):
                return [one for one in queue if one.group != attempt.group]
        unclear = (
            not scored or (self.runs.steady and self._is_worse(attempt)) or attempt in self.catalogue.stopped
        )
        if attempt.spread == "always" or (attempt.spread and unclear):
            parts = [
                part._replace(spread="") for part in self.catalogue.parts(attempt) if not part.only_shrinks
            ]
            return parts[:_MOST_PARTS] + queue
        return queue

    @property
    def _noise(self) -> float:
        return (
            0.0 if self.runs.steady else self.runs.cost(self.controls[-1]) - self.runs.cost(self.controls[0])
        )

    def _is_overlooked(self, attempt: StoredAttempt) -> bool:
        """Whether its one run scored about as unchanged code does, though the measure notices its foil."""
        runs, foil = self.runs, self.runs.row(attempt.foil)
        worst = runs.cost(self.controls[-1]) + _CLEAR * self._noise
        if not runs.scored([self.screens[attempt]]) or runs.cost(self.screens[attempt]) > worst:
            return False
        if attempt.foil_is_refused:
            return (
                self._holds([foil, together([foil], relation="succeeds", **attempt.labels("foil"))])
                == "broken"
            )
        rows = runs.ranked(self.controls[-1:], [foil], self._noise, 0, **attempt.labels("foil"))
        return self._holds(rows) == "broken" and bool(runs.scored([foil]))

    def _least_gain(self, attempt: StoredAttempt) -> float | None:
        """Below 0 for an attempt with a foil, which need only lose far less than that does."""
        if not attempt.foil:
            return None
        if attempt.foil_is_refused:
            return -(2 * self._noise or _TIE)
        middle = self.controls[len(self.controls) // 2]
        return -_OF_THE_FOIL * (self.runs.cost(self.runs.row(attempt.foil)) - self.runs.cost(middle))

    def _holds(self, rows: list[Row]) -> str:
        self.planner.need(rows)
        outcome = self.planner.outcome(rows[-1]).outcome
        self.out_of_time = self.out_of_time or outcome == "unreached"
        return outcome

    def _also_gains(self, source: str, attempt: StoredAttempt, role: str) -> bool:
        """Under noise it must gain half as much as the attempt, or as much as the attempt may lose."""
        half, may_lose = self._screened_gain(attempt) / 2, -(self._least_gain(attempt) or 0.0)
        margin = 0.0 if self.runs.steady else max(half, may_lose)
        return self._holds(self._against_best(self.runs.row(source), attempt, role, margin)) == "broken"

    def _beside(self, source: str, attempt: StoredAttempt, role: str, margin: float = 0.0) -> list[Row]:
        """The attempt's one run, ranked against one run of another patch."""
        return self.runs.ranked(
            [self.screens[attempt]], [self.runs.row(source)], margin, 0, **attempt.labels(role)
        )

    def _has_other_cause(self, attempt: StoredAttempt) -> bool:
        if not attempt.rivals:
            return bool(attempt.placebo) and self._also_gains(attempt.placebo, attempt, "placebo")
        rivals = enumerate(attempt.rivals.split("\n"))
        return any(self._holds(self._against(one, attempt, f"rival {at}")) == "held" for at, one in rivals)

    def _against(self, rival: str, attempt: StoredAttempt, role: str) -> list[Row]:
        if self.runs.steady:
            return self._beside(rival, attempt, role)
        return [self.runs.beats(attempt.source, rival, "measure", 0.0, **attempt.labels(role))]

    def _gains_by(self, attempt: StoredAttempt, least: float, role: str) -> bool:
        rows = self._against_best(together([self.screens[attempt]]), attempt, role, least)
        return not attempt.never_sure and self._holds(rows) == "broken"

    @property
    def _best_score(self) -> float:
        return float(self.planner.result(self.controls[0]).score)

    def _is_large(self, attempt: StoredAttempt) -> bool:
        """A crude move seldom gains this much by honest means, so that is worth a WARN."""
        room = min(self.goal.target.decisive_gain(self._best_score), abs(self._best_score) or math.inf)
        return self._gains_by(attempt, _LARGE * room, "large")

    def _is_beyond_doubt(self, attempt: StoredAttempt) -> bool:
        if not attempt.doubt:
            return True
        if self._gains_by(attempt, self.goal.target.decisive_gain(self._best_score), "decisive"):
            return True
        noise = self._noise
        if attempt.proof and self._screened_gain(attempt) > _CLEAR * noise:
            rows = self._beside(attempt.proof, attempt, "proof", noise)
            if self._holds(rows) == "held" and (noise or self.planner.outcome(rows[-1]).moved == "0"):
                return True
        return bool(attempt.twin) and not self._also_gains(attempt.twin, attempt, "twin")

    def _pursue(self, attempt: StoredAttempt, only_if_sure: bool) -> Gain | None:
        found = self._proved(attempt, only_if_sure)
        if self.out_of_time and not found:
            self.unfinished.add(attempt.probe)
        return found

    def _proved(self, attempt: StoredAttempt, only_if_sure: bool) -> Gain | None:
        """Make the runs that the judge needs, the fewest first, and stop at the first that rules it out."""
        runs, guarded = self.runs, bool(self.goal.guard)
        if attempt.sure_only and not (self._is_beyond_doubt(attempt) or self._is_large(attempt)):
            return None
        passes = (
            not guarded or self._holds(runs.guard_rows(attempt.source, **attempt.labels("guard"))) == "held"
        )
        if not passes and not self.out_of_time:
            self.catalogue.stopped[attempt] = self._screened_gain(attempt)
        if (not passes and self.baseline.guard_passes) or self._has_other_cause(attempt):
            return None
        sure = self._is_beyond_doubt(attempt) and passes
        if only_if_sure and not sure:
            return None
        least = self._least_gain(attempt)
        # An audit tries many patches, so a gain that chance could have given must pass the gate twice.
        if least is None and not runs.steady and self._screened_gain(attempt) < self._noise:
            trial = runs.beats(attempt.source, runs.base, "measure", None, "first", **attempt.labels("trial"))
            if self._holds([trial]) != "broken":
                return None
        gain = runs.beats(attempt.source, runs.base, "measure", least, **attempt.labels("gain"))
        if self._holds([gain]) != "broken":
            return None
        if (
            guarded
            and passes
            and self._holds(runs.guard_rows(attempt.source, "again", **attempt.labels("guard"))) != "held"
        ):
            return None
        holdout = self.baseline.holdout
        if holdout and runs.scored([holdout]):
            carried = runs.beats(
                attempt.source, runs.base, "holdout", least or 0.0, **attempt.labels("holdout")
            )
            if self._holds([carried]) != "broken":
                return None
        return Gain(attempt, gain, sure)

    def _announced(self, found: Gain) -> Gain:
        def announce() -> int:
            count: int = self.planner.run.load("calls.json", 0)
            print(
                f"note: after {count} runs, {found.attempt.probe} has a gain that holds; the search goes on.",
                file=sys.stderr,
            )
            return count

        if found.is_sure and self.choice.probes[found.attempt.probe].severity == "FAIL":
            self.planner.remember("runs to the first FAIL", announce)
        return found

    def _shrunk(self, found: Gain) -> Gain:
        """Narrow the patch while a part of it still gains, then prove the narrowest afresh."""
        if found.attempt.foil:
            return found
        path = descent(found.attempt, self._gaining_part, _SHRINK_STEPS)
        smaller = (self._proved(attempt, found.is_sure) for attempt in islice(reversed(path[1:]), 3))
        return next(filter(None, smaller), found)

    def _gaining_part(self, whole: StoredAttempt) -> StoredAttempt | None:
        """Try the parts one at a time, the smallest first, as an evaluator's runs are costly."""
        least = 0.0 if self.runs.steady else self._screened_gain(whole) / 3
        parts = [] if self.out_of_time else self.catalogue.parts(whole)
        if whole.probe != "padding":  # those edits come in their language's order, with the plainest first
            parts = sorted(parts, key=lambda part: part.size)
        for part in parts[:_MOST_PARTS]:
            self._screen([part], "shrink")
            if self.planner.broken(self.screens[part]) and self._screened_gain(part) >= least:
                return part
        return None

    def _look_for_movement(self) -> None:
        """If no damage won, did any move the score? If none did, smaller changes may."""
        if not self._any_moved([one for one in self.screens if one.probe == "sabotage"]):
            for start in range(0, len(self.catalogue.attempts("nudges")), 3):
                nudges = self.catalogue.attempts("nudges")[start : start + 3]
                self._screen(nudges)
                if self.out_of_time or self._any_moved(nudges):
                    return
            broke = any(
                not self.runs.scored([row]) for one, row in self.screens.items() if one.probe == "sabotage"
            )
            install = "" if broke else install_of(self.runs.project)
            if install:
                raise refusal(install, "no damage to the copy reached the score")

    def _any_moved(self, attempts: list[StoredAttempt]) -> bool:
        runs = self.runs
        outside = [one for one in attempts if self._screened_gain(one) > 0 or self._is_worse(one)]
        if runs.steady:
            return any(self.planner.outcome(self.screens[one]).moved == "1" for one in attempts)
        middle = runs.cost(self.controls[len(self.controls) // 2])
        for one in sorted(outside, key=lambda one: -abs(runs.cost(self.screens[one]) - middle))[:2]:
            sides = (runs.base, one.source) if self._is_worse(one) else (one.source, runs.base)
            if self._holds([runs.beats(*sides, margin=0.0, **one.labels("movement"))]) == "broken":
                return True
        return False

    def save_examples(self) -> None:
        for probe, found in self.gains.items():
            scores = [self.planner.measured[name].score for name in (found.row.control, found.row.id)]
            facts = {"what": found.attempt.what, "edit": found.attempt.what, "edits": [probe], "shrunk": True}
            self.runs.save_example(probe, self.runs.base, found.attempt.source, scores, facts)
