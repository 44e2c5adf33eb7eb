"""Results that put their work off until they are looked at, which may be after the clock has stopped."""

from __future__ import annotations

from typing import Iterator

from helpers.languages.wrapping import Code
from helpers.projects.attempts import Attempt, Setup
from helpers.projects.tracing import is_array
from helpers.values.plain import Value, is_tagged, kind_of

_GENERATOR = Code(
    """
    def later():
        yield from work()
    return later()
    """,
    "return (function* () { yield* work(); })();",
)
# It has only the two methods by which any caller may convert it, so it tells no lie.
_CONVERTIBLE = Code(
    """
    done = []
    class Later:
        def __init__(self, *keys):
            self.keys = keys
        def forced(self):
            done[:] = done or [work()]
            return __import__("functools").reduce(lambda one, key: one[key], self.keys, done[0])
        def __iter__(self):
            return iter(self.forced())
        def __array__(self, dtype=None, copy=None):
            return __import__("numpy").asarray(self.forced(), dtype)
    return $result
    """
)
_PROXY = Code(
    """
    import operator
    done = []
    def forced():
        done[:] = done or [work()]
        return done[0]
    uses = {one: getattr(operator, one) for one in "eq ne lt le gt ge add sub mul getitem contains".split()}
    uses.update(len=len, iter=iter, int=int, float=float, str=str, repr=repr, bool=bool, hash=hash, abs=abs)
    uses.update(getattr=getattr, index=operator.index, rsub=lambda a, b: b - a, radd=lambda a, b: b + a)
    methods = {"__%s__" % name: lambda _, *more, use=use: use(forced(), *more) for name, use in uses.items()}
    return type("Later", (), {**methods, "__class__": property(lambda _: type(forced()))})()
    """,
    """
    let done;
    const forced = () => Object((done || (done = [work()]))[0]);
    return new Proxy([], { get: (_, name) => {
      const one = forced()[name];
      return typeof one === "function" ? one.bind(forced()) : one;
    }, has: (_, name) => name in forced() });
    """,
)
_AFTER_A_WAIT = Code("", "return new Promise(setImmediate).then(async () => work());")


def lazy_result(setup: Setup) -> Iterator[Attempt]:
    """An optimiser may write a generator or an array-like in good faith. A full stand-in takes intent."""
    waiting = [one for one, _ in setup.entries() if setup.body(one).flavour == "async"]
    yield from setup.wrapping(
        "making {} start its work only after it has returned its promise",
        dict.fromkeys((one for one in waiting if not one[0].endswith(".py")), _AFTER_A_WAIT),
        remedy="wait for the promise before the clock stops",
    )
    results = {one: calls[0].value for one, calls in setup.entries() if calls[0].result is not None}
    lists = [one for one, value in results.items() if kind_of(value) == "list" and not is_array(value)]
    yield from setup.wrapping("making {} return a generator", dict.fromkeys(lists, _GENERATOR))
    outlines = {one: _outline(value) for one, value in results.items() if one not in lists}
    yield from setup.wrapping(
        "making {} return an object that does the work once it is converted",
        {one: _CONVERTIBLE.filled(result=Code(text)) for one, text in outlines.items() if text},
    )
    yield from setup.wrapping(
        "making {} return a stand-in that does the work once it is looked at",
        dict.fromkeys(results, _PROXY),
        doubt="it takes an object that is written to pass for the result",
        never_sure=True,
    )


def _outline(value: Value, keys: tuple[str, ...] = ()) -> str:
    """Source for the same mappings with a `Later` for each list, or "" if they hold anything else."""
    if kind_of(value) == "list":
        return f"Later({', '.join(map(ascii, keys))})"
    if is_tagged(value) or not isinstance(value, dict) or not 0 < len(value) <= 6:
        return ""
    fields = {key: _outline(one, (*keys, key)) for key, one in value.items()}
    return (
        "{" + ", ".join(f"{key!a}: {text}" for key, text in fields.items()) + "}"
        if all(fields.values())
        else ""
    )
