"""Gather what the judges and the planners left in a run's folder into the JSON report.

A check adds to the report through these files in its own folder, all optional:

    keys.json     an object, whose keys join the top level of the JSON report, but replace none
    sections.tsv  tables of text, each shown under its name in every format, and in `tables` of the JSON
    claims.tsv    commit, claimed, measured, verdict: a row for each commit, oldest first, for a plot

A command may put a sections.tsv of its own at the top of the run's folder.
"""

from __future__ import annotations

import json
import os
import re
import time
from functools import lru_cache
from typing import Any, Iterator

from helpers.base import tables
from helpers.base.budget import was_cut_short
from helpers.base.errors import HarnessError
from helpers.base.numbers import as_json
from helpers.base.probes import CHECKS, probes_of
from helpers.base.run import SKILL, VERSION, Run
from helpers.base.textfiles import read_text
from helpers.reports.next_step import next_command

_NUMBERS = ("tested", "failed", "observed", "expected", "low", "high", "p")
INCOMPLETE = "require_complete is set, and a budget or a limit kept some probes from their evidence"
_TITLES = {
    "check-evaluator.sh": "Evaluator audit",
    "check-change.sh": "Change check",
    "loop.sh": "Loop report",
}


def build(run: Run, finished: bool = True) -> dict[str, Any]:
    """The report of references/reports.md. `finished` is False when the script left early."""
    request = run.request or {}
    verdicts = run.path("verdicts.tsv") if finished else ""
    checks: list[dict[str, Any]] = [
        {
            "name": check["name"],
            "category": CHECKS.get(check["name"], ""),
            "verdict": check["verdict"],
            "findings": [
                _finding(run, row)
                for row in tables.read(verdicts, "findings")
                if row["check"] == check["name"]
            ],
        }
        for check in tables.read(verdicts, "checks")
    ]
    overall = next(tables.read(verdicts, "overall"), {})
    verdict, names = overall.get("verdict", ""), [check["name"] for check in checks]
    if (
        verdict in ("EMPTY", "UNJUDGED") and not run.invocation.script
    ):  # in a comparison, the other metrics still count
        verdict = "PASS"
    notes = list(tables.read(run.path("notes.tsv")))
    error = _error(run, verdict, names) or (_unjudged(checks, notes) if verdict == "UNJUDGED" else "")
    passed, script = not error and verdict == "PASS", os.path.basename(run.invocation.script)
    corpus = run.load("corpus.json", {})
    corpus.pop("sample", None)
    out_of_time = bool(request and run.settings["time_budget"]) and (
        any(note["incomplete"] == "1" for note in notes) or any(was_cut_short(run, name) for name in names)
    )
    report = {
        "schema": 1,
        "verdict": "ERROR" if error else verdict,
        "pass": passed,
        **({"keep": passed} if script == "check-change.sh" else {}),
        "complete": not error and overall["complete"] == "1",
        **({"error": error} if error else {}),
        "title": _TITLES.get(script, "Metric validation"),
        "version": VERSION,
        "demo": bool(corpus.get("demo")),
        "demo_metric": script == "verify.sh" and bool(request) and not run.is_set("metric_cmd"),
        "environment": [
            key.upper() for key, source in request.get("sources", {}).items() if source == key.upper()
        ],
        "about": run.load("about.json", {}),
        "settings": request.get("settings", {}),
        "corpus": corpus or None,
        "notes": list(dict.fromkeys(note["text"] for note in notes)),
        "not_run": [name for name in CHECKS if name not in request["checks"]]
        if corpus
        else _unchosen(run, checks),
        "out_of_time": out_of_time,
        "metric_calls": run.load("calls.json", 0),
        "seconds": round(time.time() - request["started"], 2) if request else None,
        "tables": [table for name in ("", *names) for table in _sections(run.path(name, "sections.tsv"))],
        "checks": checks,
    }
    for name in names:
        for key, value in run.load(f"{name}/keys.json", {}).items():
            report.setdefault(key, value)
    if request and run.settings["keep_scratch"]:
        report["scratch"] = run.folder
    report.setdefault("next", None if script == "loop.sh" else next_command(run, report))
    return report


