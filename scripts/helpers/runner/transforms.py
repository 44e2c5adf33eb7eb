"""Run one of the user's edits as `EDIT SOURCE DESTINATION`, and keep what it wrote as `made`."""

from __future__ import annotations

import os

from helpers.base.plan import Measured, Row
from helpers.base.run import Run
from helpers.base.textfiles import read_bytes
from helpers.runner import process
from helpers.runner.copies import circumstances_of
from helpers.runner.project_copy import copy_for
from helpers.trees.copying import changes_in
from helpers.trees.patches import decode


def transform(run: Run, row: Row, timeout: float) -> Measured:
    kind = "file" if run.settings["corpus_unit"] == "file" else "folder"
    with copy_for(run, row) as copy:
        destination = os.path.join(copy.home, "destination", row.name)
        os.mkdir(os.path.dirname(destination))
        try:
            done = process.call([circumstances_of(row)["program"], copy.path, destination], timeout)
        except OSError as error:
            return Measured(
                row.id, "crash", detail=f"could not be started ({error.strerror}); check its #! line"
            )
        if done.ended != "exit" or done.code:
            status = "crash" if done.ended == "exit" else done.ended
            return Measured(row.id, status, detail=done.trouble().replace(copy.home + "/", ""))
        if not (os.path.isfile if kind == "file" else os.path.isdir)(destination):
            return Measured(row.id, "garbage", detail=f"wrote no {kind} at DESTINATION")
        if kind == "file":
            made = read_bytes(destination)
        else:
            tree = decode(read_bytes(row.source))
            patch = changes_in(destination, tree)
            made = tree.patched(patch).encode() if patch else read_bytes(row.source)
    with open(run.path("variants", row.id), "wb") as out:
        out.write(made)
    return Measured(row.id, "ok", made=out.name)
