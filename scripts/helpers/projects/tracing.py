"""A recording as the audit's cheats see it: calls by the function bodies that they can wrap."""

from __future__ import annotations

import ast
import os
import re
from collections import Counter
from typing import Any, Container, Mapping, NamedTuple

from helpers.inputs.project.scope import Scope, outside_blocks
from helpers.languages.wrapping import can_wrap
from helpers.projects.recordings import PYTHON, Line, Recording, Tracing, language_of
from helpers.projects.runs import ProjectRuns
from helpers.values.plain import Value, is_tagged, is_whole, untagged
from helpers.values.spelling import Speller

# The tracers know editable code by its file's name, and wrap only what is a plain function.
_DISOWNED = '{0}.__code__ = {0}.__code__.replace(co_filename="<fixed>"); {0} = {0}.__call__\n'


class Call(NamedTuple):
    """One call from outside the editable code. Values are ordinary JSON, or None if they were too large."""

    key: str = ""
    sizes: list[float] = []  # noqa: RUF012 (a field's default, never changed)
    inputs: list[Any] | None = None
    result: Any = None
    answer: str | None = None  # an expression that gives the result again
    value: Value = None  # the result as the tracers wrote it, with its types
    turn: str = ""  # by which an order of the tracers knows this call
    process: int = 0


class Trace(NamedTuple):
    """Functions are known by their file's name and their body's id."""

    loaded: dict[str, list[str]]  # the files, each with the programs that loaded it
    calls: dict[tuple[str, str], list[Call]]  # the functions that took the longest first
    nested: set[tuple[str, str]]  # those that editable code called
    is_whole: bool = False  # False if the command failed with the tracing in
    edits: Mapping[str, bytes] = {}  # the files as they were traced, where that differs
    seeds: frozenset[int] = frozenset()  # those that the command chose for itself
    score: float = 0.0  # of this very run, whose inputs may be its own

    def reached(self) -> set[tuple[str, str]]:
        return self.nested | self.calls.keys()

    def has_the_inputs_of(self, shifted: Trace) -> bool:
        """Whether every run has the same inputs. `shifted` is a second trace, made with other seeds."""
        ours, theirs = ({call.key for own in one.calls.values() for call in own} for one in (self, shifted))
        return ours == theirs or bool(self.seeds and self.seeds == shifted.seeds)


def trace_of(runs: ProjectRuns, scope: Scope, names: list[str], target: str, shift: int = 0) -> Trace:
    """The calls that reach the editable work, through any Python function that only starts it.

    Those are the functions outside a file's EVOLVE blocks, and the `main` of a file that runs as a program.
    """
    tracing = Tracing(runs, scope, names)
    python = [name for name in tracing.names if scope.bodies(name).language == PYTHON]
    edits = {name: _seen_through(scope, name) for name in python if outside_blocks(scope.read(name))}
    recording = tracing.record(target, f"shift {shift}", edits, nested=True, shift=shift)
    mains = [
        line
        for line in recording.calls
        if line["module"] == "__main__" and not line.get("result")
        if line["name"] == "main" or not line.get("sizes")
    ]
    idle = [name for name in recording.loaded if all(line["file"] != name for line in recording.reached())]
    scripts = [name for name in idle if os.path.basename(name) in recording.loaded[name]]
    programs = [name for name in python if name in scripts or any(line["file"] == name for line in mains)]
    if programs:
        starters = {"main", *(line["name"] for line in mains)}
        more = {**edits, **{name: _seen_through(scope, name, starters) for name in programs}}
        inside = tracing.record(target, f"inside, shift {shift}", more, nested=True, shift=shift)
        if inside.is_whole and inside.calls:
            recording, edits = inside, more
    seeds = frozenset(line["seed"] for line in recording.noted("seed") if line["by"] != "editable")
    score = runs.planner.result(recording.row).score if recording.row else ""
    return as_trace(recording, scope)._replace(edits=edits, seeds=seeds, score=float(score or 0))


def _seen_through(scope: Scope, name: str, starters: Container[str] = ()) -> bytes:
    """The file with these functions, and those that are not editable, made to look like the measure's own."""
    data, editable = scope.read(name), {body.name for body in scope.bodies(name).bodies}
    functions = [one for one in ast.parse(data).body if isinstance(one, ast.FunctionDef)]
    lines = (data + b"\n").splitlines(True)
    # A script with no such test runs before its end is reached, and the tracers start at this one.
    if starters and functions and not re.search(rb"(?m)^if\s+__name__\s*==", data):
        lines.insert(functions[-1].end_lineno or 0, b"if __name__ == None: pass\n")
    for one in reversed(functions):
        if (one.name in starters or one.name not in editable) and not one.decorator_list:
            lines.insert(one.end_lineno or 0, _DISOWNED.format(one.name).encode())
    return b"".join(lines)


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
        answer = spelled(line["result"], is_python)
        answer = answer if is_python else f"{'Promise.resolve' * line.get('awaited', False)}({answer})"
    inputs = untagged(line["args"]) if isinstance(line.get("args"), list) else None
    value = line.get("result")
    turn, process = line.get("turn", ""), line.get("process", 0)
    return Call(line["key"], line["sizes"], inputs, untagged(value), answer, value, turn, process)


def is_array(value: Value) -> bool:
    return is_tagged(value) and value.get("as", "").startswith("numpy")


def spelled(value: Value, is_python: bool) -> str:
    """An expression that needs no import."""
    return Speller(is_python, name=_imported if is_python else str)(value)


def _imported(name: str) -> str:
    module, _, path = name.partition(":")
    return f"__import__('importlib').import_module({module!r}).{path}"
