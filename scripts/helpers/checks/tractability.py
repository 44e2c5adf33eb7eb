"""Plan the tractability check: time ever larger inputs of each shape, and estimate how the time grows."""

from __future__ import annotations

import os
from functools import partial

from helpers.base import tables
from helpers.base.plan import Row
from helpers.base.probes import PROBES
from helpers.checks.ramp import Ramp, in_bytes
from helpers.languages.interface import InputShape, Language
from helpers.search.planner import Planner, identified
from helpers.search.probe_table import ProbeTable, is_waived
from helpers.search.subjects import Subjects
from helpers.trees.patches import decode

_REALISTIC_LINES = 5000
# What real code reaches, whatever the corpus holds.
_REAL_BYTES, _REAL_LEVELS, _REAL_FILES = 200_000, 24, 1000
_COLUMNS = ("probe", "tested", "value", "subject", "evidence", "cut", "real", "tenfold", "reach")


def plan(planner: Planner) -> None:
    subjects = Subjects(planner)
    language = next((found for found in subjects.languages() if found.shapes()), subjects.languages()[0])
    shapes = language.shapes()
    skip = subjects.why_no_edits
    if not shapes:
        skip = (
            "no built-in inputs of growing size for this kind of file; time your largest with run-metric.sh"
        )
    estimates: list[dict[str, object]] = []
    ramps: list[Ramp] = []
    if not skip:
        ramps = [
            Ramp(planner, subjects, language, shape) for shape in shapes if not _is_waived(planner, shape)
        ]
        growth = (partial(_growth, subjects, ramp) for ramp in ramps)
        steps = [partial(_budget, planner, subjects, language), *growth]
        estimates = planner.each(lambda step: step(), steps[is_waived(planner, PROBES["budget"]) :])
    tables.write_records(planner.run.path(planner.check, "estimates.tsv"), "estimates", _COLUMNS, estimates)
    timings = (timing for ramp in ramps for timing in ramp.timings())
    tables.write(
        planner.run.path(planner.check, "timings.tsv"), "timings", ("probe", "size", "seconds"), timings
    )
    table = ProbeTable(planner, "", skip=skip)
    table.add_all(["budget", *(shape.probe for shape in shapes)])
    table.write()


def _growth(subjects: Subjects, ramp: Ramp) -> dict[str, object]:
    """The ramp's estimate, with the seconds for a large real file and for ten times the user's largest."""
    estimate = ramp.estimate()
    if not estimate.get("value"):
        return estimate
    largest, files = subjects.planner.remember("largest", partial(_largest, subjects))
    real, tenfold, unit = {
        "deep-nesting": (_REAL_LEVELS, _REAL_LEVELS, "levels"),
        "many-files": (_REAL_FILES, 10 * files, "files"),
    }.get(str(estimate["probe"]), (_REAL_BYTES, 10 * largest, "bytes"))
    most = max(real, tenfold)
    reach = in_bytes(most) if unit == "bytes" else f"{most:,} {unit}"
    return {**estimate, "real": ramp.work_at(real, unit), "tenfold": ramp.work_at(most, unit), "reach": reach}


def _largest(subjects: Subjects) -> list[int]:
    """The bytes of the largest source file, and the most source files in one artifact."""
    groups = [
        [
            size
            for name, size in decode(subjects.read(artifact)).sizes().items()
            if name.endswith(artifact.suffix)
        ]
        if subjects.are_folders
        else [artifact.size]
        for artifact in subjects.sample
    ]
    return [max(max(sizes, default=0) for sizes in groups), max(map(len, groups))]


def _is_waived(planner: Planner, shape: InputShape) -> bool:
    return is_waived(planner, PROBES[shape.probe])


def _load() -> float:
    """How many processes share each core, from 1 to 4."""
    try:
        return min(4.0, max(1.0, os.getloadavg()[0] / (os.cpu_count() or 1)))
    except OSError:
        return 1.0


def _budget(planner: Planner, subjects: Subjects, language: Language) -> dict[str, object]:
    """The slower of a realistic large input and the corpus's largest artifact."""
    artifacts = subjects.sample[-1:]
    data = language.realistic(_REALISTIC_LINES)
    if data:
        artifacts.append(subjects.built_in(language, f"{_REALISTIC_LINES:,} realistic lines", data))
    load: float = planner.remember("load", _load)
    limit = str(planner.settings["tractability_budget"] * 1.05 * load + 0.1)
    rows = [
        identified(artifact.row(), mode="alone", limit=limit, target=subjects.corpus_row_target(artifact))
        for artifact in artifacts
    ]
    planner.need(rows)

    def seconds(row: Row) -> float:
        """Wall time, less what a metric that computes lost in the queue for a busy machine's cores."""
        cpu, wall = float(planner.result(row).cpu), float(planner.result(row).wall)
        return wall if cpu < wall / 10 else min(wall, max(cpu, wall / load))

    timed = [row for row in rows if planner.result(row).status in ("ok", "timeout")]
    cut = any(planner.result(row).status == "unreached" for row in rows)
    if not timed:
        result = planner.result(rows[-1])
        reason = (
            result.detail
            if result.status == "unreached"
            else f"on {rows[-1].subject}, the metric {result.detail}"
        )
        return {"probe": "budget", "evidence": reason, "cut": cut}
    slowest = max(timed, key=seconds)
    took = "was stopped after" if planner.result(slowest).status == "timeout" else "took"
    evidence = (
        f"the call on {slowest.subject}, {in_bytes(int(slowest.size))}, {took} {seconds(slowest):.3g} s"
    )
    return dict(zip(_COLUMNS, ("budget", len(timed), seconds(slowest), slowest.subject, evidence, cut)))
