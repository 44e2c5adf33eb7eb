"""Save a failing trial as a counterexample: its text for the reports, and its files for report_dir."""

from __future__ import annotations

from helpers.plan import Row
from helpers.planners.board import Board
from helpers.planners.subjects import Subjects
from helpers.planners.trials import Trial
from helpers.runner.copies import circumstances_of, write_copy
from helpers.runner.reading import as_json

_TEXT_LIMIT = 200_000


def save_example(subjects: Subjects, board: Board, trial: Trial, is_shrunk: bool) -> None:
    artifact, after = trial.artifact, trial.row
    before = trial.control or after
    home = f"{board.check}/examples/{after.probes}"

    def text(row: Row) -> str:
        content = artifact if row.source == artifact.source else artifact._replace(reduced=row.source)
        return subjects.language(artifact).show(subjects.read(content))[:_TEXT_LIMIT]

    example: dict[str, object] = {
        "before": text(before),
        "after": text(after),
        "score_before": as_json(board.result(before).score) if trial.control else None,
        "score_after": as_json(board.result(after).score),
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
    board.run.save(home + ".json", example)
    if board.settings["report_dir"]:
        for side, row in sides.items():
            write_copy(row.source, board.run.path(home, side, after.name), subjects.are_folders)
