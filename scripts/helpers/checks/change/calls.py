"""The calls of a change's two sides: recorded, set side by side, answered otherwise, and replayed."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property
from typing import Any, Callable, Iterable, Iterator, Mapping, Sequence

from helpers.checks.change import edits
from helpers.inputs.project.commands import is_test
from helpers.inputs.project.scope import Scope
from helpers.languages import suffix_of
from helpers.projects.cases import Steps, cases_in, is_a_writer, linked, references
from helpers.projects.recordings import Line, Recording, Tracing, language_of
from helpers.projects.replays import Replays, start_of
from helpers.projects.runs import ProjectRuns
from helpers.projects.variations import Variations
from helpers.values.compare import difference
from helpers.values.plain import Value, is_whole, length_of, parts_of

Answers = Mapping[str, Mapping[str, Any]]  # by a call's turn: its `result`, `raised`, `given` or `after`


class Side:
    def __init__(
        self, runs: ProjectRuns, scope: Scope, names: Sequence[str], tests: Sequence[str], label: str
    ) -> None:
        self.scope, self.tracing, self._label = scope, Tracing(runs, scope, names, tests), label
        self.source, self._planner = runs.store(scope.tree), runs.planner

    @cached_property
    def measure(self) -> Recording:
        return self.tracing.record("measure", self._label)

    @cached_property
    def guard(self) -> Recording:
        return self.tracing.record("guard", self._label) if self.scope.project.goal.guard else Recording()

    def uses(self) -> Counter[bytes]:
        """How often each word stands in the work, outside its comments."""
        texts = map(self.scope.read, self.tracing.names)
        code = (re.sub(rb'(?s:""".*?"""|/\*.*?\*/)|(?:#|// ).*', b"", text) for text in texts)
        return Counter(word for text in code for word in re.findall(rb"\w+", text))

    def handings(self) -> Iterator[tuple[Line, Line]]:
        """Each call that made a collection, a text or a file, with each other function's call that got it."""
        makers: dict[str, Line] = {}
        writers: dict[str, Line] = {}
        for line in self.measure.calls:
            given = (makers.get(repr(one)) for one in parts_of(line.get("args")) if length_of(one) > 1)
            yield from ((one, line) for one in given if one and one["name"] != line["name"])
            read = references({"args": line.get("args", [])}) if writers else ()
            yield from ((writers[one], line) for one in read if one in writers)
            writers.update({line["step"]: line} if is_a_writer(line) else {})
            if length_of(line.get("result")) > 1:
                makers[repr(line["result"])] = line

    def under(self, name: str, order: Callable[[], Mapping[str, Any]]) -> str:
        """A source that follows this order. `name` says which it is, so that it is made only once."""
        key = f"order {self._label} {self.source} {name}"
        source: str = self._planner.remember(key, lambda: self.tracing.source(**order()))
        return source

    def answering(self, name: str, answers: Callable[[], Answers]) -> str:
        """The side does its own work, and then gives these answers."""
        return self.under(name, lambda: {"answers": answers()})

    def spoiling(
        self, name: str, spoil: Callable[[Value], Value], calls: Iterable[Line] | None = None
    ) -> str:
        lines = self.measure.calls if calls is None else calls
        usable = (line for line in lines if line.get("result") is not None and is_whole(line["result"]))
        return self.answering(
            name, lambda: {line["turn"]: {"result": spoil(line["result"])} for line in usable}
        )

    @property
    def placebo(self) -> str:
        """As slow as a side with other answers, and with the same seeds, but with its own answers."""
        return self.answering("placebo", dict)


def answer_of(line: Mapping[str, Any]) -> dict[str, Any]:
    return {part: line[part] for part in ("result", "raised", "after") if part in line}


