"""Python's values as the plain data that helpers/values/plain.py describes."""

from __future__ import annotations

import marshal
import sys
import types
from collections import abc
from functools import lru_cache
from itertools import islice
from typing import AbstractSet, Any, Callable, Iterable

from harness_tracer import classes, databases

_SCALARS = (type(None), bool, float, str)
_LISTS = (abc.Sequence, abc.KeysView, abc.ValuesView, abc.ItemsView)
_DEEPEST, _MOST_DRAWN, _WIDEST_INT = 40, 2000, 4000
_TEXTS: dict[str, Callable[[Any], str]] = {
    "builtins:bytes": lambda x: x.decode("latin-1"),
    "builtins:bytearray": lambda x: x.decode("latin-1"),
    "builtins:memoryview": lambda x: bytes(x).decode("latin-1"),
    "_io:StringIO": lambda x: x.getvalue()[x.tell() :],
    "_io:BytesIO": lambda x: x.getvalue()[x.tell() :].decode("latin-1"),
}
# Classes of the standard library, and the fields from which each is made again.
_MADE_FROM = {
    "builtins:complex": "real imag",
    "builtins:slice": "start stop step",
    "datetime:date": "year month day",
    "datetime:datetime": "year month day hour minute second microsecond tzinfo",
    "datetime:time": "hour minute second microsecond tzinfo",
    "datetime:timedelta": "days seconds microseconds",
    "re:Pattern": "pattern flags",
}
_callbacks: dict[Any, tuple[Any, Any]] = {}  # each function is held, so that the ids in its key last


def name_of(thing: Any) -> str:
    return f"{getattr(thing, '__module__', '')}:{getattr(thing, '__qualname__', '')}"


def _is_flat(x: Any) -> bool:
    """Whether a list or a dict is plain data as it stands, with no long text and no huge number."""
    if type(x) is dict and ("$" in x or not set(map(type, x)) <= {str}):
        return False
    items = x.values() if type(x) is dict else x
    kinds = set(map(type, items))
    if kinds <= {float, bool, type(None)}:
        return True
    if kinds <= {int, float}:
        return bool(-1e300 < min(items) <= max(items) < 1e300)
    return kinds == {str} and max(map(len, items)) < 32


@lru_cache(maxsize=None)
def _members(kind: Any) -> tuple[set[str], set[str], set[str]]:
    """A class's public methods, its properties, and all its public names."""
    own = {name: getattr(kind, name, None) for name in dir(kind) if name[0] != "_"}
    properties = {name for name in own if isinstance(own[name], property)}
    return {name for name in own if callable(own[name])}, properties, set(own)


def is_container(x: Any) -> bool:
    """Of a call's arguments, only these are watched for changes."""
    is_plain = type(x).__module__ in ("builtins", "collections", "numpy", "array")
    return is_plain and hasattr(x, "__len__") and not isinstance(x, (str, bytes, range))


def is_importable(thing: Any) -> bool:
    """A script and a test are not imported again: that would run them."""
    module, _, path = name_of(thing).partition(":")
    found: Any = sys.modules.get(module)
    for step in path.split("."):
        found = getattr(found, step, None)
    is_test = module.rpartition(".")[2].startswith(("test_", "conftest")) or module.endswith("_test")
    return found is thing and module != "__main__" and not is_test


