"""What the HTML, Markdown and JUnit reports all say, so that they differ only in how they write it."""

from __future__ import annotations

import re
from typing import Any, Mapping, NamedTuple, Sequence

from helpers.base.run import Run
from helpers.reports.summary import TALLIED, result_parts, tone
from helpers.reports.summary import Finding as Finding

GENERATOR = "metric-validation-harness"
DEMO = "This run uses the bundled demo corpus. Set CORPUS_DIR to use your own."


class Part(NamedTuple):
    """One metric's run. It has a name only in a comparison."""

    name: str
    run: Run
    report: dict[str, Any]


class Document(NamedTuple):
    title: str
    verdict: str
    summary: str
    tables: Sequence[Mapping[str, Any]]  # a comparison's own; each has a title, columns and rows
    parts: Sequence[Part]
    data: Mapping[str, Any]  # for report.json

    @property
    def tone(self) -> str:
        """The verdict whose colour the page has. A PASS is green only if every part's is."""
        amber = self.verdict == "PASS" and any(tone(part.report) == "WARN" for part in self.parts)
        return "WARN" if amber else self.verdict

    @property
    def headline(self) -> str:
        if self.tone != "WARN":
            return self.verdict
        return (
            "PASS - ONLY WARNINGS"
            if all(part.report["complete"] for part in self.parts)
            else "PASS - INCOMPLETE"
        )


def of_run(run: Run, report: dict[str, Any]) -> Document:
    said = "; ".join(result_parts(report)) or "no probe found a counterexample"
    summary = "" if "error" in report else said[0].upper() + said[1:] + "."
    return Document(report["title"], report["verdict"], summary, [], [Part("", run, report)], report)


def of_comparison(comparison: Mapping[str, Any], parts: Sequence[Part]) -> Document:
    data = {**comparison, "reports": {part.name: part.report for part in parts}}
    return Document("Metric comparison", data["verdict"], data["summary"], data["tables"], parts, data)


def notes(whole: Document) -> list[str]:
    """The notes to show. A comparison's include those of its metrics."""
    return [DEMO] * whole.data.get("demo", False) + list(whole.data.get("notes", []))


def worst_first(check: Mapping[str, Any]) -> list[Finding]:
    return sorted(check["findings"], key=lambda finding: list(TALLIED).index(finding["verdict"]))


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
