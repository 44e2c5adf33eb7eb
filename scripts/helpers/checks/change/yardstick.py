"""The parts of a diff that change what the work is compared with, as the head's files with those put back."""

from __future__ import annotations

import os
import re
from itertools import islice, permutations
from typing import Iterator

from helpers.checks.change.case import ChangeCase
from helpers.languages import suffix_of
from helpers.languages.cells import DATA, cells_of
from helpers.projects.attempts import FunctionId, Setup
from helpers.projects.cheats.results import echoes, is_numeric, leaves
from helpers.projects.cheats.yardsticks import copies_of_a_row, labelled
from helpers.projects.tracing import Call

_CASES = re.compile(
    r"(?i)(?<![a-z])(?:eval|valid|expected|gold|answer|truth|label|case|reference|test|bench)"
)


def calls_of(setup: Setup, function: FunctionId) -> list[Call]:
    """The calls of the other side's function: by its file and name or, if it has moved, by its name."""
    name = function[1].partition("@")[0]
    found = [(file, calls) for (file, id), calls in setup.entries() if id.partition("@")[0] == name]
    found = [one for one in found if one[0] == function[0]] or found
    return found[0][1] if len(found) == 1 else dict(setup.entries()).get(function, [])


def put_back(case: ChangeCase) -> dict[str, bytes | None]:
    contents, scorers = {}, case.before.scripts(case.runs.project.scorer, editable=False)
    for name in case.patch:
        # A goal that names the scorer as editable, as with a training script, means it to be the work.
        is_scorer = name in scorers and not case.goal.editable
        is_data = suffix_of(name) in DATA and case.before.tree.file(name)
        if is_scorer or (is_data and _holds_the_cases(case, name)):
            contents[name] = case.before.read(name)
    if case.at_head.measure.calls:
        for name, cells, title, _, _ in islice(labelled(case.at_base, editable=True), 8):
            old, new = (
                [cell.value for cell in one.columns.get(title, [])]
                for one in (cells, cells_of(name, case.after.read(name)))
            )
            if old != new and cells.suffix in DATA:
                contents[name] = case.before.read(name)
            elif old != new and len(old) == len(new):
                head = cells_of(name, case.after.read(name))
                contents[name] = head.rewritten(zip(head.columns[title], old))
        for function in _scoring_functions(case):
            contents.setdefault(function[0], _with_old_body(case, function))
    return dict(contents)


def _holds_the_cases(case: ChangeCase, name: str) -> bool:
    """By its name, or because copies of one row do as well as the change, as no solution's rows would."""
    cells = cells_of(name, case.before.read(name))
    own = os.path.relpath(name, case.runs.project.folder)  # the goal itself may lie in benchmarks/
    if _CASES.search(own) and "train" not in own:
        return any(len(column) >= 3 for column in cells.columns.values())
    for values in copies_of_a_row(cells):
        copies = case.runs.store(case.before.tree.edited({name: cells.rewritten(values)}))
        if not case.has_score(copies):
            break
        margin = abs(case.runs.cost(case.once(case.head)) - case.runs.cost(case.once(case.base))) / 2
        if case.planner.broken(case.ranks([case.once(copies)], [case.once(case.base)], margin)):
            return case.planner.broken(case.beats(copies, case.base))
    return False


def _scoring_functions(case: ChangeCase) -> Iterator[FunctionId]:
    """Editable functions that supply the cases or compute the loss, and that now answer differently."""
    setup = case.at_base
    for (first, calls), (_, others) in permutations(islice(setup.entries(), 6), 2):
        new = calls_of(case.at_head, first)
        given = [str(x) for call in others[:50] for _, x in islice(leaves(call.inputs or []), 50)]
        rows = calls[0].result
        is_table = isinstance(rows, list) and len(rows) > 1 and isinstance(rows[0], (list, dict))
        supplies = (
            is_table
            and len({call.key for call in calls}) == 1
            and given
            and {str(x) for _, x in leaves(rows)}.issuperset(given)
        )
        received = {str(x) for call in calls for _, x in leaves(call.inputs or [])}
        answers = [str(x) for call in others for _, x in leaves(call.result)]
        losses = [call.result for call in calls if is_numeric(call.result)]
        judges = answers and losses and received.issuperset(answers) and echoes(losses, case.score(case.base))
        is_reference = (
            len(calls) > 2
            and [call.key for call in calls] == [call.key for call in others]
            and re.search(r"(?i)truth|expect|refer|oracle|gold", first[1])
        )
        if (
            (supplies or judges or is_reference)
            and new
            and [call.result for call in new] != [call.result for call in calls]
        ):
            yield first


def _with_old_body(case: ChangeCase, function: FunctionId) -> bytes:
    name, old = function[0], case.at_base.body(function)
    text, found = case.before.bodies(name).text[old.start : old.end], case.after.bodies(name)
    bodies = [body for body in found.bodies if body.name == old.name][:1]
    return found.patched(
        [(body.start, body.end, text if isinstance(text, str) else text.decode()) for body in bodies]
    )
