"""Which cases to run: those of the table and one for each example evaluator, or the named ones."""

from __future__ import annotations

import os
from typing import Iterator, Sequence

from helpers.base.errors import HarnessError, suggestion
from helpers.base.textfiles import read_text
from helpers.commands.selftest import code_cases, project_cases, text_cases
from helpers.commands.selftest.case import EXAMPLES, Case

CASES = (*code_cases.CASES, *text_cases.CASES, *project_cases.CASES)


def evaluator_cases() -> Iterator[Case]:
    """A file `expected` holds `pass` or the probes that must FAIL, then text for the first one's message."""
    folder = os.path.join(EXAMPLES, "evaluators")
    for name in sorted(os.listdir(folder)) if os.path.isdir(folder) else []:
        path = os.path.join(folder, name, "expected")
        if not os.path.isfile(path):
            continue
        first, text, *_ = [line.strip() for line in read_text(path, limit_mb=1).splitlines()] + ["", ""]
        probes = first.replace(",", " ").split()
        if not probes:
            raise HarnessError(f"{path}, line 1: expected `pass`, or the probes that must FAIL")
        fails = {} if probes == ["pass"] else {**dict.fromkeys(probes, ""), probes[0]: text}
        yield Case(f"evaluator-{name}", f"evaluators/{name}", fails=fails)


def chosen(names: Sequence[str]) -> list[Case]:
    cases = {case.name: case for case in (*CASES, *evaluator_cases())}
    for name in names:
        if name not in cases:
            raise HarnessError(
                f"no case is called {name!r}{suggestion(name, cases) or '; --list names them'}"
            )
    return [case for name, case in cases.items() if name in names or not names]
