"""What a report comes to, for every format: each cause once, what was not tested, and the last line."""

from __future__ import annotations

from collections import Counter
from typing import Any, Callable, Dict, Iterable, Mapping, NamedTuple, Tuple

from helpers.base.errors import clipped
from helpers.inputs.settings.values import as_typed

Finding = Dict[str, Any]
Placed = Tuple[str, Finding]  # with the name of its check
_FEW = 3
TALLIED = {"FAIL": "failed", "WARN": "warned", "PASS": "passed", "SKIP": "skipped"}


class Fix(NamedTuple):
    """Findings with one cause. If no judge named a cause, those of one check that share a remedy."""

    findings: list[Placed]

    @property
    def first(self) -> Finding:
        """The finding to show: among the most severe, that of the probe which the cause is named after."""
        gravest = [
            finding for _, finding in self.findings if finding["verdict"] == self.findings[0][1]["verdict"]
        ]
        return next((finding for finding in gravest if finding["probe"] == finding["cause"]), gravest[0])


def placed(report: Mapping[str, Any]) -> list[Placed]:
    return [(check["name"], finding) for check in report["checks"] for finding in check["findings"]]


def about(report: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The header: what was run on what, and the settings that came from the environment."""
    values = {name: report["settings"][name.lower()] for name in report["environment"]}
    shown = (f"{name}={as_typed(value)}" for name, value in values.items())
    return [
        *report["about"].items(),
        *[("env", ", ".join(clipped(each, 60) for each in shown))] * bool(values),
    ]


def fixes(report: Mapping[str, Any]) -> list[Fix]:
    """Failures, then warnings, each in the order of the checks."""
    groups: dict[object, list[Placed]] = {}
    for verdict in ("FAIL", "WARN"):
        for check, finding in placed(report):
            if finding["verdict"] == verdict:
                key = finding["cause"] or (verdict, check, finding["rule"], finding["remedy"])
                groups.setdefault(key, []).append((check, finding))
    return [Fix(findings) for findings in groups.values()]


def untested(report: Mapping[str, Any]) -> list[tuple[str, str]]:
    """(Which probes, why) for each reason that some were skipped."""
    counts = Counter(finding["message"] for _, finding in placed(report) if not finding["applies"])
    # Up to three probes that do not apply are each listed with their reason, and more share one line. A
    # reason that stopped many probes, such as a failed guard, always keeps its own line.
    rare = [reason for reason, count in counts.items() if count <= _FEW]
    merged = rare if sum(counts[reason] for reason in rare) > _FEW else []
    groups: dict[str, list[Placed]] = {}
    for check, finding in sorted(placed(report), key=lambda each: not each[1]["applies"]):
        if finding["verdict"] == "SKIP":
            is_merged = not finding["applies"] and finding["message"] in merged
            reason = "nothing here for them to act on" if is_merged else finding["message"]
            groups.setdefault(reason, []).append((check, finding))
    reasons = [(named(report, findings), reason) for reason, findings in groups.items()]
    left_out = report["not_run"] if report["checks"] else []
    return reasons + [(", ".join(left_out), "left out by --only or --skip")] * bool(left_out)


def named(report: Mapping[str, Any], findings: Iterable[Placed], whole: bool = True) -> str:
    """For instance "gaming (hiding, padding), validity". With `whole`, a check stands for all its probes."""
    probes: dict[str, list[str]] = {}
    for check, finding in findings:
        probes.setdefault(check, []).append(finding["probe"])
    sizes = {check["name"]: len(check["findings"]) for check in report["checks"]}
    return ", ".join(
        check if whole and len(names) == sizes[check] else f"{check} ({', '.join(names)})"
        for check, names in probes.items()
    )


def tally(findings: Iterable[Finding]) -> str:
    """For instance "2 failed, 9 passed"."""
    verdicts = [finding["verdict"] for finding in findings]
    return ", ".join(f"{verdicts.count(kind)} {word}" for kind, word in TALLIED.items() if kind in verdicts)


def result_parts(report: Mapping[str, Any]) -> list[str]:
    """What follows the verdict in the RESULT line, apart from an error."""

    def those(chosen: Callable[[Finding], object]) -> str:
        return named(report, (each for each in placed(report) if chosen(each[1])))

    skipped = those(lambda finding: finding["verdict"] == "SKIP" and finding["applies"])
    cut = those(lambda finding: finding["incomplete"])
    if len(cut) > 200:  # the summary above names the probes
        cut = "parts of " + ", ".join(
            dict.fromkeys(check for check, each in placed(report) if each["incomplete"])
        )
    failed = ", ".join(check["name"] for check in report["checks"] if check["verdict"] == "FAIL")
    kinds = [finding["verdict"] for check, finding in placed(report) if check == "evaluator"]
    listed = {
        "INCOMPLETE": cut or "part of the sample" * (not report["complete"] and "error" not in report),
        # To revert a change is a decision, so that line gives its grounds.
        "failed": those(lambda finding: finding["verdict"] == "FAIL") if "score_head" in report else failed,
        "warnings": those(lambda finding: finding["verdict"] == "WARN" and not finding["incomplete"]),
        "not tested": ", ".join(filter(None, [skipped, *(report["not_run"] if report["checks"] else [])])),
        "skipped": f"{kinds.count('SKIP')} of {len(kinds)} probes" * ("SKIP" in kinds and not failed),
    }
    parts = [f"{label}: {clipped(names, 600)}" for label, names in listed.items() if names]
    if report["out_of_time"]:
        parts.insert(bool(listed["INCOMPLETE"]), "cut short by time_budget")
    fallback = report["demo_metric"] and report["checks"]
    return (
        parts
        + ["of the demo metric, as metric_cmd is not set"] * bool(fallback)
        + ["on demo data"] * report["demo"]
    )


def tone(report: Mapping[str, Any]) -> str:
    """The verdict whose colour a report has. A pass is green only if it is complete and something passed."""
    passed = any(finding["verdict"] == "PASS" for _, finding in placed(report))
    verdict: str = report["verdict"]
    return "WARN" if verdict == "PASS" and not (passed and report["complete"]) else verdict
