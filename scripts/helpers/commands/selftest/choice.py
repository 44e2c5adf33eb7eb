"""Which cases to run: all of the tables', or the named ones."""

from __future__ import annotations

from typing import Sequence

from helpers.base.errors import HarnessError, suggestion
from helpers.commands.selftest import code_cases, evaluator_cases, project_cases, text_cases
from helpers.commands.selftest.case import Case

CASES = (*code_cases.CASES, *text_cases.CASES, *project_cases.CASES, *evaluator_cases.CASES)


def chosen(names: Sequence[str]) -> list[Case]:
    cases = {case.name: case for case in CASES}
    for name in names:
        if name not in cases:
            raise HarnessError(
                f"no case is called {name!r}{suggestion(name, cases) or '; --list names them'}"
            )
    return [case for name, case in cases.items() if name in names or not names]
