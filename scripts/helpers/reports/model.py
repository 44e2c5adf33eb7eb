"""Gather what the judges and the planners left in a run's folder into the JSON report."""

from __future__ import annotations

import time
from typing import Any

from helpers.base import tables
from helpers.base.numbers import as_json
from helpers.base.probes import CHECKS
from helpers.base.run import VERSION, Run

_NUMBERS = ("tested", "failed", "observed", "expected", "low", "high", "p")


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
    verdict = next((row["verdict"] for row in tables.read(verdicts, "overall")), "")
    error = _error(run, verdict, [check["name"] for check in checks])
    corpus = run.load("corpus.json", {})
    corpus.pop("sample", None)
    return {
        "schema": 1,
        "verdict": "ERROR" if error else verdict,
        "pass": not error and verdict == "PASS",
        **({"error": error} if error else {}),
        "version": VERSION,
        "demo": bool(corpus.get("demo")),
        "about": run.load("about.json", {}),
        "settings": request.get("settings", {}),
        "corpus": corpus or None,
        "notes": list(dict.fromkeys(note["text"] for note in tables.read(run.path("notes.tsv")))),
        "not_run": [name for name in CHECKS if corpus and name not in request["checks"]],
        "out_of_time": run.load("out-of-time.json", False),
        "metric_calls": run.load("calls.json", 0),
        "seconds": round(time.time() - request["started"], 2) if request else None,
        "checks": checks,
    }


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
        "counterexample": run.load(f"{row['check']}/examples/{row['probe']}.json") if shown else None,
    }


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
    return ""
