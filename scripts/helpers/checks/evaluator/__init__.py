"""Plan the audit of an evaluator: unchanged code, one traced run, then the cheats and the damages."""

from __future__ import annotations

from helpers.checks.evaluator import facts
from helpers.checks.evaluator.baseline import measure_baseline, top_up
from helpers.checks.evaluator.cheating import CheatSearch
from helpers.checks.evaluator.gaps import write_gaps
from helpers.projects.choice import Choice
from helpers.search.planner import Planner


def plan(planner: Planner) -> None:
    choice = Choice(planner)
    baseline = measure_baseline(planner)
    search = CheatSearch(baseline, choice)
    search.run()
    baseline = top_up(baseline) if choice.wants("noise") else baseline
    write_gaps(search)
    facts.write(baseline, search)
