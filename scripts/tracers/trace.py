"""The way into the Python tracer, which runs in the user's own interpreter, of any version from 3.8.

A traced file ends in a line that runs this file and calls `loaded`. Run as a program, it replays the
cases of an order. references/architecture.md describes orders, traces and cases.
"""

from __future__ import annotations

import os
import sys
from typing import Any


def _import_tracer() -> None:
    """By its place, as a command may have dropped PYTHONPATH."""
    home = os.path.join(os.path.dirname(os.path.abspath(__file__)), "python")
    sys.path.append(home)
    try:
        __import__("harness_tracer")
    finally:
        del sys.path[-1]


def loaded(space: dict[str, Any], name: str, order: str) -> None:
    """`space` holds the globals of the project's file `name`, which has just been run."""
    _import_tracer()
    from harness_tracer.recording import recorder_for

    recorder_for(order).take(space, name)


if __name__ == "__main__":
    if sys.path and os.path.abspath(sys.path[0]) == os.path.dirname(os.path.abspath(__file__)):
        del sys.path[0]  # or this file would hide the standard library's `trace`
    _import_tracer()
    from harness_tracer.replaying import main

    main(sys.argv[1])
