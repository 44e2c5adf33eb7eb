"""Shrink a failing trial to a small edit of a few lines that fails in the same way."""

from __future__ import annotations

import os
import re
from collections import Counter
from functools import partial
from itertools import count, islice
from typing import Any, Iterator, Sequence

from helpers.base.textfiles import read_bytes
from helpers.inputs.corpus.artifacts import Artifact
from helpers.search.planner import Planner, digest, identified
from helpers.search.shrinking import descent
from helpers.search.trials import Request, Trial, TrialMaker, gain, rows_of

_ROUNDS = 10
_CANDIDATES = 4
_LOOKED_AT = 40  # in a round, to find candidates that the edits still apply to


def shrunk(maker: TrialMaker, failing: Trial, keep_edits: bool) -> Trial | None:
    """The smallest trial found, measured once more in fresh processes; None if that did not fail again."""
    shrinker = Shrinker(maker, failing)
    best = failing if keep_edits else shrinker.one_edit(failing)
    best = shrinker.fewer_lines(shrinker.smaller_edits(shrinker.fewer_files(best)))
    return _measured_afresh(maker.planner, best, failing, shrinker.signature)


class Shrinker:
    """Each pass takes a failing trial, and gives one that is no larger."""

    def __init__(self, maker: TrialMaker, failing: Trial) -> None:
        self._maker, self._planner, self._failing = maker, maker.planner, failing
        self.signature = _signature(maker.planner, failing)

    def _still_failing(self, requests: Sequence[Request], least_gain: float = 0) -> list[Trial]:
        # These rows name no probe: what shrinking tries must not inflate a finding's counts.
        planner, trials = self._planner, self._maker.trials(requests)
        trials = [trial._replace(row=identified(trial.row, probes="", role="shrink")) for trial in trials]
        planner.need(rows_of(trials))
        same = [
            one for one in trials if planner.broken(one.row) and _signature(planner, one) == self.signature
        ]
        return [trial for trial in same if gain(planner, trial) >= least_gain]

    def _half_the_gain(self, trial: Trial) -> float:
        """The least gain that a smaller cheat must keep. A trifling gain may have another cause."""
        return gain(self._planner, trial) / 2 if self._planner.check == "gaming" else 0

    def one_edit(self, best: Trial) -> Trial:
        alone = [(best.artifact, (name,)) for name in best.edits if best.edits[1:]]
        return min(self._still_failing(alone, self._half_the_gain(best)), key=_added, default=best)

    def fewer_files(self, best: Trial) -> Trial:
        """Of a patch to many files of a folder, keep a quarter, or else a half."""
        from_scope = best.edits and best.control and best.row.edits and best.row.probes != "relocation"

        def smaller(trial: Trial) -> Trial | None:
            return min(self._narrower(trial, 4) or self._narrower(trial, 2), key=_added, default=None)

        return descent(best, smaller, _ROUNDS if from_scope and self._maker.subjects.are_folders else 0)[-1]

    def _narrower(self, best: Trial, pieces: int) -> list[Trial]:
        from helpers.search.folders import FolderLanguage

        subjects = self._maker.subjects
        language = subjects.language(best.artifact)
        assert isinstance(language, FolderLanguage)
        scopes = language.narrowings(subjects.read(best.artifact), read_bytes(best.row.source), pieces)
        artifacts = [
            _reduced(best.artifact, self._planner.store(data), best.artifact.size) for data in scopes
        ]
        found = self._still_failing([(artifact, best.edits) for artifact in artifacts])
        return [trial for trial in found if int(trial.row.size) < int(best.row.size)]

    def smaller_edits(self, best: Trial) -> Trial:
        """Put one of its parts in each edit's place, then one of that part's, and so on."""
        for at in range(len(best.edits)):
            best = descent(best, partial(self._with_a_part, at), _ROUNDS)[-1]
        return best

    def _with_a_part(self, at: int, best: Trial) -> Trial | None:
        names, artifact = best.edits, best.artifact
        parts = [(*names[:at], one, *names[at + 1 :]) for one in self._maker.parts_of(artifact, names[at])]
        # The parts of a suppression are for different tools. Others only do less of the same.
        is_choice = self._maker.probe_of(artifact, names[at]) == "suppression"
        found = self._still_failing([(artifact, one) for one in parts], self._half_the_gain(best) * is_choice)
        return min((trial for trial in found if trial.edits in parts), key=_added, default=None)

    def fewer_lines(self, start: Trial) -> Trial:
        least_gain, turns = self._half_the_gain(start), count()
        tried: list[str] = []

        def smaller(best: Trial) -> Trial | None:
            key = f"shrink {self._failing.row.id} {best.row.id} {next(turns)}"
            found = self._planner.remember(key, partial(_candidates, self._maker, best, tried))
            requests = [(_reduced(best.artifact, path, size), best.edits) for path, size, _ in found]
            failing = self._still_failing(requests, least_gain)
            kept = {trial.artifact.source for trial in failing}
            tried.extend(mark for path, _, marks in found if path not in kept for mark in marks)
            least = min(failing, key=lambda trial: (trial.artifact.size, int(trial.row.size)), default=best)
            return least if found else None

        return descent(start, smaller, _ROUNDS)[-1]


