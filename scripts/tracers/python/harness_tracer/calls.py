"""One call from outside the editable code: record it, and change it as the order says."""

from __future__ import annotations

import builtins
import operator
import os
import resource
import sys
import types
import zlib
from _thread import _local
from typing import Any, Callable

from harness_tracer import databases, files, outputs, withholding
from harness_tracer.encoding import Encoder, is_container, name_of
from harness_tracer.rebuilding import Builder, Unbuildable, overwrite
from harness_tracer.wrappers import Target, Wrap

_MOST_CALLS = 3000  # recorded for each function
_MOST_HELD = 50
# Values that are encoded: of one call, and of all the arguments, or all the answers, of one function.
_ROOM, _ROOM_IN_ALL = 300_000, 600_000
_RETURNED = (type(None), int, float, str, os.PathLike, list, tuple, dict)  # beside files, and used no further
_PLAIN_DEFAULTS = (type(None), bool, int, float, str)
_PLAIN = ("builtins", "collections", "numpy", "decimal", "fractions", "datetime", "array")


class ThreadState(_local):
    is_busy = False  # the tracer's own work is under way
    is_in_call = False
    effects = 0


def processor_seconds() -> float:
    """Not from `time`, whose clocks the project may have replaced."""
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_utime + usage.ru_stime


def _spin(seconds: float) -> None:
    until = processor_seconds() + seconds
    while processor_seconds() < until:
        pass


def _key(inputs: list[Any]) -> str:
    """The audit's cheats know their inputs by the same key; see helpers/languages/wrapping.py."""
    kept = [x.tolist() if hasattr(x, "tolist") else x for x in inputs if not callable(x)]
    text = repr([x for x in kept if any("__repr__" in vars(one) for one in type(x).__mro__[:-1])])
    return text if len(text) < 60 else str(zlib.crc32(text.encode("utf-8", "replace")))


def _size(x: Any) -> float:
    is_sized = hasattr(type(x), "__len__") and getattr(x, "shape", None) != ()
    return float(min(abs(x), 1e300) if isinstance(x, (int, float)) else len(x) if is_sized else 0)


def _by_keyword(init: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """A record's fields are then known by their names, and those left to a plain default vary too."""
    bound = __import__("inspect").signature(init).bind(*args, **kwargs)
    fields = [*bound.signature.parameters.values()][1:]
    if any(one.kind not in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY) for one in fields):
        return None
    given = (one for one in fields if one.name in bound.arguments or type(one.default) in _PLAIN_DEFAULTS)
    return args[:1], {one.name: bound.arguments.get(one.name, one.default) for one in given}


