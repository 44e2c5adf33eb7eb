"""Print the selftest's results, or its list of cases."""

from __future__ import annotations

from helpers.base import tables
from helpers.base.errors import HarnessError, clipped, printable
from helpers.base.run import Run
from helpers.commands.selftest.case import Case
from helpers.commands.selftest.choice import chosen
from helpers.reports.render import publish


def _claim(case: Case) -> str:
    parts = [
        f"{verb} {', '.join(probes)}"
        for verb, probes in (("fails", case.fails), ("warns of", case.warns))
        if probes
    ]
    return clipped("; ".join(parts) or "passes", 70)


def list_cases(run: Run) -> None:
    publish(
        run, "\n".join(printable(f"{case.name:28} {case.example}: {_claim(case)}") for case in chosen([]))
    )


def render(run: Run) -> int:
    cases = chosen(run.load("cases.json"))
    results: dict[str, list[dict[str, str]]] = {}
    for row in tables.read(run.path("results.tsv")):
        results.setdefault(row["case"], []).append(row)
    if list(results) != [case.name for case in cases]:
        raise HarnessError("the judge left out some cases, so there is no verdict; check that awk works")
    lines = []
    names: dict[str, list[str]] = {"ok": [], "FAIL": [], "skip": []}
    for case in cases:
        outcome = results[case.name][0]["outcome"]
        names[outcome].append(case.name)
        lines.append(f"{outcome:5} {case.name:28} {_claim(case) if outcome == 'ok' else case.example}")
        lines += [f"        {clipped(row['detail'], 400)}" for row in results[case.name] if row["detail"]]
    if not names["ok"] + names["FAIL"]:
        raise HarnessError("nothing was tested: " + results[cases[0].name][0]["detail"])
    result = f"FAIL ({clipped(', '.join(names['FAIL']), 200)})" if names["FAIL"] else "PASS"
    untested = " - not tested on this system: " + ", ".join(names["skip"]) if names["skip"] else ""
    lines += [f"{len(names['ok'])} passed, {len(names['FAIL'])} failed", f"RESULT: {result}{untested}"]
    publish(run, "\n".join(map(printable, lines)))
    return 1 if names["FAIL"] else 0