def _added(trial: Trial) -> int:
    """How many bytes its edit adds or takes away. A folder's patch counts with the whole of each file."""
    if not trial.row.edits:
        return 0
    return abs(int(trial.row.size) - os.path.getsize(trial.artifact.source))


def _reduced(artifact: Artifact, path: str, size: int) -> Artifact:
    return artifact._replace(reduced=path, size=size)


def _signature(planner: Planner, trial: Trial) -> tuple[str, str]:
    """How it failed, without the line numbers, names and quoted text that change as the input shrinks."""
    return planner.outcome(trial.row).reason, re.sub(r"'.*'|\".*\"|\d+", "", planner.result(trial.row).detail)


def _candidates(maker: TrialMaker, best: Trial, tried: list[str]) -> list[list[Any]]:
    """The next few reductions: path, size, and marks by which the same cut is known when it comes again."""
    language, data = maker.subjects.language(best.artifact), maker.subjects.read(best.artifact)
    seen = set(tried)

    def untried() -> Iterator[list[Any]]:
        lines = None
        for smaller in islice(language.reductions(data), _LOOKED_AT + len(seen)):
            lines = lines or Counter(language.show(data).splitlines())
            cut = lines - Counter(language.show(smaller).splitlines())
            marks = [digest(smaller), digest(ascii(sorted(cut.items())).encode())][: 2 if cut else 1]
            if not seen.intersection(marks) and smaller != data:
                seen.update(marks)
                yield [maker.planner.store(smaller), len(smaller), marks]

    found: list[list[Any]] = []
    offered = islice(untried(), _LOOKED_AT)
    while some := list(islice(offered, _CANDIDATES - len(found))):
        trials = maker.trials([(_reduced(best.artifact, path, size), best.edits) for path, size, _ in some])
        whole = {trial.artifact.source for trial in trials if trial.edits == best.edits}
        found += [candidate for candidate in some if candidate[0] in whole]
    return found


def _measured_afresh(
    planner: Planner, best: Trial, failing: Trial, signature: tuple[str, str]
) -> Trial | None:
    mode = "alone" if best.row.mode == "alone" else "fresh"
    control = identified(best.control, mode=mode, role="example") if best.control else None
    fields = {"probes": failing.row.probes, "role": "example", "control": control.id if control else ""}
    what = best.row.what if best.edits else failing.row.what
    final = best._replace(
        control=control, row=identified(best.row, mode=mode, repeats="", what=what, **fields)
    )
    planner.need(rows_of([final]))
    return final if planner.broken(final.row) and _signature(planner, final) == signature else None
