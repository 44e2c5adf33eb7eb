"""The `render` verb: print the report, write the report files, and turn the verdict into the exit code."""

from __future__ import annotations

import json
import os
import sys
from typing import Any

from helpers.base.errors import HarnessError, printable
from helpers.base.run import Run
from helpers.reports import model

EXIT_CODES = {"PASS": 0, "FAIL": 1, "ERROR": 2}


def render(run: Run, style: str = "whole") -> int:
    """`style` is `error` when the script left early, and `plain` if it then prints no report."""
    report = model.build(run, finished=style == "whole")
    if style != "plain" and run.request and run.settings["report_dir"] and run.load("destination.json"):
        from helpers.reports.files import write_files

        os.unlink(run.path("destination.json"))  # if writing breaks, the ERROR report must not try again
        try:
            write_files(run, report)
        except HarnessError as error:
            run.fail(str(error))
            report = model.build(run, finished=style == "whole")
    if "error" in report:
        print("error:", printable(report["error"]), file=sys.stderr, flush=True)
    if style != "plain":
        publish(run, as_json(report) if run.load("format.json") == "json" else _as_text(run, report))
    return EXIT_CODES[report["verdict"]]


def publish(run: Run, text: str) -> None:
    """Print a script's final output, and mark the run as reported."""
    run.published = True
    try:
        sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace") + b"\n")
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def as_json(report: dict[str, Any]) -> str:
    return json.dumps(report, indent=1, allow_nan=False)


def _as_text(run: Run, report: dict[str, Any]) -> str:
    from helpers.reports.text import as_text, wants_colour

    return as_text(report, wants_colour(sys.stdout), brief=bool(run.request and run.settings["brief"]))
