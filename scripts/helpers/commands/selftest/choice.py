"""Which cases to run: all of the tables', or the named ones."""

from __future__ import annotations

from typing import Sequence

from helpers.base.errors import HarnessError, suggestion
from helpers.commands.selftest import change_cases, code_cases, evaluator_cases, text_cases
from helpers.commands.selftest.case import Case

_TABLES = (code_cases, text_cases, evaluator_cases, change_cases)
CASES: tuple[Case, ...] = tuple(case for table in _TABLES for case in table.CASES)


def chosen(names: Sequence[str]) -> list[Case]:
    cases = {case.name: case for case in CASES}
    for name in names:
        if name not in cases:
            raise HarnessError(
                f"no case is called {name!r}{suggestion(name, cases) or '; --list names them'}"
            )
    return [case for name, case in cases.items() if name in names or not names]
