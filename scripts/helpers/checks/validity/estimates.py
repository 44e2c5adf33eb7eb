"""Write estimates.tsv: each probe's estimate, or why it has none, and the rows that had no score."""

from __future__ import annotations

from typing import Any, Callable, Dict, List

from helpers.base import tables
from helpers.base.errors import clipped
from helpers.base.probes import PROBES
from helpers.base.run import Run
from helpers.checks.validity.scores import Gap, Scored, gather, listed, oriented
from helpers.stats import correlation, roc
from helpers.stats.intervals import Estimate, rows_to_settle
from helpers.stats.ranks import is_constant

Record = Dict[str, Any]
Columns = Dict[str, List[float]]

_GAPS = ("failed", "baseline_failed", "unparsed", "unreached")
_COLUMNS = (
    *("probe", "rule", "waived", "obstacle", "column", "other_headers"),
    *("tested", "value", "low", "high", "p", "widened", "needed", "against"),
    *("positives", "metric_auc", "baseline_auc", "baseline_high", "blank", "subject"),
    *(kind + suffix for kind in _GAPS for suffix in ("", "_which")),
)


def write_estimates(run: Run) -> None:
    rows, gaps = gather(run)
    has_outcomes = len({row.outcome for row in rows} - {None}) > 1
    has_accepted = any(row.accepted is not None for row in rows)
    criterion = "accepted" if has_accepted and not has_outcomes else "outcome"
    records = [
        _record(run, rows, gaps, *probe)
        for probe in (
            ("convergent", "accepted", ("metric",), _convergent),
            ("discriminant", "", ("metric", "baseline"), _discriminant),
            ("predictive", "outcome", ("metric",), _predictive),
            ("beats-baseline", "outcome", ("metric", "baseline"), _beats_baseline),
            ("beyond-size", criterion, ("metric", "baseline"), _beyond_size),
        )
    ]
    tables.write_records(run.path("validity", "estimates.tsv"), "estimates", _COLUMNS, records)


def _record(
    run: Run,
    rows: list[Scored],
    gaps: dict[tuple[str, str], Gap],
    probe: str,
    label: str,
    measured: tuple[str, ...],
    estimate: Callable[[Run, Columns], Record],
) -> Record:
    record: Record = {"probe": probe, "rule": PROBES[probe].rule, "against": label}
    record["waived"] = not {probe, "validity"}.isdisjoint(run.settings["sensitive_to"])
    headers = run.load("validity/columns.json")
    if label and not headers:
        return {**record, "obstacle": "no-labels"}
    if label and label in headers["absent"]:
        others = clipped(", ".join(headers["unused"]), 120)
        return {**record, "obstacle": "no-column", "column": label, "other_headers": others}
    labelled = [row for row in rows if not label or getattr(row, label) is not None]
    usable = []
    lost: dict[str, list[str]] = {kind: [] for kind in _GAPS}
    for row in labelled:
        for column in measured:
            if getattr(row, column) is None:
                gap = gaps[row.subject, column]
                lost[gap.kind].append(gap.detail if gap.kind == "unreached" else row.subject)
                break
        else:
            usable.append(row)
    for kind, which in lost.items():
        record[kind] = len(which)
        record[kind + "_which"] = which[0] if which and kind == "unreached" else listed(which, 3)
    record.update(tested=len(usable), blank=len(rows) - len(labelled), subject=next(iter(lost["failed"]), ""))
    if len(usable) < 2:
        return {**record, "obstacle": "no-rows"}
    columns = {name: oriented(run, usable, name) for name in (*measured, label) if name}
    if label == "outcome":
        record["positives"] = sum(columns[label])
    if label and is_constant(columns[label]):
        return {**record, "obstacle": "constant", "column": label}
    return {**record, **estimate(run, columns)}


def _fields(estimate: Estimate, threshold: float, columns: Columns, correlated: bool = False) -> Record:
    scale = correlation.fisher if correlated and abs(estimate.value) < 1 else float
    return {
        **estimate._asdict(),
        "needed": rows_to_settle(estimate, threshold, len(columns["metric"]), scale),
    }


def _constant(columns: Columns) -> Record:
    name = next((name for name, values in columns.items() if is_constant(values)), "")
    return {"obstacle": "constant", "column": name} if name else {}


def _convergent(run: Run, columns: Columns) -> Record:
    if obstacle := _constant(columns):
        return obstacle
    estimate = correlation.interval(correlation.spearman(columns["metric"], columns["accepted"]))
    return _fields(estimate._replace(p=None), run.settings["convergent_min"], columns, correlated=True)


def _discriminant(run: Run, columns: Columns) -> Record:
    if obstacle := _constant(columns):
        return obstacle
    estimate = correlation.interval(correlation.spearman(columns["metric"], columns["baseline"]))
    return _fields(correlation.unsigned(estimate), run.settings["discriminant_max"], columns, correlated=True)


def _predictive(run: Run, columns: Columns) -> Record:
    estimate = roc.auc(roc.placements(columns["metric"], columns["outcome"]))
    return _fields(estimate, run.settings["predictive_min"], columns)


def _beats_baseline(_run: Run, columns: Columns) -> Record:
    metric, baseline = (roc.placements(columns[name], columns["outcome"]) for name in ("metric", "baseline"))
    return {
        **_fields(roc.auc_difference(metric, baseline), 0, columns),
        "metric_auc": metric.area,
        "baseline_auc": baseline.area,
        "baseline_high": roc.auc(baseline).high,
    }


def _beyond_size(_run: Run, columns: Columns) -> Record:
    if obstacle := _constant(columns):
        return obstacle
    label = "outcome" if "outcome" in columns else "accepted"
    with_size = {name: correlation.spearman(columns[name], columns["baseline"]) for name in (label, "metric")}
    for name, found in with_size.items():
        if abs(found.value) == 1:
            return {"obstacle": "only-size", "column": name}
    plain = correlation.spearman(columns["metric"], columns[label])
    estimate = correlation.interval(correlation.partial(plain, with_size["metric"], with_size[label]))
    return _fields(estimate, 0, columns, correlated=True)
