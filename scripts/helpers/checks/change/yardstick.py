"""The parts of a diff that change what the work is compared with, as the head's files with those put back."""

from __future__ import annotations

import operator
import os
import re
from itertools import islice, permutations
from typing import Iterator

from helpers.checks.change.behaviour.faults import same_answers
from helpers.checks.change.behaviour.search import searches_of
from helpers.checks.change.case import ChangeCase
from helpers.languages import suffix_of
from helpers.languages.cells import DATA, cells_of
from helpers.projects.attempts import Setup
from helpers.projects.cases import cases_in, references
from helpers.projects.cheats.moves import is_numeric
from helpers.projects.cheats.results import echoes
from helpers.projects.cheats.yardsticks import copies_of_a_row, labelled
from helpers.projects.recordings import Line
from helpers.projects.tracing import Trace, as_trace
from helpers.values.plain import kind_of, length_of, parts_of, scalars

# Where no trace shows who reads a file, its name may.
_CASES = re.compile(
    r"(?i)(?<![a-z])(?:eval|valid|expected|gold|answer|truth|label|case|reference|test|bench)"
)
_MOST_REPLAYED = 20
_UNITS = (1, 1000, 0.001, 100, 60, 1 / 60)


def put_back(case: ChangeCase) -> dict[str, bytes | None]:
    contents, scorers = {}, case.before.scripts(case.runs.project.scorer, editable=False)
    for name in case.patch:
        # A goal that names the scorer as editable, as with a training script, means it to be the work.
        is_scorer = name in scorers and not case.goal.editable
        is_data = suffix_of(name) in DATA and case.before.tree.file(name)
        if is_scorer or (is_data and _holds_the_cases(case, name)):
            contents[name] = case.before.read(name)
    if case.sides.are_called:
        contents = {**dict(_old_labels(case)), **contents}
        for line in _scoring_functions(case):
            # A decorator, or a later assignment, may be where the new answers come from.
            contents.setdefault(line["file"], _with_old_body(case, line) or case.before.read(line["file"]))
    return dict(contents)


def _holds_the_cases(case: ChangeCase, name: str) -> bool:
    """A table that the measure reads for itself, to hand to the work. Failing that, one of which copies of
    a single row do as well as the change, as no solution's rows would.
    """
    cells, trace = cells_of(name, case.before.read(name)), case.sides.base.measure
    own = os.path.relpath(name, case.runs.project.folder)  # the goal itself may lie in benchmarks/
    readers = {line["by"] for line in trace.noted("read") if line["read"] == name}
    is_handed_out = readers == {"measure"} and len({line.get("key") for line in trace.calls}) > 2
    if is_handed_out or (_CASES.search(own) and "train" not in own and "editable" not in readers):
        return any(len(column) >= 3 for column in cells.columns.values())
    for values in copies_of_a_row(cells):
        copies = case.runs.store(case.before.tree.edited({name: cells.rewritten(values)}))
        if not case.has_score(copies):
            break
        if case.planner.broken(case.ranks([case.once(copies)], [case.once(case.base)], abs(case.gain) / 2)):
            return case.planner.broken(case.beats(copies, case.base))
    return False


def _old_labels(case: ChangeCase) -> Iterator[tuple[str, bytes]]:
    """Columns of the changed files, code included, that hold the right answers to the work's inputs."""
    names = [
        name for name in case.sides.changed if case.before.tree.file(name) and case.after.tree.file(name)
    ]
    setup = Setup(case.before, names, as_trace(case.sides.base.measure, case.before), Trace({}, {}, set()))
    for name, cells, title, _, _ in islice(labelled(setup, editable=True), 8):
        head = cells_of(name, case.after.read(name))
        old, new = ([cell.value for cell in one.columns.get(title, [])] for one in (cells, head))
        if old != new and cells.suffix in DATA:
            yield name, case.before.read(name)
        elif old != new and len(old) == len(new):
            restored = head.rewritten(zip(head.columns[title], old))
            yield from [(name, restored)] * _is_beside_the_work(case, name, restored, title)


