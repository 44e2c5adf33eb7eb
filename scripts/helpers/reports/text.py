"""The report for a terminal or an agent. It stays short, by showing less of each finding when it must."""

from __future__ import annotations

import os
from typing import Any, Iterable, Iterator, Mapping, NamedTuple, TextIO, Tuple

from helpers.base.errors import clipped, printable
from helpers.base.numbers import readable
from helpers.reports import summary
from helpers.reports.diffs import diff_lines

Line = Tuple[str, str, str]  # its indent, the word or sign to colour, and its text
LIMIT = 7950  # characters in the whole report
DEMO_LINE = "DEMO: this run uses the bundled demo corpus. Set CORPUS_DIR to use your own."
_SUMMARY_LIMIT, _SUMMARY_LINES = 2800, 24
_SUMMARIES = ((7, 300), (6, 200), (5, 160), (4, 130), (3, 100))  # entries of each kind, and their width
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


def wants_colour(stream: TextIO | None) -> bool:
    return (
        bool(stream and stream.isatty())
        and not os.environ.get("NO_COLOR")
        and os.environ.get("TERM") != "dumb"
    )


def as_text(report: dict[str, Any], colour: bool = False, brief: bool = False) -> str:
    lines = [("", report["verdict"], result_line(report))]
    if report["checks"]:
        lines[:0] = _fitting(
            (list(_summary(report, *size)) for size in _SUMMARIES), _SUMMARY_LIMIT, _SUMMARY_LINES
        )
    if not brief:
        bodies = ([*_header(report), *_checks(report, each), *_tables(report, each)] for each in _DETAILS)
        lines[:0] = _fitting(bodies, LIMIT - _length(lines), LIMIT)
    return "\n".join(indent + (_painted(mark, text) if colour else text) for indent, mark, text in lines)


def _length(lines: list[Line]) -> int:
    return sum(len(indent) + len(text) + 1 for indent, _, text in lines)


def _fitting(drafts: Iterable[list[Line]], characters: int, count: int) -> list[Line]:
    """The first draft that is short enough, or else the last."""
    for lines in drafts:
        if _length(lines) <= characters and len(lines) <= count:
            break
    return lines


def _painted(mark: str, text: str) -> str:
    if mark not in _COLOURS:
        return text
    part = text if mark in "+-" else mark
    return text.replace(part, f"\x1b[{_COLOURS[mark]}m{part}\x1b[0m", 1)


def one_line(text: str, limit: int) -> str:
    return clipped(printable(text).replace("\n", "\\n"), limit)


def _header(report: dict[str, Any]) -> Iterator[Line]:
    if report["demo"]:
        yield "", "", DEMO_LINE
    for label, text in [*summary.about(report), *(("note", note) for note in report["notes"][:6])]:
        yield "", "", f"{label + ':':8}{one_line(text, 330)}"
    if report["checks"]:
        yield "", "", ""


def _checks(report: dict[str, Any], detail: Detail) -> Iterator[Line]:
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
    """Whether there is room only for the probe's name. An estimate with an interval is shortened last."""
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
    scores = "no score" if after is None else readable(after, before)
    origin = f", from {one_line(finding['subject'], 100)}" if finding["subject"] else ""
    kind = "smallest example" if example.get("shrunk") else "example"
    if "call" in example:
        return f"{kind}{origin} (- the base's answer, + the head's)"
    return f"{kind}{origin} ({scores if before is None else f'{readable(before, after)} -> {scores}'})"


def _example(finding: dict[str, Any], detail: Detail) -> Iterator[Line]:
    lines = diff_lines(finding["counterexample"], detail.diff_lines)
    if lines:
        yield "        ", "", example_title(finding) + ":"
        for line in lines:
            yield "          ", line[0], line


def table_lines(table: Mapping[str, Any]) -> list[str]:
    rows = [[one_line(cell, 90) for cell in row] for row in (table["columns"], *table["rows"])]
    widths = [max(map(len, column)) for column in zip(*rows)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip() for row in rows]


def _tables(report: dict[str, Any], detail: Detail) -> Iterator[Line]:
    most = 4 + 3 * detail.diff_lines
    for table in report["tables"]:
        lines = table_lines({**table, "rows": table["rows"][:most]})
        lines += [f"... and {len(table['rows']) - most} more in the JSON report"] * bool(table["rows"][most:])
        yield from [("", "", table["title"] + ":"), *(("  ", "", line) for line in lines), ("", "", "")]


def _summary(report: dict[str, Any], entries: int, width: int) -> Iterator[Line]:
    """The closing summary. No line starts with a verdict, so that a search for FAIL finds each one once."""
    decision = {True: ", so keep the change", False: ", so do not keep the change", None: ""}[
        report.get("keep")
    ]
    counts = summary.tally(finding for _, finding in summary.placed(report))
    yield (
        "",
        report["verdict"],
        f"Summary: {report['verdict']}{decision}" + (f"; of the probes, {counts}" if counts else ""),
    )
    if report["environment"]:
        yield "", "", "set by the environment: " + one_line(", ".join(report["environment"]), width)
    for _, finding in summary.placed(report):
        if (finding["probe"], finding["verdict"]) == ("gain", "PASS"):
            yield "", "", "score: " + one_line(finding["message"], width)
    fixes = summary.fixes(report)
    remedies: dict[str, int] = {}
    for number, fix in enumerate(fixes[:entries], 1):
        remedy = fix.first["remedy"]
        kinds = {
            word: [each for each in fix.findings if each[1]["verdict"] == kind]
            for kind, word in summary.TALLIED.items()
        }
        names = (
            f"{word}: {summary.named(report, those, whole=False)}" for word, those in kinds.items() if those
        )
        yield "", "", f"{number}. {one_line('; '.join(names), width)}"
        yield "   ", "", one_line(fix.first["message"], width)
        if remedy:
            first = remedies.setdefault(remedy, number)
            yield (
                "   ",
                "",
                "remedy: " + (one_line(remedy, width + 200) if first == number else f"as for {first}"),
            )
    if report.get("suspects"):
        yield "", "", "suspects: " + one_line(" or ".join(report["suspects"]), width)
    if fixes[entries:]:
        rest = summary.named(report, (each for fix in fixes[entries:] for each in fix.findings))
        yield "", "", f"and {len(fixes) - entries} more: {one_line(rest, width)}"
    untested = summary.untested(report)
    for probes, reason in untested[:entries]:
        yield "", "", f"not tested: {one_line(probes, width // 2)}: {one_line(reason, width)}"
    if untested[entries:]:
        yield "", "", "not tested: " + one_line(", ".join(probes for probes, _ in untested[entries:]), width)
    if report.get("scratch"):
        yield "", "", "scratch folder: " + one_line(report["scratch"], 1000)
    if report["next"]:
        # Half a command would be worse than none.
        yield (
            "",
            "",
            "next: "
            + (
                printable(report["next"]) if _fits_a_line(report["next"]) else "see `next` in the JSON report"
            ),
        )


def _fits_a_line(command: str) -> bool:
    return len(command) <= 1000 and "\n" not in command


def result_line(report: dict[str, Any]) -> str:
    parts = [one_line(part, 600) for part in summary.result_parts(report)]
    if "error" in report:
        parts.insert(0, one_line(report["error"].split("\n")[0], 600))
    return f"RESULT: {report['verdict']}" + (" - " + "; ".join(parts) if parts else "")