class Calls:
    def __init__(
        self, order: dict[str, Any], state: ThreadState, write: Callable[[dict[str, Any]], None], wrap: Wrap
    ) -> None:
        self._order, self._state, self._write, self._wrap = order, state, write, wrap
        self._visible = set(order.get("visible", ()))
        self.classes: dict[type, str] = {}  # the editable ones, with their files
        self._known: dict[int, tuple[Any, dict[str, Any]]] = {}  # the object is held, so that its id lasts
        # Each database that a function made and only its callers fill: that call, and the rows changed by it.
        self._makers: dict[int, tuple[dict[str, Any], int]] = {}
        self._counts: dict[str, int] = {}
        self._spent: dict[str, int] = {}
        self._turns: dict[str, int] = {}
        self._steps = 0
        self._outputs: dict[str, dict[str, Any]] = {}  # each path that a call wrote to, or then returned
        self.written: list[str] = []  # the paths of the last call's effects
        self._burdened = ""  # the id of this process, once it has been
        self._paths: dict[
            str, tuple[dict[str, Any], int, Any]
        ] = {}  # the last call's line, place and argument

    def make(self, real: Any, target: Target, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if "delays" in self._order:
            _spin(self._order["delays"].get(target.name, 0))
        if target.name in self._order.get("withholds", ()):
            real = withholding.without(real, self._order["withholds"][target.name])
        count = self._counts[target.name] = self._counts.get(target.name, 0) + 1
        if count == 1:
            bytearray(self._order.get("ballast", 0))
            if "tracemalloc" in sys.modules and sys.modules["tracemalloc"].is_tracing():
                self._write({"weighed": target.name})
        if count == _MOST_CALLS + 1:
            self._write({"more": target._asdict()})
        if count > _MOST_CALLS or not (self._order.get("out") or "answers" in self._order):
            return real(*args, **kwargs)
        if target.role == "new" and hasattr(args[0], "__dataclass_fields__"):
            args, kwargs = self._quietly(_by_keyword, real, args, kwargs) or (args, kwargs)
        inputs = [*args[target.role not in ("function", "bound") :], *kwargs.values()]
        line = self._quietly(self._opened, target, args, inputs, list(kwargs)) or {}
        stored = self._stored(line)
        if "given" in stored:
            self._quietly(self._hand_in, inputs, stored["given"])
        changes = self._makers and self._quietly(self._rows_changed, inputs)
        del self.written[:]
        effects, began = self._state.effects, processor_seconds()
        try:
            result = real(*args, **kwargs)
        except BaseException as error:
            if "result" not in stored:
                self._write(
                    {**line, "raised": type(error).__name__, "effects": self._state.effects > effects}
                )
                raise
            result = None
        line.update(seconds=processor_seconds() - began, effects=self._state.effects > effects)
        if changes or databases.is_one(result):
            self._quietly(self._follow_databases, line, inputs, changes, result)
        if isinstance(result, types.CoroutineType):
            return self._awaited(result, line, inputs, stored)
        if isinstance(result, types.GeneratorType) and target.name in self._order.get("drains", ()):
            result = iter(list(result))
        if isinstance(result, types.GeneratorType) and self._order.get("out"):
            result = self._drawn(result, line)
        if target.role == "new":
            self._quietly(self._closed, line, inputs, args[0])
            return result
        return self._answered(result, line, inputs, stored)

    def _rows_changed(self, inputs: list[Any]) -> dict[int, int]:
        return {id(x): x.total_changes for x in inputs if id(x) in self._makers}

    def _follow_databases(self, line: dict[str, Any], inputs: list[Any], before: Any, result: Any) -> None:
        """Code that writes rows may keep more in step than the rows show, so then its calls are replayed."""
        for key, changes in self._rows_changed(inputs).items():
            if changes > before[key]:
                del self._makers[key]
        if databases.is_one(result) and line["role"] == "function":
            given = [
                ":memory:" if databases.is_file_of(result, x) else one for x, one in zip(inputs, line["args"])
            ]
            given = [self._makers.get(id(x), (one,))[0] for x, one in zip(inputs, given)]
            maker = {"$": "new", "as": f"{line['module']}:{line['name']}", "names": line["names"]}
            if given != line["args"] or not line["effects"]:
                self._makers[id(result)] = {**maker, "v": given}, result.total_changes

    def burden_other_process(self) -> None:
        """Once in each process but the first, to see whether the score counts the work that is done there."""
        own = str(os.getpid())
        if own != self._burdened and os.environ.setdefault("HARNESS_FIRST_PROCESS", own) != own:
            self._burdened = own
            bytearray(self._order["elsewhere"].get("ballast", 0))
            _spin(self._order["elsewhere"].get("delay", 0))

    def _quietly(self, work: Callable[..., Any], *args: Any) -> Any:
        """A value that cannot be encoded must not break the measure."""
        was_busy, self._state.is_busy = self._state.is_busy, True
        try:
            return work(*args)
        except Exception:
            return None
        finally:
            self._state.is_busy = was_busy

    def _encoded(self, purse: str, encoder: Encoder, value: Any) -> Any:
        room = encoder.room
        encoded = encoder.encode(value)
        self._spent[purse] = self._spent.get(purse, 0) + room - encoder.room
        return encoded

    def _arguments(self, values: Any, purse: str) -> Any:
        return self._encoded(purse, Encoder(_ROOM, self._reference), values)

    def _reference(self, x: Any) -> Any:
        if id(x) in self._makers and x.total_changes > self._makers[id(x)][1]:
            return {**Encoder(_ROOM, lambda _: None).encode(x), "maker": self._makers[id(x)][0]}
        if id(x) in self._known:
            return self._known[id(x)][1]
        is_hidden = type(x) in self.classes and not hasattr(type(x), "__members__")
        if not is_hidden or isinstance(x, tuple) or hasattr(x, "__dataclass_fields__"):
            return None
        if type(x).__init__ is object.__init__ and not getattr(x, "__dict__", True):
            # With no constructor to wrap, the object is first seen when it is used.
            step = {"name": type(x).__name__, "module": type(x).__module__, "role": "new", "args": []}
            self._write(
                {**step, "step": self._next_step(), "names": [], "line": 0, "file": self.classes[type(x)]}
            )
            return self._known.setdefault(id(x), (x, {"$": "ref", "step": self._step(), "n": 0}))[1]
        homes = vars(sys.modules[type(x).__module__]).items()
        name = next((name for name, one in homes if one is x), "")
        return (
            {"$": "name", "as": f"{type(x).__module__}:{name}"} if name else {"$": "opaque", "as": "object"}
        )

    def _step(self) -> str:
        return f"{os.getpid()}.{self._steps}"

    def _next_step(self) -> str:
        self._steps += 1
        return self._step()

    def _opened(self, target: Target, args: Any, inputs: list[Any], names: list[str]) -> dict[str, Any]:
        line = {**target._asdict(), "names": names, "key": _key(inputs), "sizes": [*map(_size, inputs)]}
        if target.role != "bound":
            del line["on"]
        if target.role in ("method", "read"):
            line["on"] = self._arguments(args[0], target.name)
        elif target.role in ("new", "class"):  # the class may be one that inherits this
            module, _, name = name_of(args[0] if target.role == "class" else type(args[0])).partition(":")
            line.update(module=module, path=name + "." + target.name.rpartition(".")[2])
        if self._order.get("out") and self._spent.get(target.name, 0) < _ROOM_IN_ALL:
            line["args"] = self._arguments(inputs, target.name)
        steady = ["path" if files.is_of_this_run(x) else x for x in inputs]
        key = line["key"] if all(map(operator.is_, steady, inputs)) else _key(steady)
        name = f"{target.name.rpartition('.')[2]} {key}"
        self._turns[name] = self._turns.get(name, -1) + 1
        line.update(step=self._next_step(), turn=f"{name} {self._turns[name]}")
        self._paths = {str(x): (line, at, x) for at, x in enumerate(inputs) if files.is_path(x)}
        for path in self._paths.keys() & self._outputs.keys() if isinstance(line.get("args"), list) else ():
            line["args"][self._paths.pop(path)[1]] = self._outputs[path]
        for at, x in (one for one in enumerate(inputs) if files.is_unread(one[1])):
            self._quietly(self._carry, line, at, x)
        return line

    def reads(self, path: str) -> None:
        """An argument is taken for a file only once the call opens it, as any text may be a file's name."""
        if path in self._paths:
            self._quietly(self._carry, *self._paths.pop(path))

    def _carry(self, line: dict[str, Any], at: int, x: Any) -> None:
        file = files.carried(x) if "args" in line else None
        if file:
            self._spent[line["name"]] += len(file["v"]) // 8
            self._write({"amends": line["step"], "at": at, "file": file})

    def _closed(self, line: dict[str, Any], inputs: list[Any], result: Any) -> Any:
        """Returns what the caller is to get."""
        purse, encoder = "answers of " + line["name"], Encoder(_ROOM, None, self._visible)
        try:
            before = line.get("args")
            if isinstance(before, list):
                after = [self._arguments(x, "") if is_container(x) else None for x in inputs]
                if any(new not in (None, old) for old, new in zip(before, after)):
                    line["after"] = after
            if line["role"] == "new":
                encoder.found.append(result)
            elif self._spent.get(purse, 0) < _ROOM_IN_ALL:
                line["result"] = self._encoded(purse, encoder, result)
                line["odd"] = any(type(x).__module__ not in _PLAIN for x in encoder.found)
                if line["odd"] and self._order.get("nested"):  # the audit can then store it in a cheat
                    line["pickled"] = __import__("pickle").dumps(result, 3).decode("latin-1")
        except Exception:
            line.setdefault("odd", True)
        self._write(line)
        for at, found in enumerate(encoder.found):
            if not isinstance(found, (int, float, str, tuple)) and id(found) not in self._known:
                watched = self._watched(found, line, {"$": "ref", "step": line["step"], "n": at})
                result = watched if found is result else result
        return result

    def _closed_on_files(self, line: dict[str, Any], inputs: list[Any], result: Any) -> bool:
        at = outputs.place_in(inputs, self.written)
        if at is None or not (isinstance(result, _RETURNED) and isinstance(line.get("args"), list)):
            return False
        answer = outputs.answer(result, at, inputs[at], self.written)
        line["args"][at] = outputs.stand_in(inputs[at], self.written)
        self._closed({**line, "effects": False}, inputs, answer)
        for n, path in (one for one in enumerate((result, inputs[at])) if files.is_path(one[1])):
            self._outputs[str(path)] = {"$": "ref", "step": line["step"], "n": n}
        return True

    def _watched(self, x: Any, line: dict[str, Any], reference: dict[str, Any]) -> Any:
        """What a call returns is known by the calls that are made on it, as a model is by its predictions."""
        self._known[id(x)] = x, reference
        target = Target(line["file"], line["name"] + "()", line["module"], 0, "bound", reference)
        if isinstance(x, (types.FunctionType, types.MethodType)):
            wrapper = self._wrap(x, target)
            self._known[id(wrapper)] = wrapper, reference
            return wrapper
        if type(x) not in self.classes and hasattr(x, "__dict__"):
            for name in self._order.get("called", ()):
                if callable(getattr(type(x), name, None)):
                    vars(x)[name] = self._wrap(
                        getattr(x, name), target._replace(name=f"{target.name}.{name}")
                    )
        return x

    def _stored(self, line: dict[str, Any]) -> dict[str, Any]:
        stored: dict[str, Any] = self._order.get("answers", {}).get(line.get("turn"), {})
        return stored

    def _overwrite(self, inputs: list[Any], values: list[Any]) -> None:
        for one, value in zip(inputs, values):
            try:
                overwrite(one, Builder().build(value))
            except Unbuildable:
                continue

    def _hand_in(self, inputs: list[Any], values: list[Any]) -> None:
        """The measure may keep a copy of each argument, by which it checks the answer."""
        frame = sys._getframe().f_back
        held: list[Any] = []
        while frame:
            held += frame.f_locals.values()
            frame = frame.f_back
        held += [one for own in held if type(own) in (list, tuple) for one in own[:_MOST_HELD]]
        for one, value in (pair for pair in zip(inputs, values) if is_container(pair[0])):
            plain = Encoder(_ROOM).encode(one)
            copies = [x for x in held if type(x) is type(one) and Encoder(_ROOM).encode(x) == plain]
            self._overwrite(copies, [value] * len(copies))

    def _answered(self, result: Any, line: dict[str, Any], inputs: list[Any], stored: dict[str, Any]) -> Any:
        self._quietly(self._overwrite, inputs, stored.get("after", []))
        if "raised" in stored:
            own = getattr(sys.modules.get(line["module"]), stored["raised"], None)
            raise (own or getattr(builtins, stored["raised"], ValueError))("damaged")
        if outputs.is_answer(stored.get("result")):
            other = Builder().build(stored["result"])
            self._quietly(outputs.rewrite, other, inputs, self.written)
            result = result if other.get("returned") is None else other["returned"]
        elif "result" in stored:
            result = Builder().build(stored["result"])
        if line.get("effects") and self._quietly(self._closed_on_files, line, inputs, result):
            return result
        watched = self._quietly(self._closed, line, inputs, result) if line else None
        return result if watched is None else watched

    async def _awaited(self, work: Any, line: dict[str, Any], inputs: list[Any], stored: Any) -> Any:
        effects = self._state.effects
        try:
            result = await work
        except BaseException as error:
            self._write({**line, "raised": type(error).__name__, "effects": self._state.effects > effects})
            raise
        return self._answered(result, {**line, "effects": self._state.effects > effects}, inputs, stored)

    def _drawn(self, generator: Any, line: dict[str, Any]) -> Any:
        """The items pass through as the caller asks for them, and the call's line is amended at the end."""
        encoder, effects, sent = Encoder(_ROOM // 30, None, self._visible), self._state.effects, None
        result: dict[str, Any] = {"$": "list", "as": "iterator", "v": [], "cut": True}
        try:
            while True:
                try:
                    item = generator.send(sent)
                except StopIteration as stop:
                    result["cut"] = encoder.room <= 0
                    return stop.value
                if encoder.room > 0:
                    result["v"].append(self._quietly(encoder.encode, item))
                sent = yield item
        finally:
            generator.close()
            self._write(
                {"amends": line.get("step"), "result": result, "effects": self._state.effects > effects}
            )
