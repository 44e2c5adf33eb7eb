"""Run a project under the tracers of scripts/tracers, and read what they recorded."""

from __future__ import annotations

import json
import os
import re
from functools import cached_property, lru_cache
from typing import Any, Dict, Mapping, NamedTuple, Sequence

from helpers.base.plan import Row
from helpers.base.run import SKILL
from helpers.base.tables import json_lines
from helpers.inputs.project.scope import Scope
from helpers.languages import suffix_of
from helpers.projects.runs import ProjectRuns
from helpers.search.planner import digest
from helpers.trees.copying import write_tree
from helpers.trees.patches import Tree
from helpers.trees.walking import is_foreign

Line = Dict[str, Any]  # of a trace; references/architecture.md lists its keys
PYTHON, SCRIPT = "Python", "JavaScript"
_LANGUAGES = {".py": PYTHON, **dict.fromkeys((".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"), SCRIPT)}
_MOST_READ, _LARGEST_READ = 400, 300_000
# A replay gets these from the traced process, beside those that the goal's commands name.
_VARIABLES = ("NODE_PATH", "NODE_OPTIONS", "NODE_ENV", "LD_LIBRARY_PATH")
# Paths are in hexadecimal, or they would be pointed at the copy where the scratch folder lies in the project.
_PYTHON_LINE = (
    '__import__("runpy").run_path(bytes.fromhex("{tracer}").decode())["loaded"]'
    '(globals(), {name}, bytes.fromhex("{order}").decode())\n'
)
_SCRIPT_LINE = (
    "// @ts-ignore\n;globalThis.harnessTracer?.loaded({name}, (code, value) => eval(code), "
    'typeof module === "object" ? module : null);\n'
)
_MAIN = re.compile(rb"(?m)^(?=if\s+__name__\s*==)")
# A binding can take a wrapper only if it is no constant, and a default export only if it has a binding.
_CONSTANT = re.compile(
    rb"(?m)^(export\s+)?const(?=\s+[\w$]+\s*(?::[^=\n]+)?=\s*(?:async\b|function\b|class\b|[(<]|[\w$.]+\s*(?:=>|\()))"
)
_DEFAULT = re.compile(
    rb"(?m)^export\s+default\s+(?!(?:async\s+)?function\s*\*?\s*[\w$]|class\s+(?!extends)[\w$]|abstract|interface)"
)


def language_of(name: str, data: bytes = b"") -> str:
    """Of a file that can be traced, or else ""."""
    shebang = re.match(rb"#!.*\b(python|node)", data) if not suffix_of(name) else None
    if shebang:
        return PYTHON if shebang[1] == b"python" else SCRIPT
    return "" if name.endswith(".d.ts") else _LANGUAGES.get(suffix_of(name), "")


def _with_variables(name: str, data: bytes) -> bytes:
    """A line of a template may look like a constant, and is a part of some answer."""
    from helpers.languages.c_family import dialects, source

    parsed = source.editable(data, dialects.dialect_of(suffix_of(name))) if b"`" in data else None

    def loosened(found: re.Match[bytes]) -> bytes:
        before = data[: found.start()].decode("utf-8", "surrogateescape")
        is_text = parsed and not parsed.mask.startswith(found[0].decode(), len(before) - len(parsed.bom))
        return found[0] if is_text else (found[1] or b"") + b"let  "

    return _CONSTANT.sub(loosened, data)


class Recording(NamedTuple):
    """What one traced run showed. A call is one from outside the editable code."""

    calls: Sequence[Line] = ()
    notes: Sequence[Line] = ()  # all the other lines
    row: Row | None = None  # None if there was nothing to trace
    is_whole: bool = True  # False if the command failed with the tracers in

    def noted(self, key: str) -> list[Line]:
        return [line for line in self.notes if key in line]

    @property
    def loaded(self) -> dict[str, list[str]]:
        """The files, each with the programs that loaded it."""
        found: dict[str, list[str]] = {}
        for line in self.noted("loaded"):
            found.setdefault(line["loaded"], []).append(line["program"])
        return found

    def reached(self) -> list[Line]:
        """Each function that was called, from outside or not."""
        lines = (*self.calls, *(line["nested"] for line in self.noted("nested")))
        return list({(line["file"], line["name"]): line for line in lines}.values())


