"""The `score` verb: run-metric.sh on one path."""

from __future__ import annotations

import os
import sys

from helpers.base.errors import HarnessError, printable
from helpers.base.run import Run
from helpers.base.textfiles import read_bytes
from helpers.inputs.corpus.artifacts import Artifact
from helpers.inputs.corpus.sampling import read_once
from helpers.reports.render import publish
from helpers.runner.calls import Caller
from helpers.trees.patches import Tree, decode


def score(run: Run) -> None:
    if not run.request["operands"]:
        raise HarnessError("no path to score; usage: run-metric.sh [--metric-cmd 'CMD'] PATH")
    path, *overlay = map(os.path.abspath, run.request["operands"])
    if not os.path.isdir(path) and not os.path.isfile(path):
        raise HarnessError(f"no such file or folder: {path}; check the path")
    settings = run.settings
    is_project = settings["corpus_unit"] == "project" and os.path.isdir(path)
    if len(overlay) not in (0, 2 * is_project):
        raise HarnessError(
            f"run-metric.sh scores one path, but got {overlay[0]!r} too; quote a path with spaces"
        )
    artifact = Artifact(path, path, 0, "")
    if not is_project:
        settings["corpus_unit"] = "dir" if os.path.isdir(path) else "file"
    elif not settings["metric_in_place"]:
        artifact = read_once(run, artifact, 0)
        tree = decode(read_bytes(artifact.copy))
        if overlay:
            tree = tree.patched(dict.fromkeys(Tree(overlay[0]).sizes()))
            tree = tree.patched(Tree(overlay[1]).patch_from(Tree()))
        with open(artifact.copy, "wb") as out:
            out.write(tree.encode())
    row = artifact.row()._replace(id="r1", target="in-place" if settings["metric_in_place"] else "")
    measured, finished = Caller(run, hints=True, pin_seed=False).attempt(row, settings["metric_timeout"])
    if measured.status != "ok":
        if finished.stderr.strip().count("\n"):
            lines = printable(finished.stderr).strip().splitlines()
            print("the end of the metric's stderr:", *lines[-30:], sep="\n  | ", file=sys.stderr)
        raise HarnessError(
            f"on {row.name}, the metric {measured.detail}\n"
            f"The command was: {settings['metric_cmd']} PATH. It must print one number and exit 0."
        )
    publish(run, measured.score)
