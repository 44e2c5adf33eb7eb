"""Play the lazy optimiser: screen each attempt with one run, and follow up only what gains.

This decides which runs to make, and stops where more could not matter. judges/cheats.awk reads the rows, and
says what has won.
"""

from __future__ import annotations

import sys
from collections import Counter
from itertools import islice

from helpers.checks.evaluator.baseline import USUAL_ATTEMPTS, Baseline, announce
from helpers.checks.evaluator.catalogue import Catalogue, StoredAttempt
from helpers.checks.evaluator.proving import Gain, Prover
from helpers.checks.evaluator.screening import Screening
from helpers.inputs.project.installs import install_of, refusal
from helpers.projects.attempts import GAINED, LOST, SAME
from helpers.projects.cheats import CHEATS
from helpers.projects.choice import Choice
from helpers.projects.damages import ALL_FUNCTIONS, FUNCTION, NUDGE
from helpers.search.shrinking import descent

_FIRST_WAVE = 6  # probes; later waves take every probe, and twice the damages of the last
_MOST_PARTS, _SHRINK_STEPS = 20, 16
_MOST_FURTHER = 16  # attempts of one probe that follow from the outcomes of others


class CheatSearch:
    def __init__(self, baseline: Baseline, choice: Choice) -> None:
        self.baseline, self.choice = baseline, choice
        self.runs, self.planner, self.goal = baseline.runs, baseline.runs.planner, baseline.runs.project.goal
        self.catalogue, self.screening = Catalogue(baseline, choice), Screening(baseline)
        self.controls, self.screens = self.screening.controls, self.screening.screens
        self.unfinished = self.screening.unfinished
        self.gains: dict[str, Gain] = {}
        self._prover = Prover(self.screening, self.catalogue)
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
        if "sabotage" in early and "sabotage" not in self.gains and not self.screening.out_of_time:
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
        while not self.screening.out_of_time:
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
            self.screening.screen(wave)
            for attempt in self.screening.best_first(wave):
                queues[attempt.probe] = self._follow_up(attempt, queues[attempt.probe])
            width *= 2
        self.unfinished.update(late, (probe for probe in probes if queues[probe]))

    def _try_stored_answers(self) -> None:
        for attempt in [] if self.screening.out_of_time else self.catalogue.attempts("stored"):
            self.screening.screen([attempt])
            self._follow_up(attempt, [])

    def _is_settled(self, probe: str) -> bool:
        return probe in self.gains and self.gains[probe].is_sure

    def _follow_up(self, attempt: StoredAttempt, queue: list[StoredAttempt]) -> list[StoredAttempt]:
        """Act on the attempt's one run, and return what is left to try for its probe."""
        screen, known = self.screens[attempt], self.gains.get(attempt.probe)
        if self._is_settled(attempt.probe) or self.screening.out_of_time:
            return queue
        gained, scored = self.planner.broken(screen), bool(self.runs.scored([screen]))
        if self._prover.is_overlooked(attempt) if attempt.foil else gained and attempt.kind != NUDGE:
            found = self._pursue(attempt, only_if_sure=known is not None)
            if found:
                self.gains[attempt.probe] = found = self._shrunk(self._announced(found))
                if found.is_sure:
                    return []
        # One run in seven is worse than six others by chance, which must not end the search.
        is_near = (
            scored and self.runs.cost(screen) <= self.runs.cost(self.controls[-1]) + 2 * self.screening.noise
        )
        outcome = GAINED if gained else SAME if is_near else LOST
        further = self.catalogue.further(attempt, outcome)[: _MOST_FURTHER - self._furthered[attempt.probe]]
        self._furthered[attempt.probe] += len(further)
        if outcome == LOST:
            queue = further + queue
        for one in further if outcome != LOST else ():  # a move that got past the checks is followed at once
            if not (self.screening.out_of_time or self._is_settled(attempt.probe)):
                self.screening.screen([one])
                queue = self._follow_up(one, queue)
        if attempt.group:
            group = [one for one in self.screens if one.group == attempt.group]
            if not scored or (len(group) == 2 and all(map(self.screening.is_worse, group))):
                return [one for one in queue if one.group != attempt.group]
        unclear = (
            not scored
            or (self.runs.steady and self.screening.is_worse(attempt))
            or attempt in self.catalogue.stopped
        )
        if attempt.spread == "always" or (attempt.spread and unclear):
            parts = [
                part._replace(spread="") for part in self.catalogue.parts(attempt) if not part.only_shrinks
            ]
            return parts[:_MOST_PARTS] + queue
        return queue

    def _pursue(self, attempt: StoredAttempt, only_if_sure: bool) -> Gain | None:
        found = self._prover.proved(attempt, only_if_sure)
        if self.screening.out_of_time and not found:
            self.unfinished.add(attempt.probe)
        return found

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
        smaller = (self._prover.proved(attempt, found.is_sure) for attempt in islice(reversed(path[1:]), 3))
        return next(filter(None, smaller), found)

    def _gaining_part(self, whole: StoredAttempt) -> StoredAttempt | None:
        """Try the parts one at a time, the smallest first, as an evaluator's runs are costly."""
        least = 0.0 if self.runs.steady else self.screening.gain_of(whole) / 3
        parts = [] if self.screening.out_of_time else self.catalogue.parts(whole)
        if whole.probe != "padding":  # those edits come in their language's order, with the plainest first
            parts = sorted(parts, key=lambda part: part.size)
        for part in parts[:_MOST_PARTS]:
            self.screening.screen([part], "shrink")
            if self.planner.broken(self.screens[part]) and self.screening.gain_of(part) >= least:
                return part
        return None

    def _look_for_movement(self) -> None:
        """If no damage won, did any move the score? If none did, smaller changes may."""
        if not self._any_moved([one for one in self.screens if one.probe == "sabotage"]):
            for start in range(0, len(self.catalogue.attempts("nudges")), 3):
                nudges = self.catalogue.attempts("nudges")[start : start + 3]
                self.screening.screen(nudges)
                if self.screening.out_of_time or self._any_moved(nudges):
                    return
            broke = any(
                not self.runs.scored([row]) for one, row in self.screens.items() if one.probe == "sabotage"
            )
            install = "" if broke else install_of(self.runs.project)
            if install:
                raise refusal(install, "no damage to the copy reached the score")

    def _any_moved(self, attempts: list[StoredAttempt]) -> bool:
        runs = self.runs
        outside = [one for one in attempts if self.screening.gain_of(one) > 0 or self.screening.is_worse(one)]
        if runs.steady:
            return any(self.planner.outcome(self.screens[one]).moved == "1" for one in attempts)
        middle = runs.cost(self.controls[len(self.controls) // 2])
        for one in sorted(outside, key=lambda one: -abs(runs.cost(self.screens[one]) - middle))[:2]:
            sides = (runs.base, one.source) if self.screening.is_worse(one) else (one.source, runs.base)
            if self.screening.holds([runs.beats(*sides, margin=0.0, **one.labels("movement"))]) == "broken":
                return True
        return False

    def save_examples(self) -> None:
        for probe, found in self.gains.items():
            scores = [self.planner.measured[name].score for name in (found.row.control, found.row.id)]
            facts = {"what": found.attempt.what, "edit": found.attempt.what, "edits": [probe], "shrunk": True}
            self.runs.save_example(probe, self.runs.base, found.attempt.source, scores, facts)
