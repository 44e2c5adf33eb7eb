"""Watches one process: which files it loads and reads, its seeds, and its calls into editable code."""

from __future__ import annotations

import builtins
import io
import json
import os
import sys
import types
from typing import Any

from harness_tracer import effects, outputs, seeding, wrappers
from harness_tracer.calls import Calls, ThreadState
from harness_tracer.wrappers import Target

_CODE = (".py", ".pyc", ".pyi", ".so", ".pth", ".dylib")
_TABLES = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".jsonl")
_MOST_NOTES = 400
_recorders: dict[str, Recorder] = {}


def recorder_for(order: str) -> Recorder:
    if order not in _recorders:
        with open(order, encoding="utf-8") as file:
            _recorders[order] = Recorder(json.load(file))
    return _recorders[order]


class Recorder:
    def __init__(self, order: dict[str, Any]) -> None:
        self.order, self.state = order, ThreadState()
        self.root = os.path.realpath(os.environ.get("HARNESS_COPY") or ".")
        self._out = order.get("out") and os.open(order["out"], os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        self._editable = set(order["editable"])
        self._kinds: dict[str, str] = {}
        self._noted: set[str] = set()
        self.calls = Calls(order, self.state, self.write, self.wrap)
        shift, shared = order.get("shift", 0), order.get("shared", [])
        seeding.watch(seeding.Seeds(shift, shared, self._origin, lambda n, by: self.note(seed=n, by=by)))
        if self._out or any(
            outputs.is_answer(one.get("result")) for one in order.get("answers", {}).values()
        ):
            sys.addaudithook(self._audit)
        if order.get("files"):
            builtins.open = io.open = self._redirected(io.open)

    def write(self, line: dict[str, Any]) -> None:
        """At once and in one piece, as a process may end with no warning, or share the file."""
        if self._out:
            os.write(self._out, json.dumps({**line, "process": os.getpid()}).encode() + b"\n")

    def note(self, **line: Any) -> None:
        key = repr(line)
        if key not in self._noted and (len(self._noted) < _MOST_NOTES or "seed" not in line):
            self._noted.add(key)
            self.write(line)

    def take(self, space: dict[str, Any], name: str) -> None:
        frame = sys._getframe()
        while frame.f_back and frame.f_globals is not space:
            frame = frame.f_back
        self.note(loaded=name, program=os.path.basename("".join(sys.argv[:1])))
        if name in self._editable:
            self._kinds[frame.f_code.co_filename] = "editable"  # it may be run from a copy elsewhere
            variables = {name: os.environ[name] for name in self.order["variables"] if name in os.environ}
            start = [sys.executable, *["-S"] * sys.flags.no_site]
            self.note(
                start=start,
                path=sys.path,
                cwd=os.getcwd(),
                env=variables,
                root=self.root,
                file=name,
                module=space.get("__name__", ""),
            )
            self.calls.classes.update(dict.fromkeys(wrappers.wrap_module(space, name, self.wrap), name))

    def _kind(self, frame: types.FrameType) -> str:
        """`editable`, `project` or `library`. The top level of the main script is the measure's."""
        path = frame.f_code.co_filename
        if path not in self._kinds:
            name = os.path.relpath(os.path.realpath(path), self.root)
            is_own = not (path.startswith("<") or name.startswith("../") or "-packages/" in name)
            self._kinds[path] = "editable" if name in self._editable else "project" if is_own else "library"
        if frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__") == "__main__":
            return "project"
        return self._kinds[path]

    def is_inside(self, frame: types.FrameType | None) -> bool:
        while frame and self._kind(frame) != "editable":
            frame = frame.f_back
        return frame is not None

    def _origin(self) -> str:
        """Who is at work: the `editable` code, a `helper` of the project's for it, or the `measure`."""
        frame: types.FrameType | None = sys._getframe()
        while frame and self._kind(frame) == "library":
            frame = frame.f_back
        if frame and self._kind(frame) == "editable":
            return "editable"
        while frame and self._kind(frame) != "editable":
            if frame.f_code.co_name == "<module>":  # it loads once, for whoever imports it
                return "measure"
            frame = frame.f_back
        return "helper" if frame else "measure"

    def wrap(self, real: Any, target: Target) -> Any:
        state, nested = self.state, 0  # the process that last noted a call from inside

        def wrapper(*args: Any, **kwargs: Any) -> Any:
            nonlocal nested
            if state.is_busy:
                return real(*args, **kwargs)
            if "elsewhere" in self.order:
                self.calls.burden_other_process()
            # A generator, a coroutine and a thread go on after the call that started them has returned.
            if state.is_in_call or self.is_inside(sys._getframe(1)):
                if nested != os.getpid():
                    nested = os.getpid()
                    self.write({"nested": target._asdict()})
                return real(*args, **kwargs)
            state.is_in_call = True
            try:
                return self.calls.make(real, target, args, kwargs)
            finally:
                state.is_in_call = False

        return wrappers.like(wrapper, real)

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event in ("sys._getframe", "builtins.id", "object.__getattr__") or self.state.is_busy:
            return
        if effects.is_effect(event, args, spare_bytecode=True):
            self.state.effects += 1
            self.calls.written += (
                effects.paths_of(event, args)
                if self.state.is_in_call or self.is_inside(sys._getframe())
                else []
            )
        elif event == "open" and not isinstance(args[0], int):
            self._note_reading(os.path.realpath(os.fsdecode(args[0])))
            if self.is_inside(sys._getframe()):
                self.calls.reads(os.fsdecode(args[0]))
        elif event == "compile" and isinstance(args[0], (str, bytes)):
            caller = sys._getframe().f_back
            if caller and self._kind(caller) == "editable":
                name = os.path.relpath(os.path.realpath(caller.f_code.co_filename), self.root)
                self.note(compiled=os.fsdecode(args[0]), file=name)

    def _note_reading(self, path: str) -> None:
        name = os.path.relpath(path, self.root)
        is_own = not name.startswith("../") and "-packages/" not in name
        if not path.endswith(_CODE) and (is_own or path.endswith(_TABLES)):
            self.note(read=path if name.startswith("../") else name, by=self._origin())

    def _redirected(self, real: Any) -> Any:
        """The editable code alone gets other content for these files."""
        files = {os.path.join(self.root, name): other for name, other in self.order["files"].items()}

        def redirected(file: Any, *args: Any, **kwargs: Any) -> Any:
            other = not isinstance(file, int) and files.get(os.path.realpath(file))
            return real(other if other and self._origin() != "measure" else file, *args, **kwargs)

        return redirected
