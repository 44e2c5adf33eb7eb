"""From a broken relation to its cause: isolate the probe, rule out noise, and save a counterexample."""

from __future__ import annotations

from itertools import zip_longest
from typing import Iterable, Sequence, TypeVar

from helpers.base.budget import has_unmade_variants
from helpers.base.plan import Row
from helpers.base.probes import PROBES
from helpers.search.examples import save_trial
from helpers.search.planner import Planner, alias, identified
from helpers.search.probe_table import known_noisy
from helpers.search.trial_shrinking import shrunk
from helpers.search.trials import Request, Trial, TrialMaker, gain, rows_of

_ISOLATED = 6  # artifacts on which a broken combination is taken apart
_FIRST_STAGE = 12  # artifacts
_SUSPECTS = 2  # for each probe, in case the first was a flake
# How often each side is measured again. Noise keeps 12 pairs apart less than once in a million times.
_REPEATS, _REPEATS_IN_NOISE = 3, 12
_SMALL_BYTES = 8000
_OFTEN = ("repeat", "suppression", "comments", "hiding", "padding", "broken-syntax", "empty", "hash-seed")
_SELDOM = ("time-zone", "locale", "mtime", "working-directory", "call-order", "time")
_EARLY_TURNS = 3
Item = TypeVar("Item")


def interleaved(groups: Iterable[Sequence[Item]]) -> list[Item]:
    return [item for turn in zip_longest(*groups) for item in turn if item is not None]


def by_probe(trials: Iterable[Trial]) -> dict[str, list[Trial]]:
    groups: dict[str, list[Trial]] = {}
    for trial in trials:
        groups.setdefault(trial.row.probes, []).append(trial)
    return groups


def revealing_first(trials: Sequence[Trial]) -> list[Trial]:
    """Put each probe's first trial before any probe's second, so that a time budget leaves none out.

    The probes that most often find something lead. Those that seldom do wait for a few turns of the rest.
    """
    groups = by_probe(trial for trial in trials if "," not in trial.row.probes)
    leading = [groups.pop(probe) for probe in _OFTEN if probe in groups]
    late = [groups.pop(probe) for probe in _SELDOM if probe in groups]
    early = [*leading, [trial for trial in trials if "," in trial.row.probes], *groups.values()]
    rest = [*late, *(group[_EARLY_TURNS:] for group in early)]
    return interleaved(group[:_EARLY_TURNS] for group in early) + interleaved(rest)


def staged_sweep(maker: TrialMaker, requests: Sequence[Request], combined: str) -> list[Trial]:
    """Sweep the smaller artifacts first, and then the larger.

    If every combination broke on the smaller ones, the larger get only the edits that were not at fault.
    """
    owners = list(dict.fromkeys(artifact for artifact, names in requests if names[1:]))
    later = set(owners[_FIRST_STAGE:])
    waiting = [(artifact, names) for artifact, names in requests if names[1:] and artifact in later]
    first = maker.trials(
        [(artifact, names) for artifact, names in requests if not names[1:] or artifact not in later]
    )
    singles = sweep(maker, revealing_first(first), combined)
    broke = [maker.planner.broken(trial.row) for trial in first if "," in trial.row.probes]
    if broke and all(broke):
        causes = {trial.row.probes for trial in singles if _explains(maker.planner, trial)}
        waiting = [(a, tuple(n for n in names if maker.probe_of(a, n) not in causes)) for a, names in waiting]
    return singles + sweep(maker, maker.trials([request for request in waiting if request[1]]), combined)


def sweep(maker: TrialMaker, trials: Sequence[Trial], combined: str) -> list[Trial]:
    """Measure the trials, take broken combinations apart, and return every trial of a single probe.

    A cause would hide the other edits that it was combined with, so those are tried again without it.
    What no single probe explains goes to the probe `combined`.
    """
    planner = maker.planner
    planner.need(rows_of(trials))
    singles = [trial for trial in trials if "," not in trial.row.probes]
    suspects = _broken_combinations(planner, trials)
    while suspects:
        chosen, rest = suspects[:_ISOLATED], suspects[_ISOLATED:]
        parts = [maker.trials(_parts(maker, trial)) for trial in chosen]
        planner.need(rows_of(part for group in parts for part in group))
        singles += [part for group in parts for part in group]
        causes = {trial.row.probes for trial in singles if _explains(planner, trial)}
        # Where time ran out before each part was tried, a known cause is the likelier one.
        is_cut = has_unmade_variants(planner.memory) or any(
            planner.outcome(trial.row).outcome == "unreached" for trial in singles
        )
        unexplained = [
            trial._replace(row=alias(trial.row, probes=combined))
            for trial, group in zip(chosen, parts)
            if not any(_explains(planner, part) for part in group)
            and not (is_cut and causes.intersection(trial.row.probes.split(",")))
        ]
        if unexplained:
            rest = [trial for trial in rest if causes.intersection(trial.row.probes.split(","))]
        reduced = [(trial.artifact, _without(maker, trial, causes)) for trial in rest]
        again = maker.trials([(artifact, names) for artifact, names in reduced if names])
        planner.need(rows_of(unexplained + again))
        singles += unexplained + [trial for trial in again if "," not in trial.row.probes]
        suspects = _broken_combinations(planner, again)
    return singles


