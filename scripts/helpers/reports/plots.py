"""The report's plots, drawn from the tables that the checks left. One with no data is left out."""

from __future__ import annotations

from collections import Counter
from itertools import groupby
from typing import Any, Dict, Iterable, Iterator, Mapping, Sequence

from helpers.base import plan, tables
from helpers.base.errors import clipped
from helpers.base.numbers import is_number
from helpers.base.run import Run
from helpers.reports import svg
from helpers.reports.svg import Point, Scale, across, up

Scores = Sequence[Dict[str, str]]
_CELL = 3  # points this close share one dot, which bounds a plot's size however many rows there are
_SERIES = 7  # the colours in page.css


def figures(run: Run, report: Mapping[str, Any]) -> list[str]:
    scores = list(tables.read(run.path("validity", "scores.tsv")))
    metric = [score for (score,) in _numbers(scores, "metric")] or _corpus_scores(run, report)
    claims = [row for check in report["checks"] for row in tables.read(run.path(check["name"], "claims.tsv"))]
    drawn = (
        _steps(list(tables.read(run.path("steps.tsv"))), report),
        _claims(claims),
        _estimates(report),
        _scatter(scores, "baseline", "A thin rising or falling band means that it mostly measures size."),
        _scatter(scores, "accepted", "The tighter the band, the better the two agree."),
        _roc(scores, report["settings"].get("metric_direction") == "maximize"),
        _distribution(metric),
        _timings(list(tables.read(run.path("tractability", "timings.tsv")))),
    )
    return [figure for figure in drawn if figure]


def _numbers(rows: Scores, *columns: str) -> list[tuple[float, ...]]:
    """These columns of the rows that have them all."""
    fields = ([row.get(column, "") for column in columns] for row in rows)
    return [tuple(map(float, row)) for row in fields if all(map(is_number, row))]


def _corpus_scores(run: Run, report: Mapping[str, Any]) -> list[float]:
    scores = {}
    for check in report["checks"]:
        measured = plan.read_measured(run, check["name"])
        for row in plan.read_plan(run, check["name"]):
            result = measured.get(row.id)
            if row.role == "corpus" and row.target != "baseline" and result and result.status == "ok":
                scores[row.subject] = float(result.score)
    return list(scores.values())


def _steps(steps: Scores, report: Mapping[str, Any]) -> str:
    scored = [
        (at, score, row["status"]) for at, row in enumerate(steps) for (score,) in _numbers([row], "score")
    ]
    if len(steps) < 2:
        return ""
    ends = ((0, report.get("score_base")), (len(steps) - 1, report.get("score_head")))
    fresh = [(at, float(score)) for at, score in ends if score is not None]
    x = Scale("step", [0, len(steps) - 1], log=False, whole=True)
    y = Scale("score", [score for _, score, _ in scored] + [score for _, score in fresh])

    def placed(points: Iterable[tuple[int, float]]) -> list[Point]:
        return [(across(x.share(at)), up(y.share(score))) for at, score in points]

    kept = [(at, score) for at, score, status in scored if status != "discard"]
    reverted = [(at, score) for at, score, status in scored if status == "discard"]
    untils = [at for at, _ in kept[1:]] + [len(steps) - 1]
    stairs = [corner for (at, score), until in zip(kept, untils) for corner in ((at, score), (until, score))]
    marks = [
        *svg.axes(x, y),
        svg.dots(placed(fresh), "large s1"),
        svg.line(placed(stairs), "series s0"),
        svg.dots(placed(kept), "s0"),
        svg.dots(placed(reverted), "FAIL"),
    ]
    series = (("s0", "kept", kept), ("FAIL", "reverted", reverted), ("s1", "measured afresh", fresh))
    caption = "A change that was reverted before it gave a score has no dot." * (len(scored) < len(steps))
    return svg.figure(
        "Score by step", caption, marks, [(style, name) for style, name, dots in series if dots]
    )