class Tracing:
    """One side under the tracers. Of the `watched` files, only the loading is noted."""

    def __init__(
        self, runs: ProjectRuns, scope: Scope, names: Sequence[str], watched: Sequence[str] = ()
    ) -> None:
        self._runs, self._scope = runs, scope
        found = {
            name: language_of(name, b"" if suffix_of(name) else scope.read(name))
            for name in (*names, *watched)
        }
        self._languages = {name: one for name, one in found.items() if one and scope.tree.file(name)}
        self.names = [name for name in names if name in self._languages]

    @cached_property
    def attributes(self) -> dict[str, list[str]]:
        """The names that the other code reads, and those that it calls, after a dot."""

        def found() -> dict[str, list[str]]:
            tree, own = self._scope.tree, set(self.names)
            others = [
                name
                for name, size in tree.sizes().items()
                if language_of(name) and name not in own and size < _LARGEST_READ and not is_foreign(name)
            ]
            text = b"\n".join([*map(tree.read, others[:_MOST_READ]), self._commands.encode()])
            uses = set(re.findall(r"\.([A-Za-z]\w*)\b(\()?", text.decode("latin-1")))
            return {
                key: sorted(name for name, mark in uses if bool(mark) == (key == "called"))
                for key in ("visible", "called")
            }

        key = digest(ascii((self._scope.tree.root, self.names)).encode())
        attributes: dict[str, list[str]] = self._runs.planner.remember(f"attributes {key}", found)
        return attributes

    @property
    def _commands(self) -> str:
        return f"{self._runs.project.scorer}\n{self._runs.project.goal.guard}"

    def source(self, edits: Mapping[str, bytes] | None = None, **order: object) -> str:
        """The side, with these files edited, as a source whose every run follows this order."""
        tree, runs = self._scope.tree.edited(edits or {}), self._runs
        variables = sorted(
            {*_VARIABLES, *re.findall(r"\b([A-Z][A-Z0-9_]+)=", self._commands)} - {"PYTHONPATH"}
        )
        whole = {"editable": self.names, "variables": variables, **self.attributes, **order}
        path = os.path.realpath(runs.planner.store(json.dumps(whole).encode()))
        tracer = os.path.join(tracers_home(runs), "trace.py")
        contents = {}
        for name, language in self._languages.items():
            data = edits[name] if edits and name in edits else self._scope.read(name)
            if language == PYTHON:
                places = {"tracer": tracer.encode().hex(), "order": path.encode().hex()}
                line = _PYTHON_LINE.format(name=ascii(name), **places).encode()
                contents[name] = line.join(_MAIN.split(data + b"\n", 1)) + line
            else:
                data = _with_variables(name, data)
                data = _DEFAULT.sub(
                    b"let harnessDefault; export { harnessDefault as default }; harnessDefault = ", data, 1
                )
                contents[name] = data + b"\n" + _SCRIPT_LINE.format(name=json.dumps(name)).encode()
        return runs.under(runs.store(tree.edited(contents)), tracing=path, out=order.get("out"))

    def record(
        self,
        target: str = "measure",
        tag: str = "",
        edits: Mapping[str, bytes] | None = None,
        **order: object,
    ) -> Recording:
        """A command that the tracers upset gives what it did up to then. `tag` tells recordings apart."""
        if not self._languages:
            return Recording()
        planner = self._runs.planner
        key = digest(ascii((target, tag, self._runs.store(self._scope.tree), list(self._languages))).encode())
        out = os.path.join(planner.run.real_folder, planner.check, f"{target}-{key}.trace")
        source = planner.remember(f"trace {key}", lambda: self.source(edits, out=out, **order))
        row = self._runs.row(source, target, "trace")
        planner.need([row])
        return Recording(*_lines_in(out), row, planner.result(row).status == "ok")


def tracers_home(runs: ProjectRuns) -> str:
    """They are run from the scratch folder, so that their bytecode is not left in the skill's."""
    home = os.path.join(runs.planner.run.real_folder, "tracers")
    if not os.path.isdir(home):
        write_tree(Tree(os.path.join(SKILL, "scripts", "tracers")), home)
    return home


@lru_cache(maxsize=16)
def _lines_in(path: str) -> tuple[list[Line], list[Line]]:
    lines = json_lines(path)
    calls = {line["step"]: line for line in lines if "step" in line}
    for line in (line for line in lines if line.get("amends") in calls):
        call = calls[line["amends"]]
        if "file" in line:
            call.setdefault("files", {})[line["at"]] = line["file"]
        else:
            call.update(result=line["result"], effects=call.get("effects") or line.get("effects"))
    return list(calls.values()), [line for line in lines if "step" not in line and "amends" not in line]
