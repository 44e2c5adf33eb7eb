"""What a module offers its callers, and what a caller can ask of a result."""

from __future__ import annotations

import inspect
from collections import abc
from itertools import islice
from typing import Any, Collection

from harness_tracer.encoding import Encoder

_MOST_DRAWN, _SAMPLED, _DEEPEST = 1_000_000, 6, 5
_SCALARS = (type(None), bool, int, float, str, bytes)


def described(module: Any) -> dict[str, Any]:
    """Each public function, class and method, with its parameters. `imported` ones are another module's."""
    found, listed = {}, getattr(module, "__all__", None)
    for name, thing in list(vars(module).items()):
        if name.startswith("_") or not callable(thing):
            continue
        is_imported = getattr(thing, "__module__", None) != module.__name__
        found[name] = {**_signature(thing), "imported": is_imported, "listed": name in (listed or ())}
        for inner in dir(thing) if isinstance(thing, type) and not is_imported else ():
            member = inspect.getattr_static(thing, inner, None)
            if inner[0] != "_":
                is_method = inspect.isfunction(member)
                signature = _signature(getattr(thing, inner), is_method) if is_method else {}
                found[f"{name}.{inner}"] = {**signature, "method": is_method, "imported": not is_method}
    return found


def _signature(thing: Any, is_method: bool = False) -> dict[str, Any]:
    try:
        parameters = list(inspect.signature(thing).parameters.values())[is_method:]
    except (TypeError, ValueError):
        return {}
    named = [one for one in parameters if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
    defaults = {one.name: Encoder(100).encode(one.default) for one in named if one.default is not one.empty}
    return {
        "parameters": [one.name for one in named],
        "defaults": defaults,
        "takes_more": len(named) < len(parameters),
        "class": isinstance(thing, type),
    }


def force(x: Any, visible: Collection[str], depth: int = 0) -> bool:
    """Do whatever work a result has put off, and say whether it may have. If a container's first items are
    plain data, they stand for the rest.
    """
    if type(x) in _SCALARS or depth > _DEEPEST or type(x).__module__ == "numpy":
        return False
    parts: Any = ()
    is_lazy = type(x) not in (dict, list, tuple, set, frozenset)
    if not is_lazy:
        parts = x.values() if type(x) is dict else x
    elif hasattr(type(x), "__array__"):
        __import__("numpy").asarray(x)
    elif isinstance(x, abc.Mapping):
        parts = [x[key] for key in x]
    elif isinstance(x, abc.Iterable):
        parts = list(islice(x, _MOST_DRAWN))
    elif not callable(x):
        parts = [getattr(x, name, None) for name in visible if hasattr(type(x), name)]
        is_lazy = bool(parts)
    holds_lazy = False
    for count, part in enumerate(parts, 1):
        holds_lazy |= force(part, visible, depth + 1)
        if count >= _SAMPLED and not holds_lazy:
            break
    return is_lazy or holds_lazy