def _broken_combinations(planner: Planner, trials: Iterable[Trial]) -> list[Trial]:
    broken = [trial for trial in trials if "," in trial.row.probes and planner.broken(trial.row)]
    return sorted(broken, key=lambda trial: trial.artifact.size)


def _explains(planner: Planner, trial: Trial) -> bool:
    """An edit that the metric is allowed to refuse explains a combination that it refused."""
    refused = planner.result(trial.row).status in ("crash", "garbage") and trial.row.relation.endswith("?")
    return refused or planner.broken(trial.row)


def _parts(maker: TrialMaker, trial: Trial) -> list[Request]:
    parts: dict[str, list[str]] = {}
    for name in trial.edits:
        parts.setdefault(maker.probe_of(trial.artifact, name), []).append(name)
    return [(trial.artifact, tuple(names)) for names in parts.values()]


def _without(maker: TrialMaker, trial: Trial, probes: set[str]) -> tuple[str, ...]:
    return tuple(name for name in trial.edits if maker.probe_of(trial.artifact, name) not in probes)


def _rank_as_example(planner: Planner, trial: Trial) -> tuple[object, ...]:
    """A small file of the user's makes the best example, and a hang the worst. Cheats go by their gain."""
    artifact = trial.artifact
    own = not artifact.built_in and (
        artifact.size <= _SMALL_BYTES or planner.settings["corpus_unit"] == "project"
    )
    hangs = planner.result(trial.row).status == "timeout"
    return (
        hangs,
        not own,
        artifact.size,
        -gain(planner, trial) * (planner.check == "gaming"),
        int(trial.row.size),
    )


def repeats_of(trial: Trial, count: int, probe: str = "") -> list[Trial]:
    """Measure control and variant again in turn, so that drift affects both. `probe` gets any difference."""

    def again(row: Row, turn: int) -> Trial:
        first = row._replace(id=row.repeats) if row.mode == "alias" else row
        mode = row.mode if row.mode in ("fresh", "alone") else "fresh" if probe else "again"
        fields = {
            "mode": mode,
            "role": "repeat",
            "repeats": row.id,
            "what": f"call {turn + 2}, with nothing changed",
        }
        tests = {"relation": "eq" if probe else "", "control": first.id if probe else "", "probes": probe}
        return Trial(trial.artifact, (), row, identified(row, **fields, **tests))

    assert trial.control
    return [again(row, turn) for turn in range(count) for row in (trial.control, trial.row)]


def narrow_down(
    maker: TrialMaker, trials: Iterable[Trial], noise_probe: str = "", keep_whole: str = ""
) -> set[str]:
    """Give every probe that truly failed a counterexample, and return those probes.

    Differences between repeats count for `noise_probe`. Trials of `keep_whole` keep all their edits.
    """
    planner = maker.planner
    broken = sorted(
        (trial for trial in trials if planner.broken(trial.row)), key=lambda t: _rank_as_example(planner, t)
    )
    groups = by_probe({trial.row.id: trial for trial in broken}.values())
    repeats: list[Trial] = []

    def needs_proof(trial: Trial) -> bool:
        probe = PROBES.get(trial.row.probes)
        compared = trial.row.relation[:2] in ("eq", "ge", "le")
        return compared and planner.result(trial.row).status != "timeout" and (not probe or probe.confirm)

    def is_confirmed(trial: Trial, count: int) -> bool:
        if needs_proof(trial):
            made = repeats_of(trial, count, noise_probe)
            planner.need(repeat.row for repeat in made)
            repeats.extend(made)
        return planner.outcome(trial.row).noise != "noise"

    def first_confirmed(suspects: list[Trial], count: int) -> Trial | None:
        return next((trial for trial in suspects[:_SUSPECTS] if is_confirmed(trial, count)), None)

    planner.each(lambda suspects: first_confirmed(suspects, _REPEATS), groups.values())
    noisy = known_noisy(planner) or any(
        planner.outcome(trial.row).noise in ("noise", "apart") for trial in broken
    )
    count = _REPEATS_IN_NOISE if noisy or noise_probe in groups else _REPEATS
    confirmed = planner.each(lambda suspects: first_confirmed(suspects, count), groups.values())
    if noise_probe not in groups:
        confirmed.append(next((repeat for repeat in repeats if planner.broken(repeat.row)), None))

    def save_example(trial: Trial) -> None:
        steady = planner.outcome(trial.row).noise == "steady" and not noisy
        unedited = trial.row.relation == "finite" and not trial.control
        small = None
        if planner.result(trial.row).status != "timeout" and (unedited or (steady and trial.edits)):
            small = shrunk(maker, trial, trial.row.probes == keep_whole)
        example = small or trial._replace(row=alias(trial.row, role="example"))
        planner.need([example.row])
        save_trial(maker.subjects, planner, example, is_shrunk=small is not None)

    planner.each(save_example, filter(None, confirmed))
    return {trial.row.probes for trial in confirmed if trial}
