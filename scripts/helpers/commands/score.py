"""The `score` verb: run-metric.sh on one path."""

from __future__ import annotations

import os
import sys

from helpers.base.errors import HarnessError, printable
from helpers.base.plan import Row
from helpers.base.run import Run
from helpers.reports.render import publish
from helpers.runner.calls import Caller


def score(run: Run) -> None:
    if not run.request["operands"]:
        raise HarnessError("no path to score; usage: run-metric.sh [--metric-cmd 'CMD'] PATH")
    path = os.path.abspath(run.request["operands"][0])
    if not os.path.isdir(path) and not os.path.isfile(path):
        raise HarnessError(f"no such file or folder: {path}; check the path")
    settings = run.settings
    settings["corpus_unit"] = "dir" if os.path.isdir(path) else "file"
    target = "in-place" if settings["metric_in_place"] else ""
    row = Row("r1", subject=path, source=path, origin=path, name=os.path.basename(path), target=target)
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