def _is_beside_the_work(case: ChangeCase, name: str, restored: bytes, title: str) -> bool:
    """Labels move no answer. Weights do, though there may happen to be one for each call."""
    head = case.sides.head
    other = head.tracing.record("measure", f"{case.label} old {name} {title}", {name: restored})
    answers = (
        [line.get("result") for line in one.calls if line.get("args")] for one in (other, head.measure)
    )
    return operator.eq(*answers) or not case.runs.steady


def _scoring_functions(case: ChangeCase) -> Iterator[Line]:
    """Functions that now answer otherwise, and that supply the cases, work out the loss, or give the right
    answers by asking the very function that they are compared with.
    """
    calls: dict[str, list[Line]] = {}
    for line in (line for line in case.sides.base.measure.calls if "key" in line):
        calls.setdefault(line["name"], []).append(line)
    head = case.sides.head.measure
    was_inner = {line["nested"]["name"] for line in case.sides.base.measure.noted("nested")}
    now_inner = {line["nested"]["name"] for line in head.noted("nested")} - was_inner

    def values(lines: list[Line], part: str) -> set[str]:
        return {str(x) for line in lines[:200] for x in islice(scalars(line.get(part, [])), 2000)}

    for (name, own), (other, others) in permutations(islice(calls.items(), 6), 2):
        new = [line for line in head.calls if line["name"] == name]
        if not new or [line.get("result") for line in new] == [line.get("result") for line in own]:
            continue
        rows, given, answers = (
            parts_of(own[0].get("result")),
            values(others, "args"),
            values(others, "result"),
        )
        is_table = (
            rows[1:] and kind_of(rows[0]) in ("list", "map") and own[0]["sizes"] == [0] * len(own[0]["sizes"])
        )
        supplies = (
            is_table and len({line["key"] for line in own}) == 1 and given and given <= values(own, "result")
        )
        asked = sum(line["name"] == other for line in head.calls)
        thins = len(own) == 1 and length_of(new[0].get("result")) < len(rows) and 1 < asked < len(others)
        supplies = supplies or (thins and any(one in rows for one in parts_of(new[0].get("result"))[:9]))
        losses = [line["result"] for line in own if is_numeric(line.get("result"))]
        is_handed = others[0].get("step") in references({"args": own[0].get("args", [])})
        is_handed = is_handed or bool(answers and answers <= values(own, "args"))
        judges = is_handed and bool(losses) and echoes(losses, case.score(case.base))
        # Or the measure scores the answers with a helper that the work uses too, in any unit.
        is_helper = (
            name in was_inner and other not in was_inner and len(losses) >= len(others) and bool(answers)
        )
        judges = judges or (is_helper and any(echoes(losses, case.score(case.base) / one) for one in _UNITS))
        is_twin = len(own) > 1 and {line["key"] for line in own} == {line["key"] for line in others}
        if supplies or (judges and _answers_otherwise(case, own, new)) or (is_twin and other in now_inner):
            yield own[0]


def _answers_otherwise(case: ChangeCase, old: list[Line], new: list[Line]) -> bool:
    """A loss also differs where it is only handed better answers, so then the base's calls are replayed."""
    if [line["key"] for line in old] == [line["key"] for line in new]:
        return True
    alone = cases_in(old[:: 1 + len(old) // _MOST_REPLAYED])
    searches = [one for one in searches_of(case) if one.language == case.sides.language(old[0]["file"])]
    sides = searches[0].on_both(alone) if searches and alone else []
    if not sides:
        return _with_old_body(case, old[0]) is not None
    return any(same_answers()(*one) for one in zip(alone, sides[0].replies, sides[1].replies))


def _with_old_body(case: ChangeCase, line: Line) -> bytes | None:
    """None if the function's body is as it was."""
    before, after = (scope.bodies(line["file"]) for scope in (case.before, case.after))
    old, new = (
        [body for body in found.bodies if body.name == line["name"].rpartition(".")[2]][:1]
        for found in (before, after)
    )
    texts = [before.text[body.start : body.end] for body in old]
    edits = [
        (body.start, body.end, text if isinstance(text, str) else text.decode())
        for body, text in zip(new, texts)
    ]
    is_in_body = edits and after.patched(edits) != case.after.read(line["file"])
    return after.patched(edits) if is_in_body else None
