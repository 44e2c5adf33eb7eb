"""A trial is an artifact, a list of edits, and the rows that test them against a control."""

from __future__ import annotations

import time
from functools import lru_cache
from itertools import chain, islice
from typing import Callable, Iterable, NamedTuple, Sequence, Tuple

from helpers.base.budget import share_of
from helpers.base.forking import forked_map
from helpers.base.plan import Row
from helpers.inputs.corpus.artifacts import Artifact
from helpers.languages.interface import Edit, Language
from helpers.search.planner import Planner, Unmeasured, identified
from helpers.search.subjects import Subjects

Request = Tuple[Artifact, Tuple[str, ...]]
_MAKING = 0.4  # of the time that a check has left
_HUGE_BYTES = 200_000  # the variants of a larger artifact are made last


class Trial(NamedTuple):
    artifact: Artifact
    edits: tuple[str, ...]  # by name; to the determinism check, they are circumstances
    control: Row | None
    row: Row


def rows_of(trials: Iterable[Trial]) -> list[Row | None]:
    return [row for trial in trials for row in (trial.control, trial.row)]


def gain(planner: Planner, trial: Trial) -> float:
    """How far the score moved, as a share of the larger of the two; 0 if either is missing."""
    scores = [planner.result(row).score for row in (trial.control or trial.row, trial.row)]
    before, after = map(float, scores) if all(scores) else (0.0, 0.0)
    return abs(after - before) / (max(abs(before), abs(after)) or 1)


class TrialMaker:
    """Turns requests into trials. This one edits nothing, and expects a finite score."""

    def __init__(self, planner: Planner, subjects: Subjects) -> None:
        self.planner, self.subjects = planner, subjects

    def probe_of(self, artifact: Artifact, name: str) -> str:
        return ""

    def trials(self, requests: Sequence[Request]) -> list[Trial]:
        """A request whose edits do not apply gives no trial."""
        return [
            Trial(artifact, (), None, identified(artifact.row(), relation="finite"))
            for artifact, _ in requests
        ]

    def parts_of(self, artifact: Artifact, name: str) -> list[str]:
        return []

    def probes(self, artifact: Artifact, names: Iterable[str]) -> str:
        return ",".join(dict.fromkeys(self.probe_of(artifact, name) for name in names))


class Editor(TrialMaker):
    """Makes variants with a language's edits."""

    def __init__(
        self,
        planner: Planner,
        subjects: Subjects,
        edits: Callable[[Language], list[Edit]],
        relation: Callable[[Edit], str],
    ) -> None:
        super().__init__(planner, subjects)
        self._list_edits, self._relation = edits, relation
        self._edits: dict[str, dict[str, Edit]] = {}

    def edits(self, artifact: Artifact) -> dict[str, Edit]:
        if artifact.suffix not in self._edits:
            listed = self._list_edits(self.subjects.language(artifact))
            self._edits[artifact.suffix] = {edit.name: edit for edit in listed}
        return self._edits[artifact.suffix]

    def probe_of(self, artifact: Artifact, name: str) -> str:
        return self.edit(artifact, name).probe

    def parts_of(self, artifact: Artifact, name: str) -> list[str]:
        return [f"{name}/{number}" for number in range(len(self.edit(artifact, name).parts))]

    def edit(self, artifact: Artifact, name: str) -> Edit:
        """`name/2/0` is the first part of the third part of the edit `name`."""
        first, *steps = name.split("/")
        edit = whole = self.edits(artifact)[first]
        for step in steps:
            edit = edit.parts[int(step)]._replace(name=name, probe=whole.probe)
        return edit

    def alone(self, artifacts: Iterable[Artifact]) -> list[Request]:
        return [
            (artifact, (name,))
            for artifact in artifacts
            if artifact.editable
            for name in self.edits(artifact)
        ]

    def bundled(self) -> list[Request]:
        """Each bundle on each artifact. The specimens come first, as every edit applies to them."""
        requests: list[Request] = []
        for artifact in self.subjects.specimens() + self.subjects.editable:
            bundles: dict[str, list[str]] = {}
            for edit in self.edits(artifact).values():
                bundles.setdefault(edit.bundle, []).append(edit.name)
            requests += [(artifact, tuple(names)) for bundle, names in bundles.items() if bundle]
        return requests

    def trials(self, requests: Sequence[Request]) -> list[Trial]:
        self._make_variants(requests)
        trials = []
        for artifact, names in requests:
            made = self.planner.memory[_key(artifact, names)]
            if not made:
                continue
            path, size, control_path, applied = made
            edits = [self.edit(artifact, name) for name in applied]
            control = identified(artifact.row(), source=control_path or artifact.source)
            row = identified(
                control,
                source=path,
                size=str(size),
                control=control.id,
                relation=self._relation(edits[0]),
                probes=self.probes(artifact, applied),
                edits=",".join(applied),
                what=self.describe(edits),
            )
            trials.append(Trial(artifact, tuple(applied), control, row))
        return trials

    def describe(self, edits: Sequence[Edit]) -> str:
        return ", and ".join(edit.what for edit in edits)

    def apply(self, language: Language, data: bytes, edits: list[Edit]) -> tuple[bytes, list[Edit]]:
        # A language's own `combine` knows only its own edits.
        return language.combine(data, edits) if edits[1:] else Language.combine(language, data, edits)

    def control_for(self, data: bytes, edits: list[Edit]) -> bytes | None:
        """What to compare the variant with, if not the untouched artifact."""
        return None

    def _make_variants(self, requests: Sequence[Request]) -> None:
        planner, memory = self.planner, self.planner.memory
        wanted: dict[Artifact, list[Request]] = {}
        for request in dict.fromkeys(requests):
            if _key(*request) not in memory:
                wanted.setdefault(request[0], []).append(request)
                self.edits(request[0])  # import the language once, not in each worker
        if not wanted:
            return
        read = lru_cache(maxsize=1)(self.subjects.read)

        def make(request: Request) -> tuple[list[object] | None, list[tuple[str, ...]]]:
            """The variant; or None, with the rows that it waits for."""
            asked = len(planner.wanted)
            variant = self._variant(request[0], read(request[0]), request[1])
            return variant, [tuple(row) for row in islice(planner.wanted.values(), asked, None)]

        # Making the variants gets only a part of the time that is left, since they must be measured too.
        now, ends = time.time(), share_of(planner.run, planner.check).ends
        groups = sorted(wanted.values(), key=lambda group: group[0][0].size > _HUGE_BYTES)
        made = forked_map(make, groups, planner.settings["parallel_jobs"], now + (ends - now) * _MAKING)
        for request, answer in zip(chain(*groups), chain(*made)):
            if answer is None:
                memory["out of time"] = True
                answer = [], []
            variant, rows = answer
            planner.wanted.update((row[0], Row(*row)) for row in rows)
            if variant is not None:
                memory[_key(*request)] = variant
        if any(_key(*request) not in memory for request in requests):
            raise Unmeasured

    def _variant(self, artifact: Artifact, data: bytes, names: tuple[str, ...]) -> list[object] | None:
        edits = [self.edit(artifact, name) for name in names]
        try:
            edited, applied = self.apply(self.subjects.language(artifact), data, edits)
        except Unmeasured:  # one of the user's own edits has yet to run
            return None
        if not applied or edited == data:
            return []
        control = self.control_for(data, applied)
        control_path = self.planner.store(control) if control else ""
        return [self.planner.store(edited), len(edited), control_path, [edit.name for edit in applied]]


def _key(artifact: Artifact, names: tuple[str, ...]) -> str:
    return "\n".join((artifact.suffix, artifact.source, *names))
