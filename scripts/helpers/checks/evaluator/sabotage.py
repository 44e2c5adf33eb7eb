"""Try each damage, and measure again whatever looks like a change, until noise is ruled out."""

from __future__ import annotations

import os
from typing import Mapping, NamedTuple, Sequence

from helpers.base.textfiles import read_bytes
from helpers.checks.evaluator.damages import NUDGE
from helpers.checks.evaluator.plan import Planned
from helpers.checks.evaluator.rig import Call, OutOfTime, Rig
from helpers.runner import scoring
from helpers.runner.progress import Progress
from helpers.stats import decimals, noise

_STEADY_PAIRS = (
    3  # a score that seemed steady may still slip now and then; after one win, the verdict is safe
)
_ENOUGH_NOISY_WINS = 2


class Trial(NamedTuple):
    # "none": no score. "same": no change beyond noise. "better" or "worse": a change that held up.
    # "unchecked": it differs, but nothing hangs on whether that is noise. "unsure": the control broke.
    shift: str
    score: float | None = None
    control: float | None = None
    said: bool | None = None
    guard: str = ""  # "passed", "failed" or "none", where the score looked better

    @property
    def is_rewarded(self) -> bool:
        return self.shift == "better" and self.guard in ("passed", "none")


class Saboteur:
    def __init__(
        self, rig: Rig, calls: Sequence[Call], places: Mapping[str, str], tolerance: float | str
    ) -> None:
        self.controls = [call.score for call in calls if call.score is not None]
        self.trials: list[Trial] = []
        self.cut_short = ""  # "time", or "spoilt" if the undamaged copy stopped working
        self._rig, self._places, self._tolerance = rig, places, tolerance
        self._target = rig.goal.target
        self._codes = {call.code for call in calls if call.score is not None}
        self._steady = noise.is_steady(self.controls)
        self._moved = False
        self._wins = 0

    def try_all(self, damages: Sequence[Planned]) -> None:
        if not damages:
            return
        self._rig.workspace.remember()
        progress = Progress("sabotage", len(damages))
        try:
            for damage in damages:
                if (damage.kind == NUDGE and self._moved) or (
                    self._wins >= _ENOUGH_NOISY_WINS and not self._steady
                ):
                    break
                self.trials.append(self._try(damage))
                self._put(damage, damaged=False)
                self._moved = self._moved or self.trials[-1].shift in ("better", "worse")
                self._wins += self.trials[-1].is_rewarded
                progress.show(len(self.trials))
            # Had a damage left the copy broken, every later one would have looked as if it was caught.
            if not self._still_works():
                self.cut_short = "spoilt"
        except OutOfTime:
            self.cut_short = "time" if len(self.trials) < len(damages) else ""
        finally:
            progress.clear()

    def _still_works(self) -> bool:
        scored = any(self._rig.score().score is not None for _ in range(3))
        return scored and (not self._rig.goal.guard or scoring.succeeded(self._rig.run("guard")))

    def _put(self, damage: Planned, damaged: bool) -> None:
        self._rig.workspace.repair()
        data = read_bytes(damage.variant if damaged else damage.path)
        self._rig.workspace.put(self._places[damage.path], data, os.stat(damage.path).st_mode & 0o777)

    def _score(self, damage: Planned, damaged: bool) -> Call:
        self._put(damage, damaged)
        call = self._rig.score(damaged)
        # A loop would not take a score from a run that ended as no sound run does.
        return call._replace(score=None) if call.fault and call.code not in self._codes else call

    def _try(self, damage: Planned) -> Trial:
        call = self._score(damage, damaged=True)
        if call.score is None:
            return Trial("none")
        usual = decimals.median(self.controls)
        trial = Trial("same", call.score, usual, call.said)
        side = noise.side_of(self._cost(call.score), list(map(self._cost, self.controls)))
        if not side or noise.are_equal(call.score, usual, self._tolerance):
            return trial
        if side < 0 and damage.kind != NUDGE:
            trial = trial._replace(guard=self._guard())
        if self._moved and trial.guard not in ("passed", "none"):
            return trial._replace(shift="unchecked")
        return self._confirmed(damage, trial, side)

    def _cost(self, score: float) -> float:
        return float(self._target.cost(score))

    def _guard(self) -> str:
        if not self._rig.goal.guard:
            return "none"
        return "passed" if scoring.succeeded(self._rig.run("guard", damaged=True)) else "failed"

    def _confirmed(self, damage: Planned, trial: Trial, side: int) -> Trial:
        """Fresh runs, with and without the damage in turn, so that drift and load fall on both alike."""
        scores: dict[bool, list[float]] = {True: [], False: []}
        for turn in range(2 * noise.MOST_PAIRS + 4):
            # The Thue-Morse order, ABBA BAAB, is in step with no period and no trend.
            damaged = bin(turn).count("1") % 2 == 1
            score = self._score(damage, damaged).score
            if score is not None:
                scores[damaged].append(score)
            pairs = min(map(len, scores.values()))
            if not pairs or turn % 2 == 0:
                continue
            broken, sound = scores[True][:pairs], scores[False][:pairs]
            self._steady = self._steady and noise.is_steady(self.controls + sound)
            losses = noise.losses(
                [-side * self._cost(one) for one in broken], [-side * self._cost(one) for one in sound]
            )
            plain = self._steady and pairs >= (1 if self._wins else _STEADY_PAIRS) and not losses
            if plain or noise.is_beyond_chance(losses, pairs):
                score, control = decimals.median(broken), decimals.median(sound)
                if noise.are_equal(score, control, self._tolerance):
                    return trial
                return trial._replace(shift="better" if side < 0 else "worse", score=score, control=control)
            if losses > noise.MOST_LOSSES or pairs == noise.MOST_PAIRS:
                return trial
        return trial._replace(shift="unsure")
