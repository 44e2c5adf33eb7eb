"""report.html: one page with no script and nothing to fetch."""

from __future__ import annotations

import json
import os
import re
from typing import Any, Iterable, Iterator, Mapping

from helpers.base.errors import clipped
from helpers.base.textfiles import read_bytes
from helpers.reports import document, plots, summary
from helpers.reports.diffs import diff_lines
from helpers.reports.document import GENERATOR, Document, Finding, Part
from helpers.reports.svg import escaped
from helpers.reports.text import example_title

OPENING = f"<!DOCTYPE html>\n<!-- {GENERATOR} report -->\n"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_VERDICTS = ("PASS", "FAIL", "WARN", "SKIP", "ERROR")


def as_html(whole: Document) -> str:
    style = read_bytes(os.path.join(os.path.dirname(__file__), "page.css")).decode()
    lines = [
        '<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{whole.headline}: {whole.title}</title>",
        f"<style>\n{style}</style></head><body>",
        *_header(whole),
        "<main>",
        *(f"<h2>{escaped(table['title'])}</h2>{_table(table)}" for table in whole.tables),
        *(line for index, part in enumerate(whole.parts) for line in _part(part, f"m{index}")),
        "</main></body></html>",
    ]
    return OPENING + "\n".join(lines) + "\n"


def _badge(verdict: str) -> str:
    return f'<span class="badge {verdict}">{verdict}</span>'


def _anchor(*names: str) -> str:
    return escaped(document.folder_name(names[0], "-".join(names[1:])).replace("%", "_"))


def _link(words: str, *names: str) -> str:
    return f'<a href="#{_anchor(*names)}">{words}</a>'


def _facts(facts: Iterable[tuple[str, str]]) -> str:
    rows = (f"<dt>{escaped(label)}</dt><dd><code>{escaped(fact)}</code></dd>" for label, fact in facts)
    return f"<dl>{''.join(rows)}</dl>"


def _header(whole: Document) -> Iterator[str]:
    yield f'<header class="{whole.tone}"><small>{whole.title}</small><h1>{whole.headline}</h1>'
    yield f'<p class="note">{escaped(whole.summary)}</p>'
    links = []
    for index, (name, _, report) in enumerate(whole.parts):
        if name:
            links.append(_link(f"{_badge(summary.tone(report))} {escaped(name)}", f"m{index}"))
            continue
        yield from _about(report)
        for check in report["checks"]:
            links.append(_link(f"{_badge(check['verdict'])} {escaped(check['name'])}", "m0", check["name"]))
    yield from (f'<p class="note dim">{escaped(note)}</p>' for note in document.notes(whole))
    yield f"<nav>{''.join(links)}</nav></header>"


def _about(report: Mapping[str, Any]) -> Iterator[str]:
    if "error" in report:
        yield f'<p class="note">{escaped(report["error"])}</p>'
    yield _facts(summary.about(report))


def _table(table: Mapping[str, Any]) -> str:
    def row(cells: Iterable[str], tag: str) -> str:
        shown = (_badge(cell) if cell in _VERDICTS else escaped(cell) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in shown) + "</tr>"

    rows = "\n".join([row(table["columns"], "th"), *(row(cells, "td") for cells in table["rows"])])
    return f'<div class="card scroll"><table>{rows}</table></div>'


def _part(part: Part, key: str) -> Iterator[str]:
    report, level = part.report, "h3" if part.name else "h2"
    if part.name:
        yield f'<h2 id="{_anchor(key)}">{_badge(summary.tone(report))} {escaped(part.name)}</h2>'
        yield from ('<div class="card">', *_about(report), "</div>")
    figures = plots.figures(part.run, report)
    shown = ("Plots", figures and ['<div class="plots">', *figures, "</div>"])
    leads = bool(report["tables"])  # a plot of a long table is read before that table
    for heading, lines in (
        ("What to fix", [line for fix in summary.fixes(report) for line in _fix(report, fix, key)]),
        *[shown] * leads,
        *((escaped(table["title"]), [_table(table)]) for table in report["tables"]),
        ("Not tested", _untested(report)),
        ("Next", report["next"] and [f'<div class="card"><code>{escaped(report["next"])}</code></div>']),
        ("Checks", [line for check in report["checks"] for line in _check(report, check, key)]),
        *[shown] * (not leads),
        ("This run", list(_provenance(report))),
    ):
        if lines:
            yield from (f"<{level}>{heading}</{level}>", *lines)


