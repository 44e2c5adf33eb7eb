"""Render a comparison: one JSON object, and the text that shows its table."""

from __future__ import annotations

import statistics
from typing import Any, Dict, Iterator

from helpers.base import numbers, tables
from helpers.base.errors import complain
from helpers.base.run import VERSION, Run
from helpers.commands.comparison.contenders import BASELINE, Contender, contenders
from helpers.commands.comparison.evidence import PAIR_COLUMNS
from helpers.inputs.corpus.artifacts import sample
from helpers.reports import model, summary
from helpers.reports.model import serialised
from helpers.reports.render import EXIT_CODES, publish
from helpers.reports.text import DEMO_LINE, one_line, table_lines

Json = Dict[str, Any]
_ESTIMATES = {
    "convergent": "Spearman with accepted",
    "discriminant": "|Spearman| with baseline",
    "predictive": "AUC on outcome",
    "beyond-size": "Spearman at equal size",
}


def render(run: Run) -> int:
    metrics = contenders(run)
    reports = [model.build(metric.run) for metric in metrics]
    comparison = _build(run, metrics, reports)
    if run.settings["report_dir"]:
        from helpers.reports.files import write_comparison

        write_comparison(run, comparison, [(*metric, report) for metric, report in zip(metrics, reports)])
    if "error" in comparison:
        complain(comparison["error"])
    lines = [*([] if run.settings["brief"] else _text(comparison, reports[0])), *_summary(comparison)]
    publish(run, serialised(comparison) if run.settings["report_format"] == "json" else "\n".join(lines))
    return EXIT_CODES[comparison["verdict"]]


def _build(run: Run, metrics: list[Contender], reports: list[Json]) -> Json:
    choice = next(tables.read(run.path("choice.tsv"), "choice"))
    pairs = [
        {
            **row,
            **{key: numbers.as_json(row[key]) for key in PAIR_COLUMNS[3:]},
            "winner": judged["winner"] or None,
            "enough_rows": judged["enough"] == "1",
        }
        for row, judged in zip(
            tables.read(run.path("pairs.tsv")), tables.read(run.path("choice.tsv"), "winners")
        )
    ]
    entries = [
        {
            "name": metric.name,
            "command": report["settings"]["metric_cmd"],
            "direction": report["settings"]["metric_direction"],
            "seconds_per_call": _cost(metric.run),
            **{
                key: report[key] for key in ("verdict", "pass", "complete", "metric_calls", "notes", "checks")
            },
        }
        for metric, report in zip(metrics, reports)
    ]
    return {
        "schema": 1,
        "verdict": choice["verdict"],
        "pass": choice["verdict"] == "PASS",
        "complete": all(report["complete"] for report in reports),
        **({"error": model.INCOMPLETE} if choice["verdict"] == "ERROR" else {}),
        "recommendation": choice["recommendation"] or None,
        "summary": choice["summary"],
        "version": VERSION,
        **{key: reports[0][key] for key in ("demo", "corpus", "not_run")},
        "notes": _notes(run, entries),
        "correction": "Holm",
        "metrics": entries,
        "pairs": pairs,
        "tables": [
            {
                "title": "The metrics side by side",
                "columns": ["", *(metric.name for metric in metrics)],
                "rows": [*_own_rows(entries), *_paired_rows([metric.name for metric in metrics], pairs)],
            }
        ],
    }


def _cost(run: Run) -> float | None:
    """The median time of a call on an unedited artifact."""
    copies = {artifact.copy for artifact in sample(run)}
    walls = {}
    for check in ("preflight", *run.request["checks"]):
        plain = {
            row["id"]: row["subject"]
            for row in tables.read(run.path(check, "plan.tsv"))
            if (row["source"] == row["origin"] or row["source"] in copies) and row["target"] != "baseline"
        }
        for call in tables.read(run.path(check, "measured.tsv")):
            if call["id"] in plain and call["status"] == "ok" and call["wall"]:
                walls[plain[call["id"]]] = float(call["wall"])
    return statistics.median(walls.values()) if walls else None


def _findings(entry: Json) -> dict[str, Json]:
    return {finding["probe"]: finding for check in entry["checks"] for finding in check["findings"]}


def _notes(run: Run, entries: list[Json]) -> list[str]:
    notes = []
    assumed = not run.settings["accepted_direction"] and contenders(run)[0].run.settings["accepted_direction"]
    if assumed and any(_findings(entry).get("convergent", {}).get("tested") for entry in entries):
        notes.append(f"the metrics' directions differ, so accepted_direction was taken to be {assumed}")
    for entry in entries:
        for note in entry["notes"]:
            everywhere = all(note in other["notes"] for other in entries)
            notes.append(note if everywhere else f"{entry['name']}: {note}")
    return list(dict.fromkeys(notes))