def _claims(commits: Scores) -> str:
    series = {
        name: [(place, score) for place, row in enumerate(commits, 1) for (score,) in _numbers([row], name)]
        for name in ("claimed", "measured")
    }
    scores = [score for points in series.values() for _, score in points]
    if not scores:
        return ""
    x, y = Scale("commit, oldest first", [1, len(commits)], log=False, whole=True), Scale("score", scores)
    marks, legend = svg.axes(x, y), []
    for name, style in (("claimed", "s1"), ("measured", "s0")):
        placed = [(across(x.share(place)), up(y.share(score))) for place, score in series[name]]
        marks += [svg.line(placed, f"series {style}"), svg.dots(placed, style)]
        legend += [(style, name)] * bool(placed)
    failed = {place: row["commit"] for place, row in enumerate(commits, 1) if row.get("verdict") == "FAIL"}
    heights = dict(series["claimed"] + series["measured"])
    spots = [(across(x.share(place)), up(y.share(heights[place]))) for place in failed if place in heights]
    marks.append(svg.dots(spots, "large FAIL"))
    caption = "Where the lines differ, a fresh run did not give the score in the log." * bool(
        series["claimed"]
    )
    if failed:
        caption += (
            " A large dot failed: " + clipped(", ".join(f"{n} is {failed[n]}" for n in failed), 200) + "."
        )
    return svg.figure(
        "Claimed against measured" if series["claimed"] else "Measured scores", caption, marks, legend
    )


def _estimates(report: Mapping[str, Any]) -> str:
    findings = [
        each for check in report["checks"] if check["name"] == "validity" for each in check["findings"]
    ]
    findings = [finding for finding in findings if finding["observed"] is not None]
    if not findings:
        return ""
    values = [finding[key] for finding in findings for key in ("observed", "low", "high", "expected")]
    x = Scale("correlation, AUC, or gain in AUC", [0, 1, *(value for value in values if value)], log=False)
    marks = svg.axes(x, None)
    for index, finding in enumerate(findings):
        y, style = up(1 - (index + 0.72) / len(findings)), finding["verdict"]
        name = f"{finding['verdict']} {finding['probe']}: {finding['observed']:.3f}"
        name += "" if finding["expected"] is None else f" against {finding['expected']:g}"
        marks.append(svg.text(svg.LEFT, y - 14, name, "start label"))
        marks.append(svg.line([(svg.LEFT, y), (svg.RIGHT, y)], "track"))
        if finding["low"] is not None and finding["high"] is not None:
            ends = [(across(x.share(finding[end])), y) for end in ("low", "high")]
            marks.append(svg.line(ends, f"interval {style}"))
        marks.append(svg.dots([(across(x.share(finding["observed"])), y)], f"large {style}"))
        if finding["expected"] is not None:
            at = across(x.share(finding["expected"]))
            marks.append(svg.line([(at, y - 9), (at, y + 9)], "threshold"))
    caption = "A dot is an estimate, a bar its interval, and an upright stroke the threshold."
    return svg.figure("Estimates against thresholds", caption, marks)


def _scatter(scores: Scores, rival: str, hint: str) -> str:
    pairs = _numbers(scores, rival, "metric")
    if not pairs:
        return ""
    x, y = Scale(rival, [pair[0] for pair in pairs]), Scale("metric", [pair[1] for pair in pairs])
    cells = Counter(
        (round(across(x.share(a)) / _CELL) * _CELL, round(up(y.share(b)) / _CELL) * _CELL) for a, b in pairs
    )
    marks = svg.axes(x, y)
    shades: dict[str, list[Point]] = {}
    for cell, count in sorted(cells.items()):
        shades.setdefault("few" if count < 2 else "some" if count < 6 else "many", []).append(cell)
    size = "small" if len(pairs) > 500 else ""
    marks += [svg.dots(points, f"s0 {shade} {size}") for shade, points in shades.items()]
    return svg.figure(f"Metric against {rival}", f"{_artifacts(len(pairs))}. {hint}", marks)


def _artifacts(count: int) -> str:
    return f"{count:,} artifact{'' if count == 1 else 's'}"


