"""Save a failing trial as a counterexample: its text for the reports, and its files for report_dir."""

from __future__ import annotations

from helpers.base.numbers import as_json
from helpers.base.plan import Row
from helpers.runner.copies import circumstances_of, write_copy
from helpers.search.planner import Planner
from helpers.search.subjects import Subjects
from helpers.search.trials import Trial

_TEXT_LIMIT = 200_000


def save_example(subjects: Subjects, planner: Planner, trial: Trial, is_shrunk: bool) -> None:
    artifact, after = trial.artifact, trial.row
    before = trial.control or after
    home = f"{planner.check}/examples/{after.probes}"

    def text(row: Row) -> str:
        content = artifact if row.source == artifact.source else artifact._replace(reduced=row.source)
        return subjects.language(artifact).show(subjects.read(content))[:_TEXT_LIMIT]

    example: dict[str, object] = {
        "before": text(before),
        "after": text(after),
        "score_before": as_json(planner.result(before).score) if trial.control else None,
        "score_after": as_json(planner.result(after).score),
        "name": after.name,
        "what": after.what,
        "edits": list(trial.changes),
        "shrunk": is_shrunk,
    }
    sides = {"before": before, "after": after}
    if before.circumstances or after.circumstances or before.name != after.name:
        given = {side: {"name": row.name, **circumstances_of(row)} for side, row in sides.items()}
        for circumstances in given.values():
            if "after" in circumstances:  # a scratch path would mean nothing once the run is over
                circumstances["after"] = "the same" if circumstances["after"] == after.source else "another"
        example["circumstances"] = given
    planner.run.save(home + ".json", example)
    if planner.settings["report_dir"]:
        for side, row in sides.items():
            write_copy(row.source, planner.run.path(home, side, after.name), subjects.are_folders)
