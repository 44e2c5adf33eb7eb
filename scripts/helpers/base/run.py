"""The scratch folder of one run, through which the stages talk; see references/architecture.md."""

from __future__ import annotations

import json
import os
from functools import cached_property
from typing import Any, NamedTuple

from helpers.base import tables
from helpers.base.errors import complain

VERSION = "0.2.0"
PUBLISHED = 20  # added to a helper's exit code once it has printed the final output; see close_run
SKILL = os.path.abspath(os.path.join(__file__, "..", "..", "..", ".."))


class Invocation(NamedTuple):
    """How the user started the run. Bash records it first of all, so it outlives a broken setting."""

    script: str = ""
    bash_version: str = ""
    arguments: tuple[str, ...] = ()


class Run:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.published = False

    @cached_property
    def real_folder(self) -> str:
        """On macOS, the temporary folder lies behind a link."""
        return os.path.realpath(self.folder)

    def path(self, *parts: str) -> str:
        return os.path.join(self.folder, *parts)

    def load(self, name: str, default: Any = None) -> Any:
        """A JSON file of this run, or `default` if no stage has written it."""
        try:
            with open(self.path(name), encoding="utf-8") as file:
                return json.load(file)
        except FileNotFoundError:
            return default

    def save(self, name: str, value: object) -> None:
        os.makedirs(os.path.dirname(self.path(name)), exist_ok=True)
        with open(self.path(name), "w", encoding="utf-8") as file:
            file.write(json.dumps(value))

    @cached_property
    def invocation(self) -> Invocation:
        try:
            with open(self.path("invocation"), "rb") as file:
                script, bash_version, *arguments, _ = os.fsdecode(file.read()).split("\0")
        except (OSError, ValueError):  # one metric of a comparison has none of its own
            return Invocation()
        return Invocation(script, bash_version, tuple(arguments))

    @cached_property
    def request(self) -> dict[str, Any]:
        """What was asked for: `settings`, their `sources`, `checks`, `operands`, and when it `started`.

        Later stages add `destination`, which is report_dir while it is known to be safe to write to,
        and under a time budget the count of `passes`, and the `queue` of checks in the current one.
        """
        request: dict[str, Any] = self.load("request.json")
        return request

    def amend(self, **fields: object) -> None:
        self.request.update(fields)
        self.save("request.json", self.request)

    @property
    def settings(self) -> dict[str, Any]:
        settings: dict[str, Any] = self.request["settings"]
        return settings

    def is_set(self, key: str) -> bool:
        """Whether the user gave this setting, rather than leaving it at its default."""
        return key in self.request["sources"]

    def named(self, key: str) -> str:
        """A setting as an error message names it: "corpus_dir (from CORPUS_DIR)"."""
        return f"{key} (from {self.request['sources'][key]})" if self.is_set(key) else key

    def note(self, text: str, incomplete: bool = False) -> None:
        """Add a note to the report. It is shown above the checks, and has no verdict.

        `incomplete` marks the run as cut short by time_budget, where the loss belongs to no single probe.
        """
        tables.write(
            self.path("notes.tsv"), "notes", ["text", "incomplete"], [[text, incomplete]], append=True
        )

    def count_calls(self, calls: int) -> None:
        self.save("calls.json", self.load("calls.json", 0) + calls)

    def fail(self, message: str) -> None:
        """Record why the run could not do its job. The report becomes an ERROR."""
        try:
            tables.write(self.path("errors.tsv"), "errors", ["text"], [[message]], append=True)
        except OSError:  # the disk is full, which leave_run reports
            complain(message)