def _own_rows(entries: list[Json]) -> Iterator[list[str]]:
    yield ["direction", *(entry["direction"] or "not set" for entry in entries)]
    for checks in zip(*(entry["checks"] for entry in entries)):
        yield [checks[0]["name"], *(check["verdict"] for check in checks)]
    for probe, label in _ESTIMATES.items():
        found = [_findings(entry).get(probe, {}) for entry in entries]
        if any(finding.get("observed") is not None for finding in found):
            yield [label, *(_with_interval(finding, "observed", "") for finding in found)]
            yield ["  rows", *(str(finding["tested"] or "-") for finding in found)]
    costs = (entry["seconds_per_call"] for entry in entries)
    yield ["time per call", *("-" if cost is None else f"{cost * 1000:,.0f} ms" for cost in costs)]


def _with_interval(found: Json, key: str, sign: str) -> str:
    if found.get(key) is None:
        return "-"
    return f"{found[key]:{sign}.3f} ({found['low']:{sign}.2f} to {found['high']:{sign}.2f})"


def _paired_rows(names: list[str], pairs: list[Json]) -> Iterator[list[str]]:
    """Each pair once, in the column of the metric that was named first."""
    for rival in [*names[1:], BASELINE] if pairs else []:
        against = {pair["first"]: pair for pair in pairs if pair["second"] == rival}
        found = [against.get(name, {}) for name in names]
        measure = "AUC" if pairs[0]["criterion"] == "outcome" else "Spearman"
        yield [f"{measure} lead over {rival}", *(_with_interval(pair, "lead", "+") for pair in found)]
        yield ["  corrected p", *map(_test_result, found)]


def _test_result(pair: Json) -> str:
    if pair.get("p_corrected") is None:
        return "-"
    if not pair["enough_rows"]:
        return "too few rows"
    p = "<0.001" if pair["p_corrected"] < 0.001 else f"{pair['p_corrected']:.3f}"
    return p + {pair["first"]: " better", pair["second"]: " worse", None: " not settled"}[pair["winner"]]


def _text(comparison: Json, first: Json) -> Iterator[str]:
    entries, (table,) = comparison["metrics"], comparison["tables"]
    if comparison["demo"]:
        yield DEMO_LINE
    yield from (f"{entry['name']}: {one_line(entry['command'], 200)}" for entry in entries)
    yield from (f"env: {one_line(text, 300)}" for label, text in summary.about(first) if label == "env")
    yield from (f"note: {one_line(note, 300)}" for note in comparison["notes"][:6])
    yield ""
    yield from table_lines(table)
    if any(row[0] == "  rows" for row in table["rows"]):
        yield "\nIn brackets: 95% intervals. Only p is corrected for the number of pairs (Holm)."
    yield ""


def _summary(comparison: Json) -> Iterator[str]:
    for entry in comparison["metrics"]:
        failed = [probe for probe, finding in _findings(entry).items() if finding["verdict"] == "FAIL"]
        if failed:
            yield f"{entry['name']} fails: {one_line(', '.join(failed), 200)} (verify.sh shows how)"
    yield comparison["summary"]
    yield _result_line(comparison)


def _result_line(comparison: Json) -> str:
    entries = comparison["metrics"]
    untested = []
    for checks in zip(*(entry["checks"] for entry in entries)):
        verdicts = {finding["verdict"] for check in checks for finding in check["findings"]}
        if "SKIP" in verdicts:
            untested.append(checks[0]["name"] + ("" if verdicts == {"SKIP"} else " (in part)"))
    cut = ", ".join(entry["name"] for entry in entries if not entry["complete"])
    parts = [comparison["error"]] if "error" in comparison else []
    parts += [f"INCOMPLETE: the checks of {cut}"] * bool(cut)
    parts.append(f"recommended: {comparison['recommendation'] or 'none'}")
    warned = [
        entry["name"] for entry in entries if any(check["verdict"] == "WARN" for check in entry["checks"])
    ]
    for label, names in (
        ("failed", [entry["name"] for entry in entries if not entry["pass"]]),
        ("warnings", warned),
        ("not tested", untested + comparison["not_run"]),
    ):
        if names:
            parts.append(f"{label}: {', '.join(names)}")
    return f"RESULT: {comparison['verdict']} - " + "; ".join(parts + ["on demo data"] * comparison["demo"])
