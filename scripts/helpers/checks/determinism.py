"""Plan the determinism check: plain repeats, and each artifact again in other circumstances."""

from __future__ import annotations

from itertools import cycle, islice

from helpers.base.probes import PROBES
from helpers.checks.circumstances import SEEDS, Circumstances
from helpers.checks.varied_inputs import varied_inputs
from helpers.inputs.corpus.artifacts import Artifact
from helpers.search.causes import Item, narrow_down, revealing_first, sweep
from helpers.search.planner import Planner, alias, identified
from helpers.search.probe_table import ProbeTable, is_waived
from helpers.search.subjects import Subjects
from helpers.search.trials import Request, Trial, rows_of

# 0.9 ** 44 < 0.01: so many comparisons catch a flake of one call in ten 99 times in a hundred.
REPEATS = 44
_PLAIN_REPEATS = 6  # the fewest: they come first, so that under a budget noise is known for what it is
_VARIED_SEEDS = (6, 2)  # for the first varied input, and for each of the others
_NOISY = "cannot tell: the score also changes between identical calls"


def plan(planner: Planner) -> None:
    subjects = Subjects(planner)
    maker = Circumstances(planner, subjects)
    names: dict[str, list[str]] = {}
    for name, circumstance in maker.by_name.items():
        if not is_waived(planner, PROBES[circumstance.probe]):
            names.setdefault(circumstance.probe, []).append(name)
    stale = names.pop("stale-cache", [])
    trials = _trials(maker, names)
    controls = {trial.control: trial.artifact for trial in trials if trial.control}
    trials += [
        Trial(artifact, (), None, alias(control, relation="untouched", probes="read-only"))
        for control, artifact in controls.items()
    ]
    singles = sweep(maker, revealing_first(trials), "combined-circumstances")
    broken = {trial.row.probes for trial in singles if planner.broken(trial.row)}
    skips = {}
    if "file-name" in broken or is_waived(planner, PROBES["file-name"]):
        skips["stale-cache"] = "cannot tell, as this takes a new file name, which may move the score itself"
    else:
        # A trial with no edits is not shrunk. Shrinking would only read stale scores from the cache.
        made = maker.trials([(subjects.focus()[0], (name,)) for name in stale])
        planner.need(rows_of(made))
        singles += [trial._replace(edits=()) for trial in made]
    # The wait of `time` is not repeated, so noise that shows anywhere may explain its difference.
    if "repeat" in broken | narrow_down(maker, singles, noise_probe="repeat"):
        skips["time"] = _NOISY
    _describe(planner, subjects, skips)


