"""The cases of the selftest on text and records."""

from __future__ import annotations

from helpers.commands.selftest.case import Case

CASES: tuple[Case, ...] = ()
