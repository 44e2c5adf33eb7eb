"""The `render` verb: print the report, write the report files, and turn the verdict into the exit code."""

from __future__ import annotations

import errno
import os
import sys
from typing import Any

from helpers.base.errors import HarnessError, complain
from helpers.base.run import PUBLISHED, Run
from helpers.inputs.settings.resolve import wanted_format
from helpers.reports import model

EXIT_CODES = {"PASS": 0, "FAIL": 1, "ERROR": 2}


def render(run: Run, style: str = "whole") -> int:
    """`style` is `error` when the script left early, and `plain` if it then prints no report."""
    report = model.build(run, finished=style == "whole")
    if style != "plain" and run.request and run.request.get("destination"):
        from helpers.reports.files import write_files

        run.amend(destination=None)  # if writing breaks, the ERROR report must not try again
        try:
            write_files(run, report)
        except HarnessError as error:
            run.fail(str(error))
            report = model.build(run, finished=style == "whole")
    if "error" in report:
        complain(report["error"])
    run.published = True
    if style != "plain":
        wanted = run.settings["report_format"] if run.request else wanted_format(run.invocation.arguments)
        publish(run, model.serialised(report) if wanted == "json" else _as_text(run, report))
    return EXIT_CODES[report["verdict"]]


def publish(run: Run, text: str) -> None:
    """Print a script's final output. Unbuffered, so that Python has nothing left to fail on as it exits."""
    run.published = True
    unwritten = text.encode("utf-8", "backslashreplace") + b"\n"
    try:
        if sys.stdout is None:  # it was closed, and its number may be another file's by now
            raise OSError(errno.EBADF, "it is closed")
        while unwritten:
            unwritten = unwritten[os.write(sys.stdout.fileno(), unwritten) :]
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        pass
    except OSError as error:
        complain(f"cannot write to stdout: {error.strerror}; send it elsewhere")
        raise SystemExit(PUBLISHED + EXIT_CODES["ERROR"]) from None


def _as_text(run: Run, report: dict[str, Any]) -> str:
    from helpers.reports.text import as_text, wants_colour

    return as_text(report, wants_colour(sys.stdout), brief=bool(run.request and run.settings["brief"]))
