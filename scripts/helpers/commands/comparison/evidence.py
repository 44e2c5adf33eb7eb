"""Write what compare.awk judges: each metric's verdicts, and a test of each pair, the baseline included."""

from __future__ import annotations

from itertools import combinations
from typing import Any, Dict, Iterator

from helpers.base import tables
from helpers.base.errors import HarnessError
from helpers.base.run import Run
from helpers.checks.validity.scores import Scored, oriented, read_scores
from helpers.commands.comparison.contenders import BASELINE, Contender, contenders
from helpers.reports import model
from helpers.stats import correlation, roc
from helpers.stats.intervals import Estimate, holm
from helpers.stats.ranks import is_constant

Column = Dict[str, float]  # by subject; higher is worse
PAIR_COLUMNS = (
    "first",
    "second",
    "criterion",
    "tested",
    "positives",
    "lead",
    "low",
    "high",
    "p",
    "p_corrected",
)


def write_evidence(run: Run) -> None:
    metrics = contenders(run)
    path = run.path("results.tsv")
    columns = ("metric", "check", "probe", "verdict", "failed", "complete")
    tables.write(path, "results", columns, (row for metric in metrics for row in _results(run, metric)))
    tables.write_records(run.path("pairs.tsv"), "pairs", PAIR_COLUMNS, _pairs(metrics))


def _results(run: Run, metric: Contender) -> Iterator[tuple[object, ...]]:
    report = model.build(metric.run)
    if "error" in report:
        already_said = any(tables.read(run.path("errors.tsv")))
        raise HarnessError(
            report["error"].split("\n")[0] if already_said else f"metric {metric.name}: {report['error']}"
        )
    for check in report["checks"]:
        for finding in check["findings"]:
            outcome = (finding[key] for key in ("probe", "verdict", "failed"))
            yield (metric.name, check["name"], *outcome, report["complete"])


def _column(run: Run, rows: list[Scored], name: str) -> Column:
    known = [row for row in rows if getattr(row, name) is not None]
    return dict(zip((row.subject for row in known), oriented(run, known, name)))


def _pairs(metrics: list[Contender]) -> list[dict[str, Any]]:
    """A paired test for each two metrics, against the outcome or, without one, the accepted measure.

    The criterion is chosen before any result is seen.
    """
    scores: dict[str, Column] = {}
    baseline: Column = {}
    for name, run in metrics:
        rows = read_scores(run)
        scores[name] = _column(run, rows, "metric")
        baseline.update(_column(run, rows, "baseline"))
    scores[BASELINE] = baseline
    for criterion in ("outcome", "accepted"):
        labels = _column(run, rows, criterion)  # every run has the same labels
        if not is_constant(list(labels.values())):
            break
    else:
        return []
    pairs = []
    for first, second in combinations(scores, 2):
        subjects = [subject for subject in labels if subject in scores[first] and subject in scores[second]]
        one, other, truth = (
            [column[s] for s in subjects] for column in (scores[first], scores[second], labels)
        )
        pair: dict[str, Any] = {
            "first": first,
            "second": second,
            "criterion": criterion,
            "tested": len(truth),
        }
        pair["positives"] = sum(truth) if criterion == "outcome" else None
        if not is_constant(truth):
            pair["lead"], pair["low"], pair["high"], pair["p"], _ = _lead(criterion, one, other, truth)
        pairs.append(pair)
    tested = [pair for pair in pairs if "p" in pair]
    for pair, corrected in zip(tested, holm([pair["p"] for pair in tested])):
        pair["p_corrected"] = corrected
    return pairs


def _lead(criterion: str, one: list[float], other: list[float], truth: list[float]) -> Estimate:
    if criterion == "outcome":
        return roc.auc_difference(roc.placements(one, truth), roc.placements(other, truth))
    # A constant score orders nothing, so here it counts as no agreement at all.
    nothing = correlation.Correlation(0.0, [0.0] * len(truth), 1)
    first, second = (nothing if is_constant(s) else correlation.spearman(s, truth) for s in (one, other))
    return correlation.correlation_difference(first, second)
