"""What the HTML, Markdown and JUnit reports all say, so that they differ only in how they write it."""

from __future__ import annotations

import os
import re
from typing import Any, Dict, Mapping, NamedTuple, Sequence

from helpers.base.errors import HarnessError
from helpers.base.run import SKILL, Run
from helpers.base.textfiles import read_text
from helpers.reports.text import result_line

GENERATOR = "metric-validation-harness"
DEMO = "This run uses the bundled demo corpus. Set CORPUS_DIR to use your own."
Finding = Dict[str, Any]
_TALLIED = {"FAIL": "failed", "WARN": "warned", "PASS": "passed", "SKIP": "skipped"}


class Part(NamedTuple):
    """One metric's run. It has a name only in a comparison."""

    name: str
    run: Run
    report: dict[str, Any]


class Document(NamedTuple):
    title: str
    verdict: str
    summary: str
    tables: Sequence[Mapping[str, Any]]  # each has a title, columns and rows
    parts: Sequence[Part]
    data: Mapping[str, Any]  # for report.json


class Fix(NamedTuple):
    """The findings of one check that break one rule, and so share a remedy."""

    verdict: str
    check: str
    rule: str
    findings: list[Finding]


def of_run(run: Run, report: dict[str, Any]) -> Document:
    parts = [Part("", run, report)]
    return Document("Metric validation", report["verdict"], summary(report), [], parts, report)


def of_comparison(comparison: Mapping[str, Any], parts: Sequence[Part]) -> Document:
    data = {**comparison, "reports": {part.name: part.report for part in parts}}
    return Document("Metric comparison", data["verdict"], data["summary"], data["tables"], parts, data)


def summary(report: dict[str, Any]) -> str:
    said = result_line(report).partition(" - ")[2] or "no probe found a counterexample"
    return "" if "error" in report else said[0].upper() + said[1:] + "."


def notes(whole: Document) -> list[str]:
    """A comparison's notes take in those of its metrics."""
    return [DEMO] * whole.data.get("demo", False) + list(whole.data.get("notes", []))


def fixes(report: Mapping[str, Any]) -> list[Fix]:
    """Failures, then warnings, each in the order of the checks."""
    groups: dict[tuple[str, str, str], list[Finding]] = {}
    for verdict in ("FAIL", "WARN"):
        for check in report["checks"]:
            for finding in check["findings"]:
                if finding["verdict"] == verdict:
                    groups.setdefault((verdict, check["name"], finding["rule"] or ""), []).append(finding)
    return [Fix(*key, findings) for key, findings in groups.items()]


def remedy(rule: str) -> str:
    """The rule's "Remedy:" paragraph in the manual, with its `code` marks, for a reader who lacks it."""
    try:
        manual = read_text(os.path.join(SKILL, "references", "rules.md"), limit_mb=1)
    except HarnessError:
        return ""
    section = re.search(rf"(?ms)^#+ `{re.escape(rule)}`$(.*?)(?=^#|\Z)", manual)
    found = section and re.search(r"(?ms)^Remedy: (.*?)(?=\n\n|\Z)", section.group(1))
    return " ".join(found.group(1).split()) if found else ""


def tally(check: Mapping[str, Any]) -> str:
    """For instance "2 failed, 9 passed"."""
    verdicts = [finding["verdict"] for finding in check["findings"]]
    return ", ".join(f"{verdicts.count(kind)} {word}" for kind, word in _TALLIED.items() if kind in verdicts)


def worst_first(check: Mapping[str, Any]) -> list[Finding]:
    return sorted(check["findings"], key=lambda finding: list(_TALLIED).index(finding["verdict"]))


def folder_name(check: str, probe: str) -> str:
    """A counterexample's folder. The probes of transforms_dir are named by the user."""
    return re.sub(r"[^\w.-]", lambda odd: f"%{ord(odd.group()):02X}", f"{check}-{probe}")


def script_of(report: Mapping[str, Any], check: str, finding: Finding) -> str | None:
    """The script that measures a finding's counterexample again, as a path in report_dir."""
    script: str | None = report.get("reproduce", {}).get(folder_name(check, finding["probe"]))
    return script


def circumstances(report: Mapping[str, Any]) -> list[tuple[str, str]]:
    """What it takes to repeat the run, apart from the settings."""
    seconds = "" if report["seconds"] is None else f" in {report['seconds']:g} s"
    facts = {
        "metric calls": f"{report['metric_calls']:,}{seconds}",
        "seed": str(report["settings"]["sample_seed"]),
        "corpus digest": report["corpus_digest"],
        "versions": "; ".join(f"{tool} {version}" for tool, version in report["versions"].items() if version),
    }
    return [(label, fact) for label, fact in facts.items() if fact]
