"""A recording as the audit's cheats see it: calls by the function bodies that they can wrap."""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple

from helpers.inputs.project.scope import Scope
from helpers.languages.wrapping import can_wrap
from helpers.projects.recordings import PYTHON, Line, Recording, Tracing, language_of
from helpers.projects.runs import ProjectRuns
from helpers.values.plain import is_whole, untagged
from helpers.values.spelling import Speller


class Call(NamedTuple):
    """One call from outside the editable code. Values are ordinary JSON, or None if they were too large."""

    key: str = ""
    sizes: list[float] = []  # noqa: RUF012 (a field's default, never changed)
    inputs: list[Any] | None = None
    result: Any = None
    answer: str | None = None  # an expression that gives the result again


class Trace(NamedTuple):
    """Functions are known by their file's name and their body's id."""

    loaded: dict[str, list[str]]  # the files, each with the programs that loaded it
    calls: dict[tuple[str, str], list[Call]]  # the functions that took the longest first
    nested: set[tuple[str, str]]  # those that editable code called
    is_whole: bool = False  # False if the command failed with the tracing in

    def reached(self) -> set[tuple[str, str]]:
        return self.nested | self.calls.keys()


def trace_of(runs: ProjectRuns, scope: Scope, names: list[str], target: str) -> Trace:
    return as_trace(Tracing(runs, scope, names).record(target, nested=True), scope)


def as_trace(recording: Recording, scope: Scope) -> Trace:
    functions = {(line["file"], line["name"]): _function(scope, line) for line in recording.reached()}
    calls: dict[tuple[str, str], list[Call]] = {}
    microseconds: Counter[tuple[str, str]] = Counter()
    for line in recording.calls:
        function = functions.get((line["file"], line["name"]))
        if function and "sizes" in line:
            calls.setdefault(function, []).append(_call(line, scope))
            microseconds[function] += round(1e6 * line.get("seconds", 0))
    nested = (functions[line["nested"]["file"], line["nested"]["name"]] for line in recording.noted("nested"))
    ranked = {function: calls[function] for function, _ in microseconds.most_common()}
    return Trace(recording.loaded, ranked, set(filter(None, nested)), recording.is_whole)


def _function(scope: Scope, line: Line) -> tuple[str, str] | None:
    """Of bodies with one name, the one that starts nearest to the function's line."""
    found, name = scope.bodies(line["file"]), line["name"].rpartition(".")[2]
    names = (name, "exports") if name == "default" else (name,)  # `module.exports = ` gives no name
    text = found.text if isinstance(found.text, str) else found.text.decode("latin-1")
    named = [body for body in found.bodies if body.name in names and can_wrap(found, body)]
    body = min(named, key=lambda one: abs(text.count("\n", 0, one.start) - line["line"]), default=None)
    return (line["file"], body.id) if body else None


def _call(line: Line, scope: Scope) -> Call:
    is_python = language_of(line["file"], scope.read(line["file"])[:200]) == PYTHON
    answer = None
    if "pickled" in line:
        answer = f"__import__('pickle').loads({line['pickled'].encode('latin-1')!r})"
    elif "result" in line and is_whole(line["result"]):
        answer = Speller(is_python, name=_imported if is_python else str)(line["result"])
        answer = answer if is_python else f"{'Promise.resolve' * line.get('awaited', False)}({answer})"
    inputs = untagged(line["args"]) if isinstance(line.get("args"), list) else None
    return Call(line["key"], line["sizes"], inputs, untagged(line.get("result")), answer)


def _imported(name: str) -> str:
    module, _, path = name.partition(":")
    return f"__import__('importlib').import_module({module!r}).{path}"
