"""Save a failing trial as a counterexample: its text for the reports, and its files for report_dir."""

from __future__ import annotations

import json
from typing import Mapping

from helpers.base.numbers import as_json
from helpers.base.textfiles import read_bytes
from helpers.search.planner import Planner
from helpers.search.subjects import Subjects
from helpers.search.trials import Trial
from helpers.trees.patches import File, Tree, decode
from helpers.trees.unified import unified

_TEXT_LIMIT = 200_000


def save_example(
    planner: Planner, probe: str, before: Tree, after: Tree, facts: Mapping[str, object]
) -> None:
    """The two trees hold all that the reader gets to see, so of a project only the files that differ."""
    sides = {"before": before, "after": after}
    names = sorted({*before.sizes(), *after.sizes()})

    def text(tree: Tree) -> str:
        heading = b"==> %s <==\n" if names[1:] or facts.get("folder") else b"%.0s"
        files = ((name, tree.file(name) or File()) for name in tree.sizes())
        parts = (heading % name.encode("utf-8", "surrogateescape") + file.data for name, file in files)
        return b"".join(parts)[:_TEXT_LIMIT].decode("utf-8", "surrogateescape")

    home = f"{planner.check}/examples/{probe}"
    patch = unified(before, after).decode("utf-8", "surrogateescape")
    texts = {side: text(tree) for side, tree in sides.items()}
    planner.run.save(home + ".json", {**texts, "patch": patch, "name": "".join(names[:1]), **facts})
    for side, tree in sides.items():
        with open(planner.run.path(f"{home}.{side}"), "wb") as out:
            out.write(tree.encode())


def save_trial(subjects: Subjects, planner: Planner, trial: Trial, is_shrunk: bool) -> None:
    after = trial.row
    before = trial.control or after
    contents = [read_bytes(row.source) for row in (before, after)]
    trees = [
        decode(data) if subjects.are_folders else Tree("", {after.name: File(data)}) for data in contents
    ]
    if subjects.is_project:
        names = {name for tree in trees for name in tree.patch}
        trees = [Tree("", {name: tree.file(name) for name in names}) for tree in trees]
    facts: dict[str, object] = {
        "score_before": as_json(planner.result(before).score) if trial.control else None,
        "score_after": as_json(planner.result(after).score),
        "name": after.name,
        "what": after.what,
        "edits": list(trial.edits),
        "shrunk": is_shrunk,
        "folder": subjects.are_folders,
    }
    if before.circumstances or after.circumstances or before.name != after.name:
        sides = {"before": before, "after": after}
        given = {
            side: {"name": row.name, **json.loads(row.circumstances or "{}")} for side, row in sides.items()
        }
        for circumstances in given.values():
            if "after" in circumstances:  # a scratch path would mean nothing once the run is over
                circumstances["after"] = "the same" if circumstances["after"] == after.source else "another"
        facts["circumstances"] = given
    save_example(planner, after.probes, trees[0], trees[1], facts)
