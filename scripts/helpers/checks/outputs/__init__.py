"""The probes of a scorer of outputs, which the checks of verify.sh call on a corpus of text or records."""

from __future__ import annotations

import importlib

from helpers.base.probes import PROBES
from helpers.languages.prose.outputs import TextLanguage
from helpers.search.probe_table import is_waived
from helpers.search.subjects import Subjects


def run_probe(subjects: Subjects, probe: str, skip: str = "") -> dict[str, dict[str, object]]:
    """Run a probe that has a module of its name here. Gives its row of the probe table, if it applies."""
    languages = [one for one in subjects.languages() if isinstance(one, TextLanguage)]
    if not languages or (probe == "row-order" and all(one.unit == "line" for one in languages)):
        return {}
    if skip or is_waived(subjects.planner, PROBES[probe]):
        return {probe: {"skip": skip}}
    return {probe: importlib.import_module(f"{__name__}.{probe.replace('-', '_')}").plan(subjects)}