def have_one_answer(ours: Line, theirs: Line) -> bool:
    """An answer that was too large to record is taken for the same."""
    parts = [part for part in ("result", "after") if part in ours and part in theirs]
    return (
        ours.get("raised") == theirs.get("raised")
        and (("after" in ours) == ("after" in theirs) or "args" not in ours or "args" not in theirs)
        and all(difference(ours[part], theirs[part], ours.get("args")) is None for part in parts)
    )


class Sides:
    def __init__(
        self, runs: ProjectRuns, before: Scope, after: Scope, names: Sequence[str], label: str
    ) -> None:
        """`names` are the work. Tests, and the scripts of the commands, are its callers."""
        project, patch = runs.project, after.tree.patch_from(before.tree)
        commands = (project.scorer, project.goal.guard)
        scripts = {name for command in commands for name in before.scripts(command)} - patch.keys()
        code = [name for name in names if not is_test(name) and name not in scripts]
        tests = [name for name in patch if is_test(name)]
        self.changed = [name for name in patch if name in code]
        self.base, self.head = (Side(runs, scope, code, tests, label) for scope in (before, after))
        self._runs, self._label = runs, label

    @property
    def are_called(self) -> bool:
        return bool(self.base.measure.calls)

    @cached_property
    def pairs(self) -> list[tuple[Line, Line]]:
        """The measure's calls that both sides got, the base's first."""
        ours = {line["turn"]: line for line in self.base.measure.calls if "turn" in line}
        return [(ours[line["turn"]], line) for line in self.head.measure.calls if line.get("turn") in ours]

    @cached_property
    def differing(self) -> list[tuple[Line, Line]]:
        def places() -> list[int]:
            return [at for at, pair in enumerate(self.pairs) if not have_one_answer(*pair)]

        return [self.pairs[at] for at in self._runs.planner.remember(f"differing {self._label}", places)]

    def replays(self, recordings: Sequence[Recording]) -> dict[str, Replays]:
        """For each language in which the base's code was loaded."""
        found: dict[str, Replays] = {}
        for line in (line for recording in recordings for line in recording.noted("start")):
            language = self.language(line["file"])
            if language not in found:
                called = (one for own in recordings for one in own.calls)
                modules = {
                    one["module"]: one["file"]
                    for one in called
                    if self.language(one["file"]) == language and "on" not in one and "path" not in one
                }
                for note in (note for own in recordings for note in own.noted("start")):
                    if self.language(note["file"]) == language and (
                        note["file"] in self.changed or len(modules) < 40
                    ):
                        modules.setdefault(note["module"], note["file"])
                setting = {
                    "start": start_of(line, language, self._runs.planner.run.real_folder),
                    "modules": modules,
                    "editable": self.head.tracing.names,
                    "visible": self.base.tracing.attributes["visible"],
                }
                found[language] = Replays(self._runs, setting)
        return found

    def language(self, name: str) -> str:
        return language_of(name, b"" if suffix_of(name) else self.base.scope.read(name))

    def cases(self, recording: Recording, language: str) -> list[Steps]:
        files = {
            name for name in {line["file"] for line in recording.calls} if self.language(name) == language
        }
        calls = [self._with_files(line) for line in recording.calls if line["file"] in files]
        return cases_in(linked(calls, {ours["name"] for ours, _ in self.differing}))

    def _with_files(self, line: Line) -> Line:
        """The content of a file stands in for its path, unless the project ignores that file."""
        is_ignored = self._runs.project.is_ignored
        files = {at: one for at, one in line.get("files", {}).items() if not is_ignored(one["name"])}
        return (
            {**line, "args": [files.get(at, one) for at, one in enumerate(line["args"])]} if files else line
        )

    def variations(
        self, cases: Sequence[Steps], interfaces: Mapping[str, Any], replays: Replays
    ) -> Variations:
        before, after = self.base.scope, self.head.scope
        hints = edits.hints_of(before, after, self.changed)
        return Variations(
            cases, interfaces, lambda step: edits.source_of(before, step), hints, replays.is_python
        )
