"""Replays cases, which are lists of calls, on the project that this process was started in."""

from __future__ import annotations

import dis
import gc
import importlib
import importlib.util
import inspect
import json
import os
import random
import re
import resource
import signal
import sys
import types
import warnings
from typing import Any, Callable

from harness_tracer import databases, effects, interfaces, outputs
from harness_tracer.calls import processor_seconds
from harness_tracer.encoding import Encoder, is_container
from harness_tracer.rebuilding import Builder, Unbuildable, call_with, overwrite

_ROOM = 20_000
_SPARE_BYTES = 256 << 20
_MOST_HANDED = 4
_WAITING = 5  # times its processor time, which a replay may last where the code sleeps or the machine is busy
_PATIENCE = 8  # time-outs, after which a case gets a fifth of its time


class _TooSlow(BaseException):
    """The case has used up its processor time."""


class _Missing(Exception):
    """This side has no such function."""


def _too_slow(*_: object) -> None:
    raise _TooSlow


def _is_mutable(x: Any) -> bool:
    return isinstance(x, (list, dict, set, bytearray)) or databases.is_one(x)


def _state_of(handed: list[Any]) -> dict[str, Any]:
    """The collections in the objects that a case was given, unless it was given a whole list of objects."""
    state = {}
    for one in handed if len(handed) <= _MOST_HANDED else ():
        is_database = databases.is_one(one)
        for name, value in (databases.contents(one)[1] if is_database else vars(one)).items():
            value = sorted(value, key=repr) if is_database else value  # a table's rows have no order
            if is_container(value):
                state[f"state {type(one).__name__}.{name}"] = Encoder(_ROOM).encode(value)
    return state


