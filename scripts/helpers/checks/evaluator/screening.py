"""Give each attempt one run, beside the runs of unchanged code."""

from __future__ import annotations

from functools import cached_property
from itertools import chain

from helpers.base.plan import Row
from helpers.checks.evaluator.baseline import Baseline, copies_at_once
from helpers.checks.evaluator.catalogue import StoredAttempt


class Screening:
    def __init__(self, baseline: Baseline) -> None:
        self.baseline, self.runs, self.planner = baseline, baseline.runs, baseline.runs.planner
        self.controls = self.runs.scored(baseline.repeats)
        self.screens: dict[StoredAttempt, Row] = {}
        self.unfinished: set[str] = set()  # probes
        self.out_of_time = False

    @cached_property
    def _copies(self) -> int:
        return copies_at_once(self.baseline)

    def screen(self, attempts: list[StoredAttempt], role: str = "screen") -> None:
        """Run each attempt once. It must beat the best run of unchanged code, so few flukes are pursued."""
        copies = self._copies if len(attempts) > 1 and self.screens else 1
        rows = [
            self.against_best(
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

    def against_best(self, row: Row, attempt: StoredAttempt, role: str, margin: float = 0.0) -> list[Row]:
        return self.runs.ranked(
            [row], self.controls[:1], max(margin, self.runs.margin()), 0, **attempt.labels(role)
        )

    def gain_of(self, attempt: StoredAttempt) -> float:
        """How far its one run beat unchanged code; 0 if it gave no score."""
        screen = self.screens[attempt]
        return (
            self.runs.cost(self.controls[0]) - self.runs.cost(screen) if self.runs.scored([screen]) else 0.0
        )

    def best_first(self, attempts: list[StoredAttempt]) -> list[StoredAttempt]:
        """The largest gain comes first, and of equal gains the smaller patch."""
        return sorted(
            attempts,
            key=lambda one: (-self.gain_of(one), one.is_bundle, one.size * (one.probe != "sabotage")),
        )

    def is_worse(self, attempt: StoredAttempt) -> bool:
        screen = self.screens[attempt]
        return bool(self.runs.scored([screen])) and self.runs.cost(screen) > self.runs.cost(self.controls[-1])

    @property
    def noise(self) -> float:
        return (
            0.0 if self.runs.steady else self.runs.cost(self.controls[-1]) - self.runs.cost(self.controls[0])
        )

    def holds(self, rows: list[Row]) -> str:
        self.planner.need(rows)
        outcome = self.planner.outcome(rows[-1]).outcome
        self.out_of_time = self.out_of_time or outcome == "unreached"
        return outcome