def _trials(maker: Circumstances, names: dict[str, list[str]]) -> list[Trial]:
    """Circumstances are tried together, and alone only once a score moves.

    A score that stayed put in other circumstances was also repeated, so that call counts for `repeat` too.
    """
    planner, subjects = maker.planner, maker.subjects
    has_copies = not (planner.settings["metric_in_place"] or subjects.why_no_edits)
    kinds = {probe: maker.by_name[group[0]] for probe, group in names.items()}
    combined = {
        p: names[p] for p, kind in kinds.items() if kind.swept and (has_copies or not kind.needs_copy)
    }
    # The largest artifacts cost the most to repeat, so they only get the combined circumstances.
    smaller = subjects.specimens() + subjects.sample[: max(1, len(subjects.sample) * 3 // 4)]
    repeats = [] if is_waived(planner, PROBES["repeat"]) else _repeats(subjects, _evenly(smaller, REPEATS))
    together = list({trial.row.id: trial for trial in maker.trials(_together(subjects, combined))}.values())
    apart = maker.trials(_alone(subjects, {p: names[p] for p in names if p not in combined}, smaller))
    apart = _on_varied_inputs(maker, names.get("hash-seed", [])) + apart
    few = _evenly(repeats, max(_PLAIN_REPEATS, REPEATS - len(together))) if repeats else []
    planner.need(rows_of(revealing_first(few + apart + together)))
    if any(planner.outcome(trial.row).outcome in ("broken", "moot") for trial in few + together):
        return repeats + apart + maker.trials(_alone(subjects, combined, smaller)) + together
    also = [trial._replace(row=alias(trial.row, probes="repeat")) for trial in together if repeats]
    return few + apart + together + also


def _on_varied_inputs(maker: Circumstances, seeds: list[str]) -> list[Trial]:
    """Another hash seed is also another call, and measuring again tells which of the two moved a score."""
    return [
        trial._replace(row=identified(trial.row, what=f"{trial.row.what}, on {what}"))
        for place, (what, artifact) in enumerate(varied_inputs(maker.subjects) if seeds else [])
        for trial in maker.trials([(artifact, (seed,)) for seed in seeds[: _VARIED_SEEDS[place > 0]]])
    ]


def _evenly(items: list[Item], count: int) -> list[Item]:
    if len(items) < count:
        return list(islice(cycle(items), count))
    return [items[len(items) * turn // count] for turn in range(count)]


def _alone(subjects: Subjects, names: dict[str, list[str]], smaller: list[Artifact]) -> list[Request]:
    focus = subjects.focus()
    requests: list[Request] = []
    for probe, circumstances in names.items():
        if probe == "hash-seed":
            requests += [
                (artifact, (name,)) for artifact, name in zip(_evenly(smaller, SEEDS), circumstances)
            ]
        else:
            # A specimen has non-ASCII text. Order of creation shows only in folders with several files.
            some = focus[:1] if probe == "call-order" else focus + smaller[-4:] * (probe == "creation-order")
            requests += [(artifact, (name,)) for artifact in dict.fromkeys(some) for name in circumstances]
    return requests


def _together(subjects: Subjects, names: dict[str, list[str]]) -> list[Request]:
    """Give each artifact one circumstance of each kind, and the focus artifacts all of them in turn."""
    focus = subjects.focus()
    most = max((len(group) for probe, group in names.items() if probe != "hash-seed"), default=1)
    turns = max(most, -((len(subjects.sample) - SEEDS) // len(focus)))
    return [
        (artifact, tuple(group[turn % len(group)] for group in names.values()))
        for turn, artifact in enumerate([one for one in focus for _ in range(turns)] + subjects.sample)
    ]


def _repeats(subjects: Subjects, artifacts: list[Artifact]) -> list[Trial]:
    trials = []
    for turn, artifact in enumerate(artifacts):
        control = identified(artifact.row(), mode="fresh", target=subjects.corpus_row_target(artifact))
        what = "calling it again, with nothing changed"
        row = identified(
            control, relation="eq", control=control.id, probes="repeat", what=what, role=f"turn {turn}"
        )
        trials.append(Trial(artifact, (), control, row))
    return trials


def _describe(planner: Planner, subjects: Subjects, skips: dict[str, str]) -> None:
    table = ProbeTable(
        planner,
        "never moved the score",
        on_noise="SKIP",
        untried=subjects.why_no_edits or "needs two artifacts",
    )
    table.add_all(
        probe for probe in PROBES.values() if probe.check == "determinism" and probe.name != "creation-order"
    )
    table.add("repeat", advice="; look for a clock, random numbers, or state kept between calls")
    table.add("read-only", held="the metric left its input as it was")
    table.add("file-name", untried=subjects.why_no_edits or "a file with no suffix cannot be renamed safely")
    table.add("combined-circumstances", optional=True)
    if subjects.are_folders:
        nowhere = "no scratch disk here lists files in the order of their creation; set TMPDIR to a tmpfs"
        table.add("creation-order", untried=subjects.why_no_edits or nowhere)
    table.add("stale-cache", advice="; a cache must be keyed by content")
    table.add("working-directory", untried_advice="; give the command's files by absolute path")
    if subjects.starts_inside:
        table.add(
            "working-directory", skip="the command starts inside the project, so it starts in each copy"
        )
    for probe, reason in skips.items():
        table.add(probe, skip=reason)
    table.write()