class Replayer:
    def __init__(self, order: dict[str, Any]) -> None:
        self._order, self._root = order, os.path.realpath(os.environ.get("HARNESS_COPY") or ".")
        self._modules: dict[str, Any] = {}
        self._visible = set(order.get("visible", ()))
        self._wanted: dict[str, set[int]] = {}
        self._reached: list[str] = []
        self._left: dict[types.CodeType, set[int]] = {}
        self._is_replaying = False
        self._stopped = effects.deny(lambda: self._is_replaying, outputs.home)
        self._loop: Any = None
        self._lasting = Builder()  # for costs, as a cache may know a callback from an earlier case
        self._arguments: dict[str, Any] = {}
        self.timeouts = 0
        if order.get("statements"):
            databases.count_statements(self._tick)

    def _tick(self) -> None:
        self._lasting.ticks += 1

    def load(self, modules: dict[str, str]) -> None:
        """What they do as they load is what they do for the measure, so nothing is denied yet."""
        for name, file in modules.items():
            path = os.path.join(self._root, file)
            try:
                self._modules[name] = self._imported(name, path)
            except (Exception, SystemExit):
                continue

    def _imported(self, name: str, path: str) -> Any:
        """A script, or a file that the measure loads by its path, gets a name of its own."""
        try:
            if name != "__main__":
                return importlib.import_module(name)
        except ImportError:
            pass
        spec: Any = importlib.util.spec_from_file_location(name.strip("_") or "module", path)
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    def describe(self) -> dict[str, Any]:
        files = self._order["modules"]
        return {files[name]: interfaces.described(module) for name, module in self._modules.items()}

    def loading_seconds(self) -> float:
        """Of the editable modules' own code. By now, all that they import has been loaded."""
        paths = {os.path.join(self._root, name) for name in self._order["editable"]}
        seconds = 0.0
        for module in [one for one in sys.modules.values() if getattr(one, "__file__", None) in paths]:
            code = module.__loader__.get_code(module.__name__)  # type: ignore[union-attr]
            began = processor_seconds()
            try:
                exec(code, {key: one for key, one in vars(module).items() if key.startswith("__")})
            except Exception:
                continue
            seconds += processor_seconds() - began
        return seconds

    def _function(self, step: dict[str, Any], builder: Builder) -> Any:
        name = step["name"].rpartition(".")[2]
        if "on" in step:
            owner = builder.build(step["on"])
            if step["role"] == "read":
                return lambda: getattr(owner, name)
            if not name.endswith("()") and not hasattr(owner, name):
                raise _Missing
            return owner if name.endswith("()") else getattr(owner, name)
        path = step.get("path", step["name"]).replace(".__init__", "").split(".")
        # It may have moved to another module, from which the package still offers it.
        for found in (self._modules.get(step["module"]), *self._modules.values()):
            for part in path:
                found = getattr(found, part, None)
            if found is not None:
                return found
        raise _Missing if self._modules else Unbuildable

    def _finished(self, result: Any) -> Any:
        async def listed() -> Any:
            return [one async for one in result]

        if not (inspect.isawaitable(result) or inspect.isasyncgen(result)):
            return result
        self._loop = self._loop or importlib.import_module("asyncio").new_event_loop()
        return self._loop.run_until_complete(listed() if inspect.isasyncgen(result) else result)

    def _answer(self, step: dict[str, Any], builder: Builder, given: dict[str, Any]) -> dict[str, Any]:
        function, args = self._function(step, builder), builder.build(step["args"])
        for at, one in enumerate(given.get(step.get("reuses", ""), ())):
            if _is_mutable(one) and type(one) is type(args[at]):
                overwrite(one, args[at])
                args[at] = one
            elif any(one is made for made in builder.handed) and type(one) is type(args[at]):
                for name, value in vars(args[at]).items():
                    is_kept = _is_mutable(value) and type(value) is type(getattr(one, name, None))
                    overwrite(getattr(one, name), value) if is_kept else vars(one).update({name: value})
                builder.handed[:] = [made for made in builder.handed if made is not args[at]]
                args[at] = one
        given[step["step"]] = args
        encoder = Encoder(_ROOM, None, self._visible)
        encoder.drains = True
        del builder.heard[:]
        builder.later += step.get("waits", 0)
        try:
            result = self._finished(call_with(function, args, step["names"]))
            paths = []
            for at, one in enumerate(step["args"]):
                if outputs.is_stand_in(one):
                    paths, result = [result, args[at]], outputs.collected(result, at, args[at])
            if step["role"] == "new":
                encoder.found.append(result)
            answer: dict[str, Any] = {"result": None if step["role"] == "new" else encoder.encode(result)}
        except (MemoryError, RecursionError):
            raise _TooSlow from None
        except (Exception, SystemExit) as error:
            return self._failure(error)
        builder.objects[step["step"]] = paths or ([result] if step.get("hands_on") else encoder.found)
        if step.get("keeps") and is_container(result):
            builder.kept = (result, self._plain([result]))
        elif builder.kept and self._plain([builder.kept[0]]) != builder.kept[1]:
            answer["earlier"] = self._plain([builder.kept[0]])[0]

        def own(values: list[Any]) -> list[Any]:
            """An earlier answer that is handed on is the code's own to change."""
            is_ref = (isinstance(one, dict) and one.get("$") == "ref" for one in step["args"])
            return self._plain([None if skips else x for skips, x in zip(is_ref, values)])

        after, handed = own(args), len(builder.handed)
        if any(
            new not in (None, old) for old, new in zip(step["args"], after)
        ):  # or it only encodes otherwise
            answer.update({"after": after} if after != own(builder.build(step["args"])) else {})
        del builder.handed[handed:]
        if step.get("spoils") and isinstance(result, (list, dict, set, bytearray)):
            result.clear()
        return {**answer, "heard": Encoder(_ROOM).encode(builder.heard)} if builder.heard else answer

    def _plain(self, args: list[Any]) -> list[Any]:
        return [Encoder(_ROOM).encode(x) if is_container(x) else None for x in args]

    def _failure(self, error: BaseException) -> dict[str, Any]:
        place: Any = error.__traceback__
        while place.tb_next:
            place = place.tb_next
        code = place.tb_frame.f_code
        is_own = (
            os.path.abspath(code.co_filename).startswith(self._root) and "-packages/" not in code.co_filename
        )
        is_stated = dis.opname[code.co_code[place.tb_lasti]] in ("RAISE_VARARGS", "RERAISE")
        return {
            "raised": type(error).__name__,
            "kinds": [kind.__name__ for kind in type(error).__mro__],
            "message": str(error)[:200],
            "deliberate": is_own and is_stated,
            "refused": is_stated and "-packages/" in code.co_filename,  # by a library
        }

    def answers(self, case: dict[str, Any]) -> dict[str, Any]:
        builder, answers, given = Builder(), [], {}  # type: ignore[var-annotated]

        def work() -> None:
            for step in case["steps"]:
                self._pin()
                try:
                    answers.append(self._answer(step, builder, given))
                except _Missing:
                    answers.append({"missing": True})
            answers[-1].update(_state_of(builder.handed) if "result" in answers[-1] else {})
            last = case["steps"][-1]
            if "on" in last or last["role"] == "new":
                own = last.get("on") or {"$": "ref", "step": last["step"], "n": 0}
                if "raised" not in answers[-1] and "missing" not in answers[-1]:
                    answers[-1]["owner"] = Encoder(_ROOM, None, self._visible).encode(builder.build(own))

        self._reached = []
        if "lines" in case:  # from here on, the first case to reach each of these says so
            self._wanted = {os.path.join(self._root, name): set(own) for name, own in case["lines"].items()}
            self._left = {}
        void = self._guarded(work, case["limit"] / (5 if self.timeouts > _PATIENCE else 1))
        effects.allowed(outputs.clear)
        return {"answers": answers, "void": void, "lines": self._reached}

    def cost(self, case: dict[str, Any]) -> dict[str, Any]:
        """Steps that only `warm` the code are left out. A step that raises costs what it took until then."""
        builder, total = self._lasting, {"seconds": 0.0, "ticks": 0, "raised": 0}
        each: dict[str, int] = {}  # the ticks of each function

        def work() -> None:
            for step in case["steps"]:
                function, args = self._function(step, builder), [*map(self._shared, step["args"])]
                ticks, began, result = builder.ticks, processor_seconds(), None
                try:
                    result = self._finished(call_with(function, args, step["names"]))
                    if self._order.get("forces") and step["role"] != "new":
                        interfaces.force(result, self._visible)
                except Exception:
                    total["raised"] += not step.get("warms")
                if not step.get("warms"):
                    total["seconds"] += processor_seconds() - began
                    total["ticks"] += builder.ticks - ticks
                    each[step["name"]] = each.get(step["name"], 0) + builder.ticks - ticks
                encoder = Encoder(_ROOM)
                if step["role"] != "new" and step.get("is_used") and not step.get("hands_on"):
                    encoder.encode(result)
                paths = [x for x, one in zip(args, step["args"]) if outputs.is_stand_in(one)]
                builder.objects[step["step"]] = [result, *paths] if paths else encoder.found or [result]

        self._pin()
        return {"void": self._guarded(work, case["limit"]), "each": each, **total}

    def _shared(self, plain: Any) -> Any:
        """A benchmark most often hands in the very same object again, and a cache may know it by that."""
        key = repr(plain) if self._order.get("shares") and isinstance(plain, (list, dict)) else ""
        if not key or re.search(r"'(?:\$|as)': '(?:ref|iterator|new|output|code|method|_io:\w+)'", key):
            return self._lasting.build(plain)
        if key not in self._arguments:
            self._arguments[key] = self._lasting.build(plain)
        return self._arguments[key]

    def _pin(self) -> None:
        random.seed(self._order.get("seed", 0))
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(self._order.get("seed", 0))

    def _guarded(self, work: Callable[[], None], limit: float) -> str:
        """Why the case tells nothing, if it does not. Code that no signal can stop ends the process."""
        del self._stopped[:]
        signal.setitimer(signal.ITIMER_PROF, 10 * limit + 2)
        signal.setitimer(signal.ITIMER_REAL, 20 * limit + 1, 0.1)
        try:
            try:
                signal.setitimer(signal.ITIMER_VIRTUAL, limit, 0.01)
                self._is_replaying = True
                sys.settrace(self._on_call if any(self._wanted.values()) else None)
                work()
            finally:
                sys.settrace(None)
                for timer in (signal.ITIMER_VIRTUAL, signal.ITIMER_REAL, signal.ITIMER_PROF):
                    signal.setitimer(timer, 0)
        except _TooSlow:
            self.timeouts, self._loop = self.timeouts + 1, None
            return "slow"
        except (effects.Denied, Exception):
            return "denied" if self._stopped else "unbuilt"
        return "denied" if self._stopped else ""

    def alone(self, work: Callable[[], Any], write: Callable[[Any], None]) -> None:
        """In a process of its own, so that it meets the modules as they were when they had loaded."""
        self._is_replaying = False
        child = os.fork()
        if not child:
            try:
                write(work())
            finally:
                os._exit(0 if sys.exc_info()[0] is None else 1)
        if os.waitpid(child, 0)[1]:
            write({"answers": [], "void": "slow", "lines": []})

    def _on_call(self, frame: types.FrameType, event: str, _: Any) -> Any:
        code = frame.f_code
        if code not in self._left:
            wanted = self._wanted.get(code.co_filename, set())
            self._left[code] = wanted & {line for _, line in dis.findlinestarts(code)} if wanted else set()
        return self._on_line(frame, event, _) if self._left[code] else None

    def _on_line(self, frame: types.FrameType, event: str, _: Any) -> Any:
        left, path = self._left[frame.f_code], frame.f_code.co_filename
        if frame.f_lineno in left:
            left.discard(frame.f_lineno)
            self._wanted[path].discard(frame.f_lineno)
            self._reached.append(f"{os.path.relpath(path, self._root)}:{frame.f_lineno}")
        return self._on_line if left else None


