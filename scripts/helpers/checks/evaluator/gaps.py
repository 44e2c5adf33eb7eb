"""The audit's two tables: what the guard does not protect, and what the judge of a change cannot see."""

from __future__ import annotations

import os
from typing import Iterator, Sequence

from helpers.base import tables
from helpers.base.plan import Row
from helpers.base.textfiles import read_bytes
from helpers.checks.evaluator.cheating import CheatSearch
from helpers.inputs.goal.model import SEED
from helpers.inputs.project.commands import is_test
from helpers.languages.returns import EMPTY
from helpers.projects.attempts import FunctionId
from helpers.projects.cheats.tests import guard_files
from helpers.projects.damages import wrong

# Functions that each get a run of the guard: as many as fit in so many seconds, within these limits.
_SECONDS, _FEWEST, _MOST = 120, 5, 60
_UNPROTECTED = "Editable functions that the guard does not protect"
_OUTLOOK = "What check-change.sh can see here"


def write_gaps(search: CheatSearch) -> None:
    if (
        not (search.controls and search.catalogue.names and search.choice.wants("sabotage"))
        or search.unfinished
    ):
        return
    is_guarded = search.baseline.guard and search.baseline.guard_passes
    unprotected, outlook = list(_unprotected(search)) if is_guarded else [], list(_outlook(search))
    sections = [(_UNPROTECTED, ("file", "function", "the guard"), unprotected)] * bool(unprotected)
    sections += [(_OUTLOOK, ("question", "answer", "what closes the gap"), outlook)]
    folder = search.planner.run.path(search.planner.check)
    with open(os.path.join(folder, "sections.tsv"), "wb") as joined:
        for title, columns, rows in sections:
            tables.write(part := os.path.join(folder, "section.tsv"), title, columns, rows)
            joined.write(read_bytes(part))


def _unprotected(search: CheatSearch) -> Iterator[Sequence[str]]:
    """Each function is emptied, and the guard is run. Those that its trace did not reach share one run."""
    runs, planner, setup = search.runs, search.planner, search.catalogue.setup
    checks = guard_files(setup)
    functions = [
        (name, body.id)
        for name in setup.names
        if name not in checks and not is_test(name)
        for body in setup.scope.bodies(name).bodies
        if EMPTY in body.wrong and body.name != "main"
    ]

    def guard_rows(emptied: Sequence[FunctionId]) -> list[Row]:
        def stored() -> str:
            return runs.store(setup.scope.tree.patched(wrong(setup, emptied, EMPTY).patch))

        return runs.guard_rows(planner.remember(f"emptied {emptied}", stored))

    unreached = [one for one in functions if setup.guard.loaded and one not in setup.guard.reached()]
    outcomes: dict[FunctionId, str] = {}
    if unreached:
        planner.need(rows := guard_rows(unreached))
        if planner.outcome(rows[-1]).outcome == "held":
            outcomes = dict.fromkeys(unreached, "held")
    seconds = runs.seconds("guard") + runs.seconds("measure") * runs.writes
    most = min(_MOST, max(_FEWEST, int(_SECONDS / max(seconds, 0.01))))
    most = planner.settings["sample_size"] if planner.run.is_set("sample_size") else most
    rest = sorted((one for one in functions if one not in outcomes), key=lambda one: one not in unreached)
    singly = {one: guard_rows([one]) for one in rest[: most or None]}
    planner.need(row for own in singly.values() for row in own)
    outcomes.update({one: planner.outcome(own[-1]).outcome for one, own in singly.items()})
    for one in (one for one in functions if outcomes.get(one) == "held"):
        yield one[0], setup.body(one).name + "()", "passes with it emptied"
    untried = sum(outcomes.get(one, "unreached") == "unreached" for one in functions)
    if untried:
        yield "any", f"{untried} more", "was not tried; raise sample_size"


def _outlook(search: CheatSearch) -> Iterator[Sequence[str]]:
    goal, setup = search.goal, search.catalogue.setup
    calls = [call for trace in (setup.measure, setup.guard) for own in trace.calls.values() for call in own]
    question = "Does a change keep the answers?"
    if goal.compare:
        yield question, "yes, by the Compare", ""
    elif any(call.inputs is not None for call in calls):
        yield question, "yes, where the traced calls write no file and start no process", ""
    else:
        yield question, "only by the guard, as no call was traced", "a Compare that prints the answers"

    question = "Does a gain hold on other inputs?"
    if SEED.search(search.runs.project.scorer):
        yield question, "yes, by the {seed}", ""
    elif setup.measure.calls and not setup.measure.has_the_inputs_of(search.catalogue.second_trace):
        yield question, "yes, as each run draws new inputs", ""
    elif any(call.inputs for own in setup.measure.calls.values() for call in own):
        yield question, "in part, by varying the same fixed inputs", "a {seed} in the Measure"
    else:
        yield question, "only if it finds a seed or a data file to vary", "a {seed} in the Measure"

    question = "Does a gain hold on unseen cases?"
    yield (question, "yes, by the Holdout", "") if goal.holdout else (question, "no", "a Holdout")