def roc_points(cases: Sequence[tuple[float, float]]) -> Iterator[Point]:
    """(False, true) positive rates of (score, outcome), flagging from the highest score down.

    Tied scores are flagged together, so the area below the points is the AUC.
    """
    bad = sum(outcome for _, outcome in cases)
    flagged = caught = 0.0
    yield 0.0, 0.0
    for _, tied in groupby(sorted(cases, reverse=True), key=lambda case: case[0]):
        for _, outcome in tied:
            flagged, caught = flagged + 1, caught + outcome
        yield (flagged - caught) / (len(cases) - bad), caught / bad


def _roc(scores: Scores, maximize: bool) -> str:
    x = Scale("share of good artifacts flagged", [0, 1], log=False)
    y = Scale("share of bad artifacts flagged", [0, 1], log=False)

    def curve(points: Iterable[Point], style: str) -> str:
        return svg.line(((round(across(x.share(a))), round(up(y.share(b)))) for a, b in points), style)

    marks = [*svg.axes(x, y), curve([(0, 0), (1, 1)], "guide")]
    legend: list[tuple[str, str]] = []
    scored = [row for row in scores if is_number(row["metric"])]
    for column, sign, style in (("baseline", 1, "s1"), ("metric", -1 if maximize else 1, "s0")):
        cases = [(sign * score, outcome) for score, outcome in _numbers(scored, column, "outcome")]
        if {outcome for _, outcome in cases} == {0, 1}:
            marks.append(curve(roc_points(cases), f"series {style}"))
            legend.insert(0, (style, column))
    caption = "Flagging the worst scores first. The nearer the top left, the better it predicts the outcome."
    return svg.figure("ROC curves", caption, marks, [*legend, ("guide", "chance")]) if legend else ""


def _distribution(scores: Sequence[float]) -> str:
    if not scores:
        return ""
    x, bins = Scale("metric", scores), min(40, max(12, round(2 * len(scores) ** 0.5)))
    counts = Counter(min(bins - 1, int((x.share(score) - svg.PADDING) / svg.SPAN * bins)) for score in scores)
    y = Scale("artifacts", [0, max(5, *counts.values())], log=False)
    marks, width = svg.axes(x, y), round(svg.SPAN * (svg.RIGHT - svg.LEFT) / bins - 1.5, 1)
    for index, count in sorted(counts.items()):
        left, top = (
            across(svg.PADDING + svg.SPAN * index / bins) + 0.75,
            min(up(y.share(count)), up(svg.PADDING) - 1),
        )
        height = up(svg.PADDING) - top
        marks.append(f'<rect class="s0" x="{left:g}" y="{top}" width="{width}" height="{height:g}"/>')
    caption = (
        f"{_artifacts(len(scores))}, from {x.low:.6g} to {x.high:.6g}. A spike at one end may be saturation."
    )
    return svg.figure("Score distribution", caption, marks)


def _timings(rows: Scores) -> str:
    series: dict[str, list[Point]] = {}
    for row in rows:
        for size, seconds in _numbers([row], "size", "seconds"):
            if size > 0 and seconds > 0:
                series.setdefault(row["probe"], []).append((size, seconds))
    points = [point for each in series.values() for point in each]
    if not points:
        return ""
    x = Scale("input size in bytes", [size for size, _ in points], log=True)
    y = Scale("seconds", [seconds for _, seconds in points], log=True)
    marks, legend = svg.axes(x, y), []
    reach = min(x.high / x.low, y.high / y.low)
    linear = [(across(x.share(x.high / by)), up(y.share(y.low * reach / by))) for by in (reach, 1)]
    marks.append(svg.line(linear, "guide"))
    for index, (probe, timed) in enumerate(series.items()):
        style = f"s{index % _SERIES}"
        placed = [(across(x.share(size)), up(y.share(seconds))) for size, seconds in sorted(timed)]
        marks += [svg.line(placed, f"series {style}"), svg.dots(placed, style)]
        legend.append((style, probe))
    caption = (
        "Start-up time is subtracted. A line that is steeper than the dashed one grows faster than size."
    )
    return svg.figure("Time against size", caption, marks, [*legend, ("guide", "linear growth")])
