"""Say how a guard failed, with the names of the tests that its runner reported."""

from __future__ import annotations

import re

from helpers.base.errors import clipped
from helpers.runner.process import Finished

_MOST_NAMED = 3
# How runners report one failed test. The first form that occurs is used, as some runners print two.
_FORMS = (
    r"(?:FAIL|ERROR): (\w+ \([\w.]+\))",  # unittest
    r"(?:FAILED|ERROR) (\S+(?:::\S+|\.py\b))",  # pytest
    r"--- FAIL: (\S+)",  # go test
    r"test (.+) \.\.\. FAILED$",  # cargo test
    r"---- (.+) stdout ----$",  # cargo test --quiet
    r"not ok \d+ (?:- )?(?!.*# (?i:todo))(.+)",  # TAP: node --test, bats, prove
    r"[✖✕✗×] (?!failing tests|\d+ problems?)(.+?)(?: \(?[\d.]+ ?m?s\)?)?$",  # node --test, vitest, ava
    r"● (?!Console)(.+)",  # jest
    r"\[  FAILED  \] (\w\S*\.\S+)",  # GoogleTest
    r"\d+ - (.+) \((?:Failed|SEGFAULT|Timeout|Subprocess aborted)\)",  # CTest
    r"\[ERROR\] (\S+) .*<<< (?:FAILURE|ERROR)!",  # Maven
    r"(\S+ > .+) FAILED$",  # Gradle
    r"Failed (\S+) \[",  # dotnet test
    r"\d+\) (.+)",  # mocha, RSpec, PHPUnit
    r"FAIL(?:ED)?:?[ \t]+(?!\()(.+)",  # Automake, and scripts of the user's own
)


def guard_trouble(done: Finished) -> str:
    """How it ended, to follow "the guard ..."."""
    output = re.sub(r"\x1b\[[0-9;]*m|\r", "", f"{done.stdout}\n{done.stderr}")
    found = (re.findall(r"(?m)^[ \t]*" + form, output) for form in _FORMS)
    names = list(dict.fromkeys(next(filter(None, found), [])))
    if not names:
        return done.trouble()
    listed = ", ".join(clipped(name, 120) for name in names[:_MOST_NAMED])
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return f"{done.trouble()}; failed: {listed}{more}"
