"""Python's values, made again from the plain data of encoding.py."""

from __future__ import annotations

import builtins
import collections
import importlib
import marshal
import types
from typing import Any, Callable

from harness_tracer import classes, databases, effects, files, outputs

_SEQUENCES: dict[str, Callable[[list[Any]], Any]] = {
    "tuple": tuple,
    "iterator": iter,
    "collections:deque": collections.deque,
}


class Unbuildable(Exception):
    """This value cannot be made here, so a call that takes it tells nothing."""


def named(name: str) -> Any:
    module, _, path = name.partition(":")
    found: Any = importlib.import_module(module)
    for step in filter(None, path.split(".")):
        found = getattr(found, step)
    return found


def _class(name: str) -> Any:
    """None for one that lives in a script or in a function."""
    return None if name.startswith("__main__") or "<" in name or ":" not in name else named(name)


def call_with(function: Any, values: list[Any], names: list[str]) -> Any:
    """The last values are given by these names."""
    split = len(values) - len(names)
    return function(*values[:split], **dict(zip(names, values[split:])))


def overwrite(target: Any, value: Any) -> None:
    """Make `target` hold what `value` does, in place, as far as its type allows."""
    if isinstance(target, (list, bytearray)):
        target[:] = value
    elif isinstance(target, (dict, set)):
        target.clear()
        target.update(value)
    elif databases.is_one(target):
        target.commit()
        value.backup(target)
    elif getattr(target, "shape", None) and target.shape == getattr(value, "shape", None):
        target[...] = value


class Builder:
    """Serves one case: within it, equal callbacks are the same object."""

    def __init__(self) -> None:
        self.objects: dict[str, list[Any]] = {}  # what each step returned
        self.kept: Any = None  # an earlier result, and what it held then
        self.handed: list[Any] = []  # the databases and the objects that were made from their attributes
        self.ticks = 0  # calls of callbacks
        self.later: float = 0  # how far a callback that is a clock has been put forward
        self.heard: list[Any] = []  # the arguments of those that returned nothing
        self._callbacks: dict[str, Any] = {}

    def build(self, plain: Any) -> Any:
        try:
            return self._build(plain)
        except Exception as error:
            raise Unbuildable from error

    def _build(self, x: Any) -> Any:
        if isinstance(x, list):
            return [self._build(one) if isinstance(one, (list, dict)) else one for one in x]
        if not isinstance(x, dict):
            return x
        if "$" not in x:
            return {key: self._build(one) for key, one in x.items()}
        if x.get("cut"):
            raise Unbuildable
        return getattr(self, "_" + x["$"])(x, x.get("as", ""))

    def _list(self, x: dict[str, Any], name: str) -> Any:
        items = self._build(x["v"])
        if name.startswith("numpy:"):
            dtype = name[6:] if "U" not in name else str
            array = importlib.import_module("numpy").array(items, dtype=dtype)
            return array.reshape(array.shape + (0,) * (x["rank"] - array.ndim))
        if name == "array:array":
            return named(name)(x["code"], items)
        if name in _SEQUENCES:
            return _SEQUENCES[name](items)
        record: Any = None if name.startswith("builtins") else _class(name)
        return record(*items) if hasattr(record, "_fields") else items

    def _set(self, x: dict[str, Any], name: str) -> Any:
        return (frozenset if name.endswith("frozenset") else set)(self._build(x["v"]))

    def _map(self, x: dict[str, Any], name: str) -> Any:
        pairs = dict(self._build(x["v"]))
        if "factory" in x:
            return collections.defaultdict(self._build(x["factory"]), pairs)
        return named(name)(pairs) if name.startswith("collections:") else pairs

    def _text(self, x: dict[str, Any], name: str) -> Any:
        if name.endswith("file"):
            path = effects.allowed(lambda: files.placed(x))
            return path if name == "file" else named("pathlib:Path")(path)
        is_binary = name.startswith("builtins") or name.endswith("BytesIO")
        return named(name)(x["v"].encode("latin-1") if is_binary else x["v"])

    def _output(self, x: dict[str, Any], name: str) -> Any:
        path = effects.allowed(lambda: outputs.placed(x))
        return path if name == "str" else named("pathlib:Path")(path)

    def _number(self, x: dict[str, Any], name: str) -> Any:
        return int(x["v"], 16) if name == "hex" else (float if name == "float" else named(name))(x["v"])

    def _new(self, x: dict[str, Any], name: str) -> Any:
        if "schema" in x:
            tables = dict(zip(x["names"], self._build(x["v"])))
            self.handed.append(
                databases.refilled(self._build(x["maker"]), x["schema"], tables)
                if "maker" in x
                else databases.database(x["schema"], tables, self._build(x["row_factory"]))
            )
            return self.handed[-1]
        if "script" in x:
            kind = classes.definitions_in(x["script"])[name.partition(":")[2]] if x["script"] else named(name)
            made = kind.__new__(kind)
            vars(made).update(zip(x["names"], self._build(x["v"])))
            self.handed.append(made)
            return made
        maker = named("re:compile" if name == "re:Pattern" else name)
        return call_with(maker, self._build(x["v"]), x.get("names", []))

    def _name(self, x: dict[str, Any], name: str) -> Any:
        return named(name)

    def _ref(self, x: dict[str, Any], name: str) -> Any:
        return self.objects[x["step"]][x["n"]]

    def _pickle(self, x: dict[str, Any], name: str) -> Any:
        return importlib.import_module("pickle").loads(x["data"].encode("latin-1"))

    def _method(self, x: dict[str, Any], name: str) -> Any:
        return self._callback(repr(x), lambda: getattr(self._build(x["of"]), name))

    def _code(self, x: dict[str, Any], name: str) -> Any:
        def make() -> Any:
            used, cells, defaults = x["uses"]
            space = {"__builtins__": builtins}
            for key, plain in used.items():
                try:  # noqa: SIM105 (a value that cannot be made may not be needed)
                    space[key] = self.build(plain)
                except Unbuildable:
                    pass
            closure = tuple(types.CellType(one) for one in self._build(cells))
            code = marshal.loads(x["data"].encode("latin-1"))
            return types.FunctionType(code, space, name, self._build(defaults), closure)

        return self._callback(x["data"], make)

    def _callback(self, key: str, make: Callable[[], Any]) -> Any:
        if key not in self._callbacks:
            real = make()

            def counted(*args: Any, **kwargs: Any) -> Any:
                self.ticks += 1
                result = real(*args, **kwargs)
                if result is None and args:
                    self.heard.append(args)
                return result + self.later if not args and type(result) in (int, float) else result

            counted.__wrapped__ = real  # type: ignore[attr-defined]
            self._callbacks[key] = counted
        return self._callbacks[key]
