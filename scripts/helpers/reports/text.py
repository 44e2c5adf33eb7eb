"""The report for a terminal or an agent. It stays short, by showing less of each finding when it must."""

from __future__ import annotations

import os
from typing import Any, Iterator, NamedTuple, TextIO

from helpers.base.errors import clipped, printable
from helpers.reports.diffs import diff_lines

LIMIT = 7800
_COLOURS = {"PASS": 32, "FAIL": 31, "ERROR": 31, "WARN": 33, "SKIP": 2, "+": 32, "-": 31}


class Detail(NamedTuple):
    diff_lines: int
    diffs: int  # for each check
    passes: bool  # a line for each passing probe, rather than one list
    message: int  # 0 lists the failing probes too


_DETAILS = (
    Detail(14, 99, True, 700),
    Detail(10, 2, True, 500),
    Detail(12, 99, False, 500),
    Detail(10, 2, False, 400),
    Detail(8, 1, False, 260),
    Detail(6, 1, False, 150),
    Detail(4, 1, False, 80),
    Detail(0, 0, False, 0),
)


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def as_text(report: dict[str, Any], colour: bool = False) -> str:
    for detail in _DETAILS:
        lines = [*_header(report), *_checks(report, detail), ("", report["verdict"], result_line(report))]
        if sum(len(indent) + len(text) + 1 for indent, _, text in lines) <= LIMIT:
            break
    return "\n".join(indent + (_painted(mark, text) if colour else text) for indent, mark, text in lines)


def _painted(mark: str, text: str) -> str:
    if mark not in _COLOURS:
        return text
    part = text if mark in "+-" else mark
    return text.replace(part, f"\x1b[{_COLOURS[mark]}m{part}\x1b[0m", 1)


def one_line(text: str, limit: int) -> str:
    return clipped(printable(text).replace("\n", "\\n"), limit)


def _header(report: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    if report["demo"]:
        yield "", "", "DEMO: this run uses the bundled demo corpus. Set CORPUS_DIR to use your own."
    for label, text in [*report["about"].items(), *(("note", note) for note in report["notes"][:6])]:
        yield "", "", f"{label + ':':8}{one_line(text, 330)}"
    if report["checks"]:
        yield "", "", ""


def _checks(report: dict[str, Any], detail: Detail) -> Iterator[tuple[str, str, str]]:
    for check in report["checks"]:
        category = f" ({check['category']})" if check["category"] else ""
        yield "", check["verdict"], f"{check['verdict']}  {check['name']}{category}"
        diffs = detail.diffs
        for findings in _grouped(check["findings"], detail):
            first = findings[0]
            verdict, names = first["verdict"], ", ".join(finding["probe"] for finding in findings)
            listed = _is_listed(first, detail)
            message = "" if listed else "  " + one_line(first["message"], detail.message)
            yield "  ", verdict, f"{verdict}  {one_line(names, 400)}{message}"
            if first["counterexample"] and diffs:
                diffs -= 1
                yield from _example(first, detail)
            if verdict == "FAIL" and first["rule"]:
                where = " (references/rules.md)" if detail.message > 200 else ""
                yield "        ", "", f"rule: {first['rule']}{where}"
        yield "", "", ""


def _is_listed(finding: dict[str, Any], detail: Detail) -> bool:
    """Whether there is room for its name only. An estimate with an interval keeps its line the longest."""
    return not detail.message or (
        finding["verdict"] == "PASS" and not detail.passes and finding["low"] is None
    )


def _grouped(findings: list[dict[str, Any]], detail: Detail) -> list[list[dict[str, Any]]]:
    """Probes that were skipped for one reason share a line, and so do passes when room is short."""
    groups: dict[object, list[dict[str, Any]]] = {}
    for finding in findings:
        key: object = finding["probe"]
        if finding["verdict"] == "SKIP":
            key = ("SKIP", finding["message"])
        if _is_listed(finding, detail):
            key = (finding["verdict"], finding["verdict"] == "FAIL" and finding["rule"])
        groups.setdefault(key, []).append(finding)
    return list(groups.values())


def example_title(finding: dict[str, Any]) -> str:
    """For instance "smallest example, from shlex.py (3 -> 0)"."""
    example = finding["counterexample"]
    before, after = example.get("score_before"), example.get("score_after")
    scores = "no score" if after is None else str(after)
    origin = f", from {one_line(finding['subject'], 100)}" if finding["subject"] else ""
    kind = "smallest example" if example.get("shrunk") else "example"
    return f"{kind}{origin} ({scores if before is None else f'{before} -> {scores}'})"


def _example(finding: dict[str, Any], detail: Detail) -> Iterator[tuple[str, str, str]]:
    lines = diff_lines(finding["counterexample"], detail.diff_lines)
    if lines:
        yield "        ", "", example_title(finding) + ":"
        for line in lines:
            yield "          ", line[0], line


def result_line(report: dict[str, Any]) -> str:
    def named(verdict: str) -> list[str]:
        """A whole check if all its probes have this verdict, or else those probes."""
        names = []
        for check in report["checks"]:
            probes = [finding["probe"] for finding in check["findings"] if finding["verdict"] == verdict]
            if probes:
                whole = verdict == "FAIL" or len(probes) == len(check["findings"])
                names.append(check["name"] if whole else f"{check['name']} ({', '.join(probes)})")
        return names

    parts = [one_line(report["error"].split("\n")[0], 600)] if "error" in report else []
    if report.get("out_of_time"):
        parts.append("cut short by time_budget")
    for label, names in (
        ("failed", named("FAIL")),
        ("warnings", named("WARN")),
        ("not tested", named("SKIP") + (report["not_run"] if report["checks"] else [])),
    ):
        if names:
            parts.append(f"{label}: {one_line(', '.join(names), 600)}")
    if report["demo"]:
        parts.append("on demo data")
    return f"RESULT: {report['verdict']}" + (" - " + "; ".join(parts) if parts else "")
