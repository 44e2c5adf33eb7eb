"""report.md, in GitHub's Markdown. It shows less of each finding when it would not fit in a comment."""

from __future__ import annotations

import re
from typing import Any, Iterable, Iterator, Mapping, Sequence

from helpers.reports import document, summary
from helpers.reports.diffs import diff_lines
from helpers.reports.document import GENERATOR, Document, Part
from helpers.reports.model import remedy_of
from helpers.reports.text import example_title, one_line

OPENING = f"<!-- {GENERATOR} report -->\n"
LIMIT = 60_000  # GitHub takes 65,536 characters in a comment
# What could be read as markup, a link, a mention, an emoji or a formula.
_ACTIVE = re.compile(r"[\\`*\[\]<&|~$@#]|(?<![^\W_])_|_(?![^\W_])|:[^\s:]+:|://|www\.|GH-\d", re.IGNORECASE)


def as_markdown(whole: Document) -> str:
    for diff, message in ((20, 1000), (8, 400), (0, 200), (0, 0)):
        blocks = [f"# {whole.title}: {whole.headline}", inline(whole.summary)]
        blocks += [f"> {inline(note)}" for note in document.notes(whole)[:20]]
        for table in whole.tables:
            blocks += [f"## {inline(table['title'])}", _table(table["columns"], table["rows"])]
        blocks += [block for part in whole.parts for block in _part(part, diff, message)]
        text = OPENING + "\n\n".join(filter(None, blocks)) + "\n"
        if len(text) <= LIMIT:
            break
    return text


def inline(text: str, limit: int = 1000) -> str:
    """Users' text on one line.

    Words that GitHub would act on go into code spans, as a backslash does not stop a mention.
    """
    words = one_line(text, limit).replace("\t", "\\t").split()
    opens_block = bool(words) and re.match(r"[-+=>]+$|[>]|\d+[.)]$", words[0]) is not None
    return " ".join(
        _code(word) if _ACTIVE.search(word) or (opens_block and not index) else word
        for index, word in enumerate(words)
    )


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(ticks) + 1 for ticks in re.findall("`+", text))])


def _code(text: str) -> str:
    fence = _fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _table(columns: Sequence[str], rows: Iterable[Sequence[str]], limit: int = 1000) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(inline(cell, limit).replace("|", "\\|") for cell in cells) + " |"

    return "\n".join([line(columns), "|" + "---|" * len(columns), *map(line, rows)])


def _facts(facts: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"- {inline(label)}: {_code(one_line(fact, 1000))}" for label, fact in facts if fact)


def _part(part: Part, diff: int, message: int) -> Iterator[str]:
    report, level = part.report, "###" if part.name else "##"
    if part.name:
        yield f"## {inline(part.name)}: {report['verdict']}"
    yield from map(inline, report.get("error", "").split("\n")[:20])
    yield _facts(summary.about(report))
    if report["checks"]:
        rows = [
            (check["name"], check["verdict"], summary.tally(check["findings"])) for check in report["checks"]
        ]
        yield _table(["check", "verdict", "probes"], rows)
    if message:
        fixes = summary.fixes(report)
        yield f"{level} What to fix" if fixes else ""
        for fix in fixes:
            yield from _fix(report, fix, diff, message)
        for table in report["tables"]:
            yield from (
                f"{level} {inline(table['title'])}",
                _table(table["columns"], table["rows"][:200], message),
            )
        yield from _other_probes(report, message)
    yield from (f"{level} This run", _facts(document.circumstances(report)))


def _fix(report: Mapping[str, Any], fix: summary.Fix, diff: int, message: int) -> Iterator[str]:
    for check, finding in fix.findings:
        name = inline(f"{check}, {finding['probe']}")
        yield f"**{finding['verdict']}** {name}: {inline(finding['message'], message)}"
        if finding["counterexample"] and diff:
            script = document.script_of(report, check, finding)
            yield inline(example_title(finding)) + (
                f"; to measure it again, {_code('bash ' + script)}" if script else ""
            )
            lines = "\n".join(diff_lines(finding["counterexample"], diff))
            yield f"{_fence(lines, 3)}diff\n{lines}\n{_fence(lines, 3)}" if lines else ""
    rule, remedy = fix.first["rule"], fix.first["remedy"] or ""
    if remedy and diff:
        # The manual's remedies are Markdown already. A judge's may hold users' text.
        yield "Remedy: " + (remedy if remedy == remedy_of(rule or "") else inline(remedy))
    if rule:
        yield f"Rule {_code(rule)}, in references/rules.md"


def _other_probes(report: Mapping[str, Any], message: int) -> Iterator[str]:
    rows = [
        (check["name"], finding["probe"], finding["verdict"], finding["message"])
        for check in report["checks"]
        for finding in check["findings"]
        if finding["verdict"] in ("PASS", "SKIP")
    ]
    if rows:
        yield "<details><summary>Probes that passed or were skipped</summary>"
        yield from (_table(["check", "probe", "verdict", "finding"], rows, message), "</details>")
