"""Records, changes and replays the calls into a project's editable code. It never parses that code.

Seeds must be watched from the start of a process, but `python -S` reads no sitecustomize. It does import
the module of a warning that PYTHONWARNINGS names, so the runner names `Started` there.
"""

import os


class Started(Warning):
    """Never issued."""


if os.environ.get("HARNESS_ORDER"):
    from harness_tracer import recording

    recording.recorder_for(os.environ["HARNESS_ORDER"])