def serialised(report: dict[str, Any]) -> str:
    return json.dumps(report, indent=1, allow_nan=False)


def _unchosen(run: Run, checks: list[dict[str, Any]]) -> list[str]:
    """The probes that --only or --skip left out of an audit or of the check of a change."""
    names = []
    for check in checks:
        only, skip = set(run.request["only"]), set(run.request["skip"])
        found = {finding["probe"] for finding in check["findings"]}
        for name, probe in probes_of(check["name"]).items():
            if name not in found and (
                {name, probe.family} & skip or (only and not {name, probe.family} & only)
            ):
                names.append(name)
    return names


def _sections(path: str) -> Iterator[dict[str, Any]]:
    for title in tables.names(path):
        rows = list(tables.read(path, title))
        if rows:
            yield {"title": title, "columns": list(rows[0]), "rows": [list(row.values()) for row in rows]}


def _finding(run: Run, row: dict[str, str]) -> dict[str, Any]:
    shown = row["verdict"] in ("FAIL", "WARN")
    return {
        "probe": row["probe"],
        "verdict": row["verdict"],
        "rule": row["rule"] or None,
        "message": row["message"],
        "subject": row["subject"] or None,
        **{column: as_json(row[column]) for column in _NUMBERS},
        "waived": row["waived"] == "1",
        "applies": row["applies"] != "0",
        "incomplete": row["incomplete"] == "1",
        "cause": row["cause"] or None,
        "remedy": row["remedy"] or (remedy_of(row["rule"]) if shown else "") or None,
        "counterexample": run.load(f"{row['check']}/examples/{row['probe']}.json") if shown else None,
    }


def _unjudged(checks: list[dict[str, Any]], notes: list[dict[str, str]]) -> str:
    """The error for a run that judged too little. It names a probe of the check with the least evidence."""
    causes = [
        f"{check['name']} ({one['probe']}): " + "; ".join(filter(None, (one["message"], one["remedy"])))
        for check in sorted(checks, key=lambda check: sum(one["tested"] or 0 for one in check["findings"]))
        for one in sorted(check["findings"], key=lambda one: one["verdict"] != "SKIP")
        if one["incomplete"]
    ]
    causes += [note["text"] for note in notes if note["incomplete"] == "1"]
    return f"too little was judged for a pass. {causes[0]}"


def _error(run: Run, verdict: str, finished: list[str]) -> str:
    errors = list(dict.fromkeys(row["text"] for row in tables.read(run.path("errors.tsv"))))
    if errors:
        return "\n".join(errors)
    broken = [name for name in run.request["checks"] if name not in finished] if run.request else []
    if not verdict or broken:
        stage = f"the {broken[0]} check" if verdict else "the run"
        return f"{stage} stopped before its end, so there is no verdict; stderr may say why"
    if verdict == "SKIP":
        return "nothing was tested, because every probe was skipped; each SKIP says what would turn it on"
    if verdict == "EMPTY":
        return "nothing was established, because no probe reached a result; each WARN says what it lacks"
    if verdict == "INCOMPLETE":
        return INCOMPLETE
    return ""


@lru_cache(maxsize=None)
def remedy_of(rule: str) -> str:
    """The rule's "Remedy:" paragraph, with its `code` marks."""
    try:
        manual = read_text(os.path.join(SKILL, "references", "rules.md"), limit_mb=1)
    except HarnessError:
        return ""
    section = re.search(rf"(?ms)^#+ `{re.escape(rule)}`$(.*?)(?=^#|\Z)", manual)
    found = section and re.search(r"(?ms)^Remedy: (.*?)(?=\n\n|\Z)", section.group(1))
    return " ".join(found.group(1).split()) if found else ""
