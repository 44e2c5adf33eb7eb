"""junit.xml: a suite for each check and a case for each probe. A WARN passes, with its text as output."""

from __future__ import annotations

from typing import Iterator
from xml.etree.ElementTree import Element, SubElement, tostring

from helpers.base.errors import printable
from helpers.reports.diffs import diff_lines
from helpers.reports.document import GENERATOR, Document, Finding, Part
from helpers.reports.text import example_title

OPENING = f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {GENERATOR} report -->\n'
_ELEMENTS = {"FAIL": "failure", "ERROR": "error", "SKIP": "skipped"}


def as_junit(whole: Document) -> str:
    suites = [suite for part in whole.parts for suite in _suites(part)]
    if not whole.parts or whole.parts[0].name:
        rows = (" | ".join(row) for table in whole.tables for row in (table["columns"], *table["rows"]))
        case = _case("comparison", "recommendation", whole.verdict, whole.summary, "\n".join(rows))
        suites.insert(0, _counted("testsuite", "comparison", [case]))
    root = _counted("testsuites", GENERATOR, suites)
    del root.attrib["skipped"]  # Jenkins's schema has it only on a suite
    return OPENING + tostring(root, encoding="unicode") + "\n"


def _xml_text(text: str) -> str:
    """XML 1.0 cannot hold control characters, U+FFFE or U+FFFF, even as references."""
    return printable(text).replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")


def _suites(part: Part) -> Iterator[Element]:
    prefix = part.name + "." if part.name else ""
    if "error" in part.report:
        case = _case(prefix + "harness", "run", "ERROR", part.report["error"], "")
        yield _counted("testsuite", prefix + "harness", [case])
    for check in part.report["checks"]:
        name = prefix + check["name"]
        cases = [
            _case(name, finding["probe"], finding["verdict"], finding["message"], _details(finding))
            for finding in check["findings"]
        ]
        yield _counted("testsuite", name, cases)


def _details(finding: Finding) -> str:
    lines = []
    if finding["counterexample"]:
        lines += [example_title(finding) + ":", *diff_lines(finding["counterexample"], 40)]
    if finding["rule"] and finding["verdict"] in ("FAIL", "WARN"):
        lines.append(f"rule: {finding['rule']} (references/rules.md)")
    return "\n".join(lines)


def _case(suite: str, name: str, verdict: str, message: str, details: str) -> Element:
    case = Element("testcase", classname=_xml_text(suite), name=_xml_text(name), time="0")
    if verdict in _ELEMENTS:
        child = SubElement(case, _ELEMENTS[verdict], message=_xml_text(message))
    else:
        child = SubElement(case, "system-out")
    if verdict != "SKIP":
        child.text = _xml_text(f"{verdict}: {message}\n{details}".rstrip("\n"))
    return case


def _counted(tag: str, name: str, children: list[Element]) -> Element:
    parent = Element(tag, name=_xml_text(name))
    parent.extend(children)
    counted = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for attribute, kind in counted.items():
        parent.set(attribute, str(len(list(parent.iter(kind)))))
    parent.set("time", "0")  # calls are shared between probes, so no probe has a time of its own
    parent.text = "\n"
    for child in children:
        child.tail = "\n"
    return parent