class Encoder:
    """`known` gives the reference of an object that an earlier call returned, if it is one.

    An argument is encoded so that it can be made again, and an answer as a caller can see it. `visible`
    are the attributes that code outside the editable files reads.
    """

    def __init__(
        self, room: int, known: Callable[[Any], Any] | None = None, visible: AbstractSet[str] = frozenset()
    ) -> None:
        self.room, self._known, self._visible = room, known, visible
        self.drains = False  # whether iterators may be used up
        self.found: list[Any] = []  # the objects in an answer, which later calls may use
        self._open: list[int] = []
        self._nesting = 0  # of objects

    def encode(self, x: Any) -> Any:
        self.room -= 1
        if type(x) in _SCALARS:
            self.room -= len(x) // 8 if type(x) is str else 0
            return x
        if type(x) is int:
            return x if x.bit_length() < _WIDEST_INT else {"$": "number", "as": "hex", "v": hex(x)}
        if id(x) in self._open or len(self._open) > _DEEPEST:
            return {"$": "opaque", "as": "cycle"}
        self._open.append(id(x))
        try:
            return (self._known and self._known(x)) or self._composite(x)
        finally:
            self._open.pop()

    def _items(self, kind: str, shape: str, items: Iterable[Any], **more: Any) -> dict[str, Any]:
        encoded: list[Any] = []
        for item in items:
            if self.room <= 0:
                return {"$": kind, "as": shape, "v": encoded, "cut": True, **more}
            encoded.append([*map(self.encode, item)] if kind in ("map", "object") else self.encode(item))
        return {"$": kind, "as": shape, "v": encoded, **more}

    def _composite(self, x: Any) -> Any:
        kind = type(x)
        if kind in (list, dict) and len(x) <= self.room and _is_flat(x):
            self.room -= len(x)
            return kind(x)
        if kind is list:
            made = self._items("list", "list", x)
            return {**made, "size": len(x)} if "cut" in made else made["v"]
        if kind is dict:
            made = self._items("map", "dict", x.items())
            is_plain = "cut" not in made and "$" not in x and all(type(key) is str for key in x)
            return dict(made["v"]) if is_plain else made
        name = name_of(kind)
        if name in _TEXTS:
            return {"$": "text", "as": name, "v": self.encode(_TEXTS[name](x))}
        if name in _MADE_FROM:
            return self._items("new", name, (getattr(x, field) for field in _MADE_FROM[name].split()))
        if name in ("decimal:Decimal", "fractions:Fraction"):
            return {"$": "number", "as": name, "v": str(x)}
        if name.startswith("pathlib"):
            return {"$": "text", "as": name, "v": str(x)}
        if name.startswith("numpy") and hasattr(x, "tolist"):
            return self._array(x)
        if hasattr(kind, "__members__") and hasattr(x, "_name_"):
            return {"$": "name", "as": f"{name}.{x._name_}"}
        if isinstance(x, (type, types.FunctionType, types.BuiltinFunctionType)) and is_importable(x):
            return {"$": "name", "as": name_of(x)}
        if isinstance(x, types.ModuleType):
            return {"$": "name", "as": x.__name__ + ":"}
        if kind.__module__ not in ("builtins", "collections", "array") or callable(x):
            self.found.append(x)
        return self._container(x, name) or self._scalar(x, name)

    def _array(self, x: Any) -> Any:
        if not x.shape:
            return self.encode(x.item()) if x.dtype.kind in "biufcUS" else str(x)
        rows = max(1, self.room * len(x) // max(1, x.size))
        part = x[:rows].tolist()
        made = {"$": "list", "as": "numpy:" + x.dtype.str, "v": part, "rank": x.ndim}
        if x.dtype.kind in "biufU":
            self.room -= x[:rows].size
        else:
            made["v"] = [self.encode(one) for one in part]
        return {**made, "cut": True, "size": len(x)} if rows < len(x) else made

    def _container(self, x: Any, name: str) -> Any:
        if isinstance(x, tuple):
            named = {"names": [*x._fields]} if hasattr(x, "_fields") else {}
            return self._items("list", name if named else "tuple", x, **named)
        if isinstance(x, abc.Mapping):
            factory = {"factory": self.encode(x.default_factory)} if hasattr(x, "default_factory") else {}
            return self._items("map", name, ((key, x[key]) for key in list(x)), **factory)
        if isinstance(x, abc.Set) and not isinstance(x, abc.MappingView):
            return self._items("set", name, sorted(x, key=repr))
        if name == "array:array":
            return self._items("list", name, x, code=x.typecode)
        if isinstance(x, _LISTS) and not isinstance(x, (str, bytes)):
            return self._items("list", name, x)
        if isinstance(x, abc.Iterator):
            return self._iterator(x)
        if hasattr(type(x), "__array__") and not self._known:
            return self._array(__import__("numpy").asarray(x))
        return None

    def _iterator(self, x: Any) -> Any:
        if self._known and type(x).__module__ == "builtins" and type(x).__name__.endswith("_iterator"):
            x = __import__("copy").copy(x)
        elif not self.drains:
            return {"$": "list", "as": "iterator", "v": [], "cut": True}
        made = self._items("list", "iterator", islice(x, _MOST_DRAWN))
        return {**made, "cut": True} if len(made["v"]) == _MOST_DRAWN else made

    def _scalar(self, x: Any, name: str) -> Any:
        """A subclass of a plain type gives its plain value, whatever its own methods say."""
        for base, plain in ((int, int.__index__), (float, float.__float__), (str, str.__str__)):
            if isinstance(x, base):
                return self.encode(plain(x))  # type: ignore[arg-type]
        return self._argument(x, name) if self._known else self._answer(x, name)

    def _argument(self, x: Any, name: str) -> Any:
        if isinstance(x, types.FunctionType):
            return self._function(x)
        if isinstance(x, (types.BuiltinMethodType, types.MethodType)):
            return {"$": "method", "as": x.__name__, "of": self.encode(x.__self__)}
        fields = getattr(x, "__dataclass_fields__", None)
        if fields and is_importable(type(x)):
            given = [field for field in fields if fields[field].init]
            return self._items("new", name, (getattr(x, field) for field in given), names=given)
        opened = self._opened(x, name)
        if opened and "'opaque'" not in repr(opened):
            return opened
        if is_importable(type(x)) and type(x).__module__ != "builtins":
            try:
                data = databases.pickled(x)
                self.room -= len(data) // 8
                return {"$": "pickle", "as": name, "data": data.decode("latin-1")}
            except Exception:
                return {"$": "opaque", "as": name}
        if hasattr(x, "__dict__") and not callable(x):
            return self._items("new", "types:SimpleNamespace", vars(x).values(), names=list(vars(x)))
        if isinstance(x, (types.MethodDescriptorType, types.WrapperDescriptorType)):
            return {"$": "name", "as": "builtins:" + x.__qualname__}
        return {"$": "opaque", "as": name}

    def _opened(self, x: Any, name: str) -> Any:
        """A database, or an object of the project's, in a form whose parts can be varied."""
        if databases.is_one(x):
            schema, tables = databases.contents(x)
            more = {"schema": schema, "row_factory": self.encode(x.row_factory)}
            more["columns"] = [databases.columns(x, table) for table in tables]
            return self._items("new", name, tables.values(), names=list(tables), **more)
        file, is_imported = classes.file_of(x.__class__), is_importable(type(x))
        if not (file and hasattr(x, "__dict__")) or (is_imported and not classes.has_one_body(x)):
            return None
        script = "" if is_imported else file
        return self._items("new", name, vars(x).values(), names=list(vars(x)), script=script)

    def _function(self, x: Any) -> Any:
        """A callback travels as its code, with the values that it used when it was first seen."""
        codes, used = [x.__code__], {}
        for code in codes:
            codes += [one for one in code.co_consts if isinstance(one, types.CodeType)]
            used.update({name: x.__globals__[name] for name in code.co_names if name in x.__globals__})
        cells = [cell.cell_contents for cell in x.__closure__ or ()]
        key = (x.__code__, *map(id, (*used.values(), *cells, *(x.__defaults__ or ()))))
        if key not in _callbacks:
            inner = Encoder(_MOST_DRAWN, lambda _: None)
            inner._open = self._open
            uses = [inner.encode(one) for one in (used, cells, x.__defaults__)]
            data = marshal.dumps(x.__code__).decode("latin-1")
            _callbacks[key] = x, {"$": "code", "as": x.__name__, "data": data, "uses": uses}
        return _callbacks[key][1]

    def _answer(self, x: Any, name: str) -> Any:
        """Attributes that no outside code reads are the class's own business, unless it is a mere record."""
        kind = type(x)
        methods, computed, inherited = _members(x.__class__)
        public = {*inherited, *(one for one in getattr(x, "__dict__", ()) if one[0] != "_")} - methods
        # A property may make a new object each time, so those of an object within another are not followed.
        shown = (public & self._visible if methods else public) - (computed if self._nesting else set())
        facets = []
        for one in sorted(shown) if not callable(x) else ():
            try:
                facets.append((one, getattr(x, one)))
            except Exception:
                continue
        if hasattr(kind, "__len__") and hasattr(kind, "__iter__"):
            facets.append(("list()", list(islice(x, _MOST_DRAWN))))
        if any("__str__" in vars(one) for one in kind.__mro__[:-1]):
            facets.append(("str()", str(x)))
        self._nesting += 1
        try:
            return self._items("object", name, facets)
        finally:
            self._nesting -= 1
