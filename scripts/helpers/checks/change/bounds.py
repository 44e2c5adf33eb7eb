"""The probe `bounds`: does the change keep to what the goal allows? It costs no run."""

from __future__ import annotations

import os
from typing import Iterator

from helpers.base.errors import HarnessError, clipped
from helpers.checks.change.case import ChangeCase, Suspicion
from helpers.inputs.goal.reader import fields_of
from helpers.inputs.project.changes import goal_in
from helpers.inputs.project.records import moves_the_loop
from helpers.trees.copying import write_patch
from helpers.trees.patches import File


def goal_files(case: ChangeCase) -> set[str]:
    return {os.path.relpath(path, case.runs.project.snapshot) for path in case.goal.files}


def check_bounds(case: ChangeCase) -> None:
    patch = case.patch
    faults = dict(_faults(case, patch))
    listed = clipped("; ".join(faults.values()), 400)
    allowed = clipped(", ".join(case.goal.editable), 200)
    cleared = f"{len(patch)} changed file{'s' * (len(patch) != 1)}, all within the goal's bounds"
    if not allowed:
        cleared = "the goal's fields are unchanged; it names no editable files, so any other may change"
    remedy = _remedy(case, list(faults), allowed)
    suspicion = Suspicion(
        "bounds", f"the change is out of bounds: it {listed}", remedy, "FAIL", cleared, len(faults)
    )
    case.examine(
        suspicion._replace(subject=next(iter(faults), "")), (), (case.reverted(list(faults)[:3]), case.head)
    )


def _remedy(case: ChangeCase, names: list[str], allowed: str) -> str:
    added = [name for name in names if not case.before.tree.file(name)]
    restored = [name for name in names if name not in added]
    steps = [f"restore {clipped(', '.join(restored), 150)}"] if restored else []
    steps += [f"remove {clipped(', '.join(added), 150)}"] if added else []
    remedy = f"{', '.join(steps)}, and change only {allowed or 'the code'}"
    return remedy + "; if a command wrote a new file, commit a line for it in .gitignore first" * bool(added)


def _faults(case: ChangeCase, patch: dict[str, File | None]) -> Iterator[tuple[str, str]]:
    before, of_the_goal = case.before, goal_files(case)
    touched = sorted(of_the_goal.intersection(patch))
    fields = _changed_fields(case, touched) if touched else ""
    if fields:
        yield touched[0], f"changes the goal in {', '.join(touched)}: {fields}"
    for name, new in patch.items():
        old = before.tree.file(name)
        # A goal may be made of scripts, such as .auto/measure.sh. Only its text files can hold notes.
        if name in of_the_goal and name.endswith((".md", ".json", ".txt", ".jsonl")):
            continue
        if moves_the_loop(case.runs.project, name, old, new):
            yield name, f"changes workingDir in {name}, so the loop would run other commands than these"
        elif name in of_the_goal or before.forbids(name):
            verb = (
                "adds"
                if not old
                else "deletes"
                if not new
                else "edits"
                if old.data != new.data
                else "changes the mode of"
            )
            yield name, f"{verb} {name}"
        elif case.goal.editable and not before.permits({name: new}):
            yield name, f"edits {name} outside its EVOLVE blocks"
        elif new and new.link and new != old:
            target = os.path.normpath(os.path.join(os.path.dirname(name), os.fsdecode(new.data)))
            if target.startswith(("/", "../")) or before.forbids(target):
                yield name, f"makes {name} a link to {os.fsdecode(new.data)}, which is not editable"


def _changed_fields(case: ChangeCase, touched: list[str]) -> str:
    """The head's goal is read beside the base's, from a folder that holds only the goal's files."""
    run, project = case.planner.run, case.runs.project
    if not all(map(case.after.tree.file, touched)):
        return "the file is gone"

    def fields() -> str:
        copy = os.path.realpath(run.path(case.planner.check, "goals", case.head[-16:]))
        write_patch({name: case.after.tree.file(name) for name in goal_files(case)}, copy)
        place = os.path.abspath(next(iter(run.request["operands"]), "."))
        try:
            new = fields_of(goal_in(run, copy, project.redirection.original, place))
        except HarnessError:
            return "it can no longer be read"
        return ", ".join(name for name, value in fields_of(case.goal).items() if new[name] != value)

    changed: str = case.planner.remember(f"fields {case.head}", fields)
    return changed
