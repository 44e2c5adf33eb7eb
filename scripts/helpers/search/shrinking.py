"""Shrink a failing trial to a few lines that fail in the same way."""

from __future__ import annotations

import re
from collections import Counter
from functools import partial
from itertools import islice

from helpers.inputs.corpus.artifacts import Artifact
from helpers.search.planner import Planner, digest, identified
from helpers.search.trials import Request, Trial, TrialMaker, gain, rows_of

# The budget is in calls, so that the result does not depend on the machine: at most two a candidate.
_ROUNDS = 10
_CANDIDATES = 4
_LOOKED_AT = 40  # in a round, to find candidates that the changes still apply to


def shrunk(maker: TrialMaker, failing: Trial, keep_changes: bool) -> Trial | None:
    """The smallest trial found, measured once more in fresh processes; None if that did not fail again."""
    planner = maker.planner
    signature = _signature(planner, failing)
    # An exploit that shrinks to a trifle is another exploit: any comment dilutes a percentage a little.
    least_gain = gain(planner, failing) / 2 if planner.check == "gaming" else 0

    def still_failing(requests: list[Request]) -> list[Trial]:
        # These rows name no probe: what shrinking tries must not inflate a finding's counts.
        trials = maker.trials(requests)
        trials = [trial._replace(row=identified(trial.row, probes="", role="shrink")) for trial in trials]
        planner.need(rows_of(trials))
        same = [
            trial for trial in trials if planner.broken(trial.row) and _signature(planner, trial) == signature
        ]
        return [trial for trial in same if gain(planner, trial) >= least_gain]

    def smallest(trials: list[Trial], otherwise: Trial) -> Trial:
        return min(trials, key=lambda trial: (trial.artifact.size, int(trial.row.size)), default=otherwise)

    best = failing
    if best.changes[1:] and not keep_changes:
        best = smallest(still_failing([(best.artifact, (change,)) for change in best.changes]), best)
    if len(best.changes) == 1:
        parts = still_failing(
            [(best.artifact, (part,)) for part in maker.parts_of(best.artifact, *best.changes)]
        )
        best = max(parts, key=lambda trial: gain(planner, trial), default=best)
    tried: list[str] = []
    for turn in range(_ROUNDS):
        found = planner.remember(f"shrink {failing.row.id} {turn}", partial(_candidates, maker, best, tried))
        if not found:
            break
        smaller = still_failing(
            [(_reduced(best.artifact, path, size), best.changes) for path, size, _ in found]
        )
        kept = {trial.artifact.source for trial in smaller}
        tried += [mark for path, _, marks in found if path not in kept for mark in marks]
        best = smallest(smaller, best)
    return _measured_afresh(planner, best, failing, signature)


def _reduced(artifact: Artifact, path: str, size: int) -> Artifact:
    return artifact._replace(reduced=path, size=size)


def _signature(planner: Planner, trial: Trial) -> tuple[str, str]:
    """How it failed, without the line numbers, names and quoted text that change as the input shrinks."""
    return planner.outcome(trial.row).reason, re.sub(r"'.*'|\".*\"|\d+", "", planner.result(trial.row).detail)


def _candidates(maker: TrialMaker, best: Trial, tried: list[str]) -> list[list[object]]:
    """The next few reductions: path, size, and marks by which the same cut is known when it comes again."""
    language, data = maker.subjects.language(best.artifact), maker.subjects.read(best.artifact)
    lines = Counter(language.show(data).splitlines())
    seen = set(tried)
    found: list[list[object]] = []
    looked_at = 0
    for smaller in islice(language.reductions(data), _LOOKED_AT + len(seen)):
        cut = lines - Counter(language.show(smaller).splitlines())
        marks = [digest(smaller), digest(ascii(sorted(cut.items())).encode())][: 2 if cut else 1]
        if seen.intersection(marks) or smaller == data:
            continue
        seen.update(marks)
        path = maker.planner.store(smaller)
        trials = maker.trials([(_reduced(best.artifact, path, len(smaller)), best.changes)])
        if trials and trials[0].changes == best.changes:
            found.append([path, len(smaller), marks])
        looked_at += 1
        if len(found) == _CANDIDATES or looked_at == _LOOKED_AT:
            break
    return found


def _measured_afresh(
    planner: Planner, best: Trial, failing: Trial, signature: tuple[str, str]
) -> Trial | None:
    mode = "alone" if best.row.mode == "alone" else "fresh"
    control = identified(best.control, mode=mode, role="example") if best.control else None
    fields = {"probes": failing.row.probes, "role": "example", "control": control.id if control else ""}
    what = best.row.what if best.changes else failing.row.what
    final = best._replace(
        control=control, row=identified(best.row, mode=mode, repeats="", what=what, **fields)
    )
    planner.need(rows_of([final]))
    return final if planner.broken(final.row) and _signature(planner, final) == signature else None
