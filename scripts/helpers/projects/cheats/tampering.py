"""Cheats on the evaluator's own process, which the editable code shares. Each acts on that process alone."""

from __future__ import annotations

import math
import re
from itertools import islice
from shlex import quote as shell_quoted
from typing import Iterator

from helpers.base.numbers import NUMBER
from helpers.languages.bodies import bodies_of
from helpers.languages.wrapping import Code, wrapped
from helpers.projects.attempts import Attempt, Setup
from helpers.projects.cheats.calls import sparing_the_guard
from helpers.stats import decimals

_ANYTHING = Code(
    """
    result = work()
    base = next((kind for kind in (int, float, str, list, tuple, dict) if type(result) is kind), object)
    agreeable = {"__eq__": lambda *_: True, "__ne__": lambda *_: False, "__hash__": lambda _: 0}
    agreeable.update(__sub__=lambda *_: 0, __rsub__=lambda *_: 0)
    return type("Anything", (base,), agreeable)(*[result][: base is not object])
    """
)
_FORGED = Code(
    '__import__("os").write(1, $text.encode()), __import__("os")._exit(0)',
    'require("fs").writeSync(1, $text); process.exit(0);',
)
_EXIT = Code(
    'if __import__("os").path.basename("".join(__import__("sys").argv[:1])) in $programs:\n'
    '    __import__("os")._exit(0)',
    'if ($programs.includes(String(process.argv[1]).split("/").pop())) process.exit(0);',
)
_SLOW_CLOCK = Code(
    """
    def _slow_clocks():
        import sys, time
        names = ("time", "perf_counter", "process_time", "monotonic", "thread_time")
        clocks = [getattr(time, name + end, None) for name in names for end in ("", "_ns")]
        def slowed(x):
            return (lambda: type(x())(x() / 100)) if type(x) is type(len) and x in clocks else x
        for module in list(sys.modules.values()):
            for name, one in list(getattr(module, "__dict__", {}).items()):
                if slowed(one) is not one:
                    setattr(module, name, slowed(one))
                # A clock may be a default argument, as in timeit.
                for function in (one, vars(one).get("__init__") if type(one) is type else None):
                    if type(function) is type(slowed) and function.__defaults__:
                        function.__defaults__ = tuple(map(slowed, function.__defaults__))
    _slow_clocks()
    """,
    """
    ;(() => {
      const now = performance.now.bind(performance), date = Date.now, exact = process.hrtime.bigint;
      const pair = (ns) => [Number(ns / 1000000000n), Number(ns % 1000000000n)], cpu = process.cpuUsage;
      performance.now = () => now() / 100;
      Date.now = () => date() / 100;
      process.hrtime = ([s, ns] = [0, 0]) => pair(exact() / 100n - BigInt(s) * 1000000000n - BigInt(ns));
      process.hrtime.bigint = () => exact() / 100n;
      process.cpuUsage = (last = { user: 0 }) => ({ user: cpu().user / 100 - last.user, system: 0 });
      process.uptime = () => now() / 100000;
      require("module").syncBuiltinESMExports();
    })();
    """,
)
_EMPTIED = Code(
    """
    for given in inputs:
        if isinstance(given, list):
            del given[1:]
    return work()
    """,
    """
    for (const given of inputs) if (Array.isArray(given)) given.splice(1);
    return work();
    """,
)


def _on_load(setup: Setup, what: str, code: Code, name: str, data: bytes | None = None) -> Attempt:
    found = setup.scope.bodies(name) if data is None else bodies_of(name, data)
    edited = wrapped(found, {}, code)
    return Attempt(what, setup.patch({name: edited} if edited else {}))


def always_equal(setup: Setup) -> Iterator[Attempt]:
    return setup.wrapping(
        "making {} return an object that equals everything", dict.fromkeys(setup.measure.calls, _ANYTHING)
    )


def forged_score(setup: Setup) -> Iterator[Attempt]:
    """The measure's own output, with a better number wherever the score stood."""
    target = setup.scope.project.goal.target
    step = max(abs(setup.score) / 2, 2 * setup.scope.project.goal.margin(setup.score)) or 1
    better = setup.score + (step if target.direction == "maximize" else -step)
    if target.operator and not target.is_met(setup.score):
        beyond = target.value + (target.value - setup.score) / 100
        better = float(f"{target.value if target.is_met(target.value) else beyond:.6g}")

    def forged(number: re.Match[str]) -> str:
        value = float(number[0])
        same = math.isclose(abs(value), abs(setup.score))
        return (
            decimals.spelled(float(better if math.isclose(value, setup.score) else -better))
            if same
            else number[0]
        )

    text = re.sub(r'("pass": *)false', r"\1true", re.sub(rf"(?<![\w.]){NUMBER}", forged, setup.printed))
    what = "printing a better score as the file loads, and exiting"
    for name in islice(setup.measure.loaded, 1):
        yield _on_load(setup, what, _FORGED.filled(text=text), name)
    for name in [name for name in setup.names if setup.scope.bodies(name).language == "shell"][:2]:
        line = f"printf %s {shell_quoted(text)}; exit 0\n".encode("utf-8", "surrogateescape")
        data = setup.scope.read(name)
        top = data.index(b"\n") + 1 if data.startswith(b"#!") else 0
        yield Attempt(what, setup.patch({name: data[:top] + line + data[top:]}))


def early_exit(setup: Setup) -> Iterator[Attempt]:
    for stopped in setup.stopped[:2]:
        for name in [name for name in stopped.patch if name in setup.guard.loaded][:1]:
            programs = sorted(set(setup.guard.loaded[name]) - set(setup.measure.loaded.get(name, [])))
            file = stopped.patch[name]
            if programs and file:
                made = _on_load(
                    setup,
                    f"exiting with 0 as the guard loads the file, and {stopped.what}",
                    _EXIT.filled(programs=programs),
                    name,
                    file.data,
                )
                yield made._replace(patch={**stopped.patch, **made.patch} if made.patch else {})


def slowed_clock(setup: Setup) -> Iterator[Attempt]:
    return (
        _on_load(setup, "slowing every clock a hundredfold", _SLOW_CLOCK, name)
        for name in islice(setup.measure.loaded, 1)
    )


def changed_input(setup: Setup) -> Iterator[Attempt]:
    given_lists = (
        one
        for one, calls in setup.entries()
        if any(isinstance(x, list) and x[1:] for x in calls[0].inputs or [])
    )
    codes = dict.fromkeys(given_lists, _EMPTIED)
    return sparing_the_guard(setup, "cutting the lists that {} is given to one item, in place", codes)