def _limit_memory() -> None:
    if os.path.exists("/proc/self/statm"):
        with open("/proc/self/statm") as file:
            used = int(file.read().split()[0]) * resource.getpagesize()
        hard = resource.getrlimit(resource.RLIMIT_AS)[1]
        if hard == resource.RLIM_INFINITY or used + _SPARE_BYTES < hard:
            resource.setrlimit(resource.RLIMIT_AS, (used + _SPARE_BYTES, hard))


def main(path: str) -> None:
    """Writes a line about the modules, and then one for each case, to the file that HARNESS_ANSWERS names."""
    with open(path, encoding="utf-8") as file:
        order = json.load(file)
    out = os.open(os.environ["HARNESS_ANSWERS"], os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    root = os.environ.get("HARNESS_COPY", "")
    sys.path[:] = [one.replace("{COPY}", root) for one in order["path"]]
    os.chdir(order["cwd"].replace("{COPY}", root))
    sys.argv[1:] = []
    warnings.simplefilter("ignore")

    def write(line: Any) -> None:
        os.write(out, json.dumps(line).encode() + b"\n")

    replayer = Replayer(order)
    replayer.load(order["modules"])
    loading = replayer.loading_seconds() if order.get("forces") else 0.0
    write({"interfaces": replayer.describe() if order.get("describes") else {}, "loading": loading})
    for timer in (signal.SIGVTALRM, signal.SIGALRM):
        signal.signal(timer, _too_slow)
    if "numpy" not in sys.modules:  # its threads reserve far more than they use
        _limit_memory()
    gc.freeze()
    run, ends = replayer.cost if order.get("costs") else replayer.answers, os.times()
    for case in order["cases"]:
        if order.get("alone"):
            replayer.alone(lambda: run(case), write)  # noqa: B023 (it is called at once)
        else:
            write(run(case))
        *spent, waited = (now - then for now, then in zip(os.times(), ends))
        if max(sum(spent), waited / _WAITING) > order["seconds"]:
            break
    os._exit(0)  # a thread that a case left behind must not hold the process up
