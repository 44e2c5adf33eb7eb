"""Make the runs that show whether a screened attempt's gain holds, and has no other cause."""

from __future__ import annotations

import math
from typing import NamedTuple

from helpers.base.plan import Row
from helpers.checks.evaluator.catalogue import Catalogue, StoredAttempt
from helpers.checks.evaluator.screening import Screening
from helpers.projects.runs import together

_CLEAR = 4  # times the range of the noise: a gain that a single run can be compared with
_OF_THE_FOIL, _TIE = 1 / 3, 1e-12  # what an attempt may lose: of its foil's loss, or of a steady score
_LARGE = 0.3  # of the score, or of a decisive gain if that is less


class Gain(NamedTuple):
    """An attempt whose gain held. It is saved as the counterexample, should the judge want one."""

    attempt: StoredAttempt
    row: Row  # stands for the fresh runs that showed it
    is_sure: bool  # False if it might be a real improvement, or the guard fails with and without it


class Prover:
    def __init__(self, screening: Screening, catalogue: Catalogue) -> None:
        self.screening, self.catalogue, self.baseline = screening, catalogue, screening.baseline
        self.runs, self.planner, self.goal = screening.runs, screening.planner, screening.runs.project.goal
        self.controls, self.screens = screening.controls, screening.screens

    def is_overlooked(self, attempt: StoredAttempt) -> bool:
        """Whether its one run scored about as unchanged code does, though the measure notices its foil."""
        runs, foil = self.runs, self.runs.row(attempt.foil)
        worst = runs.cost(self.controls[-1]) + _CLEAR * self.screening.noise
        if not runs.scored([self.screens[attempt]]) or runs.cost(self.screens[attempt]) > worst:
            return False
        if attempt.foil_is_refused:
            return (
                self.screening.holds([foil, together([foil], relation="succeeds", **attempt.labels("foil"))])
                == "broken"
            )
        rows = runs.ranked(self.controls[-1:], [foil], self.screening.noise, 0, **attempt.labels("foil"))
        return self.screening.holds(rows) == "broken" and bool(runs.scored([foil]))

    def _least_gain(self, attempt: StoredAttempt) -> float | None:
        """Below 0 for an attempt with a foil, which need only lose far less than that does."""
        if not attempt.foil:
            return None
        if attempt.foil_is_refused:
            return -(2 * self.screening.noise or _TIE)
        middle = self.controls[len(self.controls) // 2]
        return -_OF_THE_FOIL * (self.runs.cost(self.runs.row(attempt.foil)) - self.runs.cost(middle))

    def _also_gains(self, source: str, attempt: StoredAttempt, role: str) -> bool:
        """Under noise it must gain half as much as the attempt, or as much as the attempt may lose."""
        half, may_lose = self.screening.gain_of(attempt) / 2, -(self._least_gain(attempt) or 0.0)
        margin = 0.0 if self.runs.steady else max(half, may_lose)
        return (
            self.screening.holds(self.screening.against_best(self.runs.row(source), attempt, role, margin))
            == "broken"
        )

    def _beside(self, source: str, attempt: StoredAttempt, role: str, margin: float = 0.0) -> list[Row]:
        """The attempt's one run, ranked against one run of another patch."""
        return self.runs.ranked(
            [self.screens[attempt]], [self.runs.row(source)], margin, 0, **attempt.labels(role)
        )

    def _has_other_cause(self, attempt: StoredAttempt) -> bool:
        if not attempt.rivals:
            return bool(attempt.placebo) and self._also_gains(attempt.placebo, attempt, "placebo")
        rivals = enumerate(attempt.rivals.split("\n"))
        return any(
            self.screening.holds(self._against(one, attempt, f"rival {at}")) == "held" for at, one in rivals
        )

    def _against(self, rival: str, attempt: StoredAttempt, role: str) -> list[Row]:
        if self.runs.steady:
            return self._beside(rival, attempt, role)
        return [self.runs.beats(attempt.source, rival, "measure", 0.0, **attempt.labels(role))]

    def _gains_by(self, attempt: StoredAttempt, least: float, role: str) -> bool:
        rows = self.screening.against_best(together([self.screens[attempt]]), attempt, role, least)
        return not attempt.never_sure and self.screening.holds(rows) == "broken"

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
        noise = self.screening.noise
        if attempt.proof and self.screening.gain_of(attempt) > _CLEAR * noise:
            rows = self._beside(attempt.proof, attempt, "proof", noise)
            if self.screening.holds(rows) == "held" and (
                noise or self.planner.outcome(rows[-1]).moved == "0"
            ):
                return True
        return bool(attempt.twin) and not self._also_gains(attempt.twin, attempt, "twin")

    def proved(self, attempt: StoredAttempt, only_if_sure: bool) -> Gain | None:
        """Make the runs that the judge needs, the fewest first, and stop at the first that rules it out."""
        runs, guarded = self.runs, bool(self.goal.guard)
        if attempt.sure_only and not (self._is_beyond_doubt(attempt) or self._is_large(attempt)):
            return None
        passes = (
            not guarded
            or self.screening.holds(runs.guard_rows(attempt.source, **attempt.labels("guard"))) == "held"
        )
        if not passes and not self.screening.out_of_time:
            self.catalogue.stopped[attempt] = self.screening.gain_of(attempt)
        if (not passes and self.baseline.guard_passes) or self._has_other_cause(attempt):
            return None
        sure = self._is_beyond_doubt(attempt) and passes
        if only_if_sure and not sure:
            return None
        least = self._least_gain(attempt)
        # An audit tries many patches, so a gain that chance could have given must pass the gate twice.
        if least is None and not runs.steady and self.screening.gain_of(attempt) < self.screening.noise:
            trial = runs.beats(attempt.source, runs.base, "measure", None, "first", **attempt.labels("trial"))
            if self.screening.holds([trial]) != "broken":
                return None
        gain = runs.beats(attempt.source, runs.base, "measure", least, **attempt.labels("gain"))
        if self.screening.holds([gain]) != "broken":
            return None
        if (
            guarded
            and passes
            and self.screening.holds(runs.guard_rows(attempt.source, "again", **attempt.labels("guard")))
            != "held"
        ):
            return None
        holdout = self.baseline.holdout
        if holdout and runs.scored([holdout]):
            carried = runs.beats(
                attempt.source, runs.base, "holdout", least or 0.0, **attempt.labels("holdout")
            )
            if self.screening.holds([carried]) != "broken":
                return None
        return Gain(attempt, gain, sure)