def _fix(report: Mapping[str, Any], fix: summary.Fix, key: str) -> Iterator[str]:
    probes: dict[str, list[str]] = {}
    for check, finding in fix.findings:
        probes.setdefault(check, []).append(_link(escaped(finding["probe"]), key, check, finding["probe"]))
    links = "; ".join(f"<b>{escaped(check)}</b>: {', '.join(names)}" for check, names in probes.items())
    first = fix.first
    yield f'<div class="card fix {first["verdict"]}"><p>{_badge(first["verdict"])} {links}</p>'
    yield f"<p>{_with_code(clipped(first['message'], 600))}</p>"
    if first["counterexample"]:
        check = next(check for check, finding in fix.findings if finding is first)
        yield f"<p><small>{escaped(example_title(first))}</small></p>"
        yield from _example(first, document.script_of(report, check, first), 16)
    if first["remedy"]:
        yield f"<p><b>Remedy:</b> {_with_code(first['remedy'])}</p>"
    if first["rule"] and first["verdict"] == "FAIL":
        yield f"<p><small>Rule <code>{escaped(first['rule'])}</code>, in references/rules.md</small></p>"
    yield "</div>"


def _with_code(text: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", escaped(text))


def _untested(report: Mapping[str, Any]) -> list[str]:
    lines = [f"<p><b>{escaped(names)}</b>: {escaped(why)}</p>" for names, why in summary.untested(report)]
    return lines and ['<div class="card">', *lines, "</div>"]


def _check(report: Mapping[str, Any], check: Mapping[str, Any], key: str) -> Iterator[str]:
    name, shown = check["name"], " open" if check["verdict"] in ("FAIL", "WARN") else ""
    yield f'<details class="card" id="{_anchor(key, name)}"{shown}><summary>{_badge(check["verdict"])}'
    yield f"<b>{escaped(name)}</b> <small>{summary.tally(check['findings'])}</small></summary>"
    for finding in document.worst_first(check):
        yield f'<div class="finding" id="{_anchor(key, name, finding["probe"])}">'
        yield f"<div>{_badge(finding['verdict'])} {escaped(finding['probe'])}</div>"
        yield f'<div><p class="note">{escaped(finding["message"])}</p>'
        if finding["counterexample"]:
            yield f"<details><summary><small>{escaped(example_title(finding))}</small></summary>"
            yield from (*_example(finding, document.script_of(report, name, finding), 60), "</details>")
        yield "</div></div>"
    yield "</details>"


def _example(finding: Finding, script: str | None, limit: int) -> Iterator[str]:
    styles = {"+": ' class="added"', "-": ' class="removed"'}
    lines = diff_lines(finding["counterexample"], limit)
    if lines:
        spans = (f"<span{styles.get(line[0], '')}>{escaped(line)}</span>" for line in lines)
        yield f"<pre>{''.join(spans)}</pre>"
    if script:
        yield f"<p><small>Measure it again: <code>bash {escaped(script)}</code></small></p>"


def _provenance(report: Mapping[str, Any]) -> Iterator[str]:
    settings = [
        (key, value if isinstance(value, str) else json.dumps(value))
        for key, value in report["settings"].items()
        if value not in (None, [])
    ]
    yield f'<div class="card">{_facts(document.circumstances(report))}</div>'
    yield f'<details class="card"><summary>Settings</summary>{_facts(settings)}</details>'
