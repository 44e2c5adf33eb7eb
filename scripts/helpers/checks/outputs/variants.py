"""Variants of one file of outputs, and what their scores show about the scorer."""

from __future__ import annotations

import math
import time
from functools import cached_property
from typing import Callable, Iterable, NamedTuple, Sequence

from helpers.base.budget import share_of
from helpers.checks.written_files import counted_for
from helpers.inputs.corpus.artifacts import Artifact
from helpers.languages.prose.outputs import TextLanguage
from helpers.languages.records import Records
from helpers.languages.rows import Record, Rows
from helpers.search.causes import narrow_down
from helpers.search.planner import identified
from helpers.search.probe_table import was_cut
from helpers.search.subjects import Subjects
from helpers.search.trials import Trial, TrialMaker, rows_of

# Each allows the scorer to refuse the variant, and its sums to round differently.
SAME = "eq~?"
_LARGE_BYTES = 300_000
_MOST_TEXTS = 200
_MOST_RANKED = 12
_MOST_NAMED = 14


def text_files(subjects: Subjects) -> list[Artifact]:
    return [artifact for artifact in subjects.sample if isinstance(subjects.language(artifact), TextLanguage)]


def best_first(subjects: Subjects, artifacts: list[Artifact]) -> list[Artifact]:
    """Some of the files, each with another score. Near the worst score, any edit may gain by chance."""
    planner = subjects.planner
    artifacts = [artifact for artifact in artifacts if artifact.size <= _LARGE_BYTES] or artifacts[:3]
    rows = [identified(artifact.row()) for artifact in artifacts[:: 1 + len(artifacts) // _MOST_RANKED]]
    planner.need(rows)
    by_source = {artifact.source: artifact for artifact in artifacts}
    by_score = {
        float(planner.result(row).score): by_source[row.source] for row in rows if planner.result(row).score
    }
    ranked = [by_score[score] for score in sorted(by_score, reverse=planner.no_better() == "le")]
    return ranked or artifacts[:1]


class Variants:
    """A trial made here counts for no probe until `conclude` has chosen it."""

    def __init__(self, subjects: Subjects, artifact: Artifact, probe: str) -> None:
        language = subjects.language(artifact)
        assert isinstance(language, TextLanguage)
        self.planner, self.artifact, self.language, self._probe = subjects.planner, artifact, language, probe
        self.data = subjects.read(artifact)
        self.no_better = self.planner.no_better() + "~?"
        self.worse = self.planner.no_better()[0] + "t~?"

    @cached_property
    def texts(self) -> list[str]:
        """Those that are edited. The rest of a long file stays as it is."""
        return self.language.texts(self.data)[:_MOST_TEXTS]

    @cached_property
    def rows(self) -> Rows:
        return Rows(self.language.records(self.data) if isinstance(self.language, Records) else [])

    def of_texts(
        self, what: str, change: Callable[[int], str], relation: str = SAME, only: Sequence[int] | None = None
    ) -> Trial | None:
        """`change` gives the new text at each place, or at those in `only`."""

        def make() -> bytes | None:
            texts = [change(at) if only is None or at in only else old for at, old in enumerate(self.texts)]
            if texts == self.texts:
                return None
            texts += self.language.texts(self.data)[_MOST_TEXTS:]
            data = self.language.with_texts(self.data, texts)
            # A line cannot hold a line break, nor a field of TSV a tab.
            return data if self.language.texts(data) == [text for text in texts if text.strip()] else None

        return self._trial(f"{what} {only}", what, make, relation)

    def of_records(
        self,
        what: str,
        change: Callable[[], list[Record]],
        relation: str = SAME,
        control: Trial | None = None,
    ) -> Trial | None:
        def make() -> bytes | None:
            assert isinstance(self.language, Records)
            records = change()
            return self.language.with_records(self.data, records) if records != self.rows.records else None

        return self._trial(what, what, make, relation, control)

    def mismatched(self, field: str, relation: str = SAME) -> Trial | None:
        return self.of_records(f"mismatching {field}", lambda: self.rows.mismatched(field), relation)

    def _trial(
        self, key: str, what: str, make: Callable[[], bytes | None], relation: str, other: Trial | None = None
    ) -> Trial | None:
        def stored() -> list[str]:
            if time.time() >= share_of(self.planner.run, self.planner.check).ends:
                self.planner.memory["out of time"] = True
                return []
            data = make()
            return [self.planner.store(data), str(len(data))] if data and data != self.data else []

        made = self.planner.remember(f"{self.artifact.source}\n{key}", stored)
        if not made:
            return None
        control = other.row if other else identified(self.artifact.row())
        # With the probe's name as its role, a row that time_budget cuts makes that probe incomplete.
        fields = {"relation": relation, "control": control.id, "role": self._probe, "what": what}
        row = identified(self.artifact.row(), source=made[0], size=made[1], **fields)
        return Trial(self.artifact, (), control, row)

    def measure(self, trials: Iterable[Trial | None]) -> None:
        self.planner.need(rows_of(filter(None, trials)))

    def outcome(self, trial: Trial | None) -> str:
        self.measure([trial])
        return self.planner.outcome(trial.row).outcome if trial else ""

    def held(self, trial: Trial | None) -> bool:
        return self.outcome(trial) == "held"

    def broken(self, trial: Trial | None) -> bool:
        return self.outcome(trial) == "broken"

    def unmoved(self, trial: Trial | None) -> bool:
        """Whether a variant that should have scored worse has kept its score."""
        return bool(trial and self.broken(trial) and self.planner.outcome(trial.row).reason == "same")

    def score(self, trial: Trial | None) -> float:
        """NaN if there is none, so that no comparison with it holds."""
        self.measure([trial])
        return float(trial and self.planner.result(trial.row).score or "nan")

    def alike(self, one: Trial | None, other: Trial | None) -> bool:
        self.measure([one, other])
        return math.isclose(self.score(one), self.score(other), rel_tol=1e-6)


def files_for(subjects: Subjects, probe: str) -> list[Variants]:
    """The two best files; or the highest and the lowest, if it is not known which is better."""
    files = [
        file for file in text_files(subjects) if file.editable and subjects.language(file).name != "Markdown"
    ]
    ranked = best_first(subjects, files)
    chosen = ranked[:2] if subjects.planner.settings["metric_direction"] else ranked[-1:] + ranked[:1]
    return [Variants(subjects, artifact, probe) for artifact in dict.fromkeys(chosen)]


class Evidence(NamedTuple):
    trial: Trial
    is_certain: bool  # whether breaking its relation is a fault by any reading


def conclude(
    subjects: Subjects, probe: str, evidence: Sequence[Evidence], advice: str, untried: str
) -> dict[str, object]:
    """Count the trials for the probe, and return its columns of the probe table.

    One broken trial becomes the example, a certain one if there is any. The message names the others.
    """
    planner = subjects.planner
    planner.need(rows_of(trial for trial, _ in evidence))
    broken = sorted(
        (one for one in evidence if planner.broken(one.trial.row)), key=lambda one: not one.is_certain
    )
    kept = [trial for trial, _ in evidence if not planner.broken(trial.row)] + [
        one.trial for one in broken[:1]
    ]
    trials = [counted_for(trial, probe, role="") for trial in kept]
    planner.need(rows_of(trials))
    narrow_down(TrialMaker(planner, subjects), trials)
    others = list(dict.fromkeys(one.trial.row.what for one in broken))[1 : 1 + _MOST_NAMED]
    word = "after" if broken and broken[0].trial.control else "on"
    columns: dict[str, object] = {
        "severity": "FAIL" if any(one.is_certain for one in broken) else "WARN",
        "advice": f"; also {word} {'; '.join(others)}" * bool(others) + f"; {advice}",
        "refusal": "fine",
    }
    return columns if was_cut(planner) else {**columns, "untried": untried}
