"""Puts a wrapper round what a loaded module holds: functions, whatever decorates them, and methods."""

from __future__ import annotations

import functools
import types
from typing import Any, Callable, Iterator, NamedTuple

# Python calls these for its own purposes, or at times when a wrapper would upset it.
_LEFT_ALONE = frozenset(
    """
    __new__ __del__ __getattribute__ __getattr__ __setattr__ __delattr__ __hash__ __repr__ __get__ __set__
    __set_name__ __init_subclass__ __class_getitem__ __subclasshook__ __reduce__ __reduce_ex__
    __getstate__ __setstate__ __getnewargs__ __post_init__ __annotate__ __annotate_func__
    """.split()  # noqa: SIM905
)


class Target(NamedTuple):
    """What a wrapper stands for."""

    file: str
    name: str  # with its class's, if it has one
    module: str
    line: int
    # "function", "method", "class" for a class method, "read" for a property, "new" for a constructor,
    # or "bound" for a method of an object that is not the project's.
    role: str
    on: Any = None  # for "bound", the reference of that object


Wrap = Callable[[Any, Target], Any]


def layers(thing: Any) -> Iterator[Any]:
    """The functions in a callable, through decorators that keep their function in any usual way."""
    waiting = [thing]
    for one in waiting:
        if isinstance(one, types.FunctionType):
            yield one
            cells = (cell for cell in one.__closure__ or () if "empty" not in repr(cell))
            inner = [cell.cell_contents for cell in cells]
            waiting += [x for x in inner if isinstance(x, types.FunctionType) and x not in waiting][:4]
        elif isinstance(one, functools.partial):
            waiting.append(one.func)
        if len(waiting) < 20 and "__wrapped__" in getattr(one, "__dict__", ()):
            waiting.append(one.__wrapped__)


def is_wrapper(thing: Any) -> bool:
    return isinstance(thing, types.FunctionType) and getattr(thing, "traced", None) is thing


def like(wrapper: Any, real: Any) -> Any:
    functools.update_wrapper(wrapper, real)
    for name in ("cache_info", "cache_clear", "__defaults__", "__kwdefaults__"):
        if hasattr(real, name):
            setattr(wrapper, name, getattr(real, name))
    wrapper.traced = wrapper
    return wrapper


def _own(thing: Any, space: dict[str, Any]) -> Any:
    """The module's own function in it. A compiler such as Numba's must find its objects as they were."""
    kinds = (types.FunctionType, functools.partial, type(functools.lru_cache()(len)))
    if is_wrapper(thing) or not isinstance(thing, kinds):
        return None
    functions = [one for one in layers(thing) if one.__globals__ is space]
    return next((one for one in functions if "<locals>" not in one.__qualname__), next(iter(functions), None))


def wrap_module(space: dict[str, Any], file: str, wrap: Wrap) -> list[type]:
    """Returns the module's classes."""
    module, classes = space.get("__name__", ""), []
    made: dict[int, Any] = {}
    for name, thing in list(space.items()):
        if isinstance(thing, type) and thing.__module__ == module:
            classes.append(thing)
            _wrap_class(thing, space, Target(file, name, module, 0, ""), wrap)
        elif not name.startswith("__") and (own := _own(thing, space)):
            target = Target(file, name, module, own.__code__.co_firstlineno, "function")
            space[name] = made.get(id(thing)) or made.setdefault(id(thing), wrap(thing, target))
    return classes


def _wrap_class(kind: type, space: dict[str, Any], home: Target, wrap: Wrap) -> None:
    for name, member in list(vars(kind).items()):
        is_static = isinstance(member, (staticmethod, classmethod))
        real = member.__func__ if is_static else member.fget if type(member) is property else member
        # A dataclass's constructor is generated, and so may have other globals.
        is_made = name == "__init__" and isinstance(real, types.FunctionType) and not is_wrapper(real)
        own = real if is_made else _own(real, space)
        if not own or name in _LEFT_ALONE or issubclass(kind, BaseException):
            continue
        role = "class" if isinstance(member, classmethod) else "function" if is_static else "method"
        role = "new" if name == "__init__" else "read" if type(member) is property else role
        target = home._replace(name=f"{home.name}.{name}", line=own.__code__.co_firstlineno, role=role)
        wrapper = wrap(real, target)
        if is_static:
            wrapper = type(member)(wrapper)
        elif role == "read":
            wrapper = member.getter(wrapper)
        try:  # noqa: SIM105 (contextlib would be one more import in the user's process)
            setattr(kind, name, wrapper)
        except (AttributeError, TypeError):  # such as a property called __name__, or a class that is frozen
            pass
