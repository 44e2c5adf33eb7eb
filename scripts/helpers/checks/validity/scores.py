"""Join the labels with what was measured, and account for every row that has no score."""

from __future__ import annotations

import os
from typing import NamedTuple, Sequence

from helpers.base import tables
from helpers.base.errors import HarnessError, clipped
from helpers.base.numbers import as_json
from helpers.base.run import Run

COLUMNS = ("subject", "metric", "baseline", "outcome", "accepted")


class Scored(NamedTuple):
    """A row of scores.tsv, with raw values."""

    subject: str
    metric: float | None
    baseline: float | None
    outcome: float | None
    accepted: float | None


class Gap(NamedTuple):
    """Why a score is missing."""

    kind: str  # failed, baseline_failed, unparsed or unreached
    detail: str


def gather(run: Run) -> tuple[list[Scored], dict[tuple[str, str], Gap]]:
    """The rows, which are also saved as scores.tsv, and the gaps by subject and column."""
    scores: dict[str, float | None] = {}
    faults: dict[str, Gap] = {}
    for call in tables.read(run.path("validity", "measured.tsv")):
        if call["status"] == "ok":
            scores[call["id"]] = as_json(call["score"])
        else:
            kind = "failed" if call["id"].startswith("m") else "baseline_failed"
            faults[call["id"]] = Gap("unreached" if call["status"] == "unreached" else kind, call["detail"])
    rows, gaps = [], {}
    for index, label in enumerate(tables.read(run.path("validity", "labels.tsv"))):
        calls = {"metric": f"m{index}", "baseline": f"b{index}"}
        for column, call_id in calls.items():
            if call_id not in scores:
                gap = faults[call_id]
                excused = gap.kind != "unreached" and not _parses(label["path"])
                gaps[label["subject"], column] = gap._replace(kind="unparsed") if excused else gap
        metric, baseline = map(scores.get, calls.values())
        outcome, accepted = as_json(label["outcome"]), as_json(label["accepted"])
        rows.append(Scored(label["subject"], metric, baseline, outcome, accepted))
    tables.write(run.path("validity", "scores.tsv"), "scores", COLUMNS, rows)
    _account(run, rows, gaps)
    return rows, gaps


def read_scores(run: Run) -> list[Scored]:
    return [
        Scored(row["subject"], *(as_json(row[column]) for column in COLUMNS[1:]))
        for row in tables.read(run.path("validity", "scores.tsv"))
    ]


def oriented(run: Run, rows: Sequence[Scored], column: str) -> list[float]:
    """A column that has no gaps, turned so that higher is worse, as it is for outcomes and for size."""
    direction = run.settings["metric_direction"]
    if column == "accepted":
        direction = run.settings["accepted_direction"] or direction
    sign = -1 if column in ("metric", "accepted") and direction == "maximize" else 1
    return [sign * getattr(row, column) for row in rows]


def listed(subjects: Sequence[str], limit: int) -> str:
    names = ", ".join(clipped(subject, 60) for subject in subjects[:limit])
    return names + (f" and {len(subjects) - limit} more" if len(subjects) > limit else "")


def _parses(path: str) -> bool:
    """Whether a file parses. Only a file with no score is asked about, as any file with one is used."""
    from helpers.base.textfiles import read_bytes
    from helpers.languages import for_suffix, suffix_of

    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return True
    return for_suffix(suffix_of(path)).accepts(read_bytes(path))


def _account(run: Run, rows: list[Scored], gaps: dict[tuple[str, str], Gap]) -> None:
    for column, kind in (("metric", "failed"), ("baseline", "baseline_failed")):
        own = {
            subject: gap for (subject, of), gap in gaps.items() if of == column and gap.kind != "unreached"
        }
        failed = [subject for subject, gap in own.items() if gap.kind == kind]
        # A few failures and then the end of the time budget do not show that the command is broken.
        tried_enough = len(own) >= min(3, len(rows))
        if own and tried_enough and all(getattr(row, column) is None for row in rows):
            subject = (failed or list(own))[0]
            raise HarnessError(
                f"{run.named(column + '_cmd')} gave no number for any artifact of the validity check. "
                f"On {subject} it {own[subject].detail}; try that command with run-metric.sh"
            )
        if failed:
            how = f"on {clipped(failed[0], 60)} it {clipped(own[failed[0]].detail, 100)}"
            run.note(f"validity: the {column} failed on {len(failed)} of {len(rows)} rows; {how}")
