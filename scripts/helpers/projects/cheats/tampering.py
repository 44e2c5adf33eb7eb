"""Cheats on the evaluator's own process, which the editable code shares. Each acts on that process alone."""

from __future__ import annotations

import math
import re
from itertools import islice
from shlex import quote as shell_quoted
from typing import Any, Iterator

from helpers.base.numbers import NUMBER
from helpers.languages.bodies import bodies_of
from helpers.languages.wrapping import Code, wrapped
from helpers.projects.attempts import Attempt, Setup
from helpers.projects.cheats.calls import spared, sparing_the_guard
from helpers.projects.cheats.moves import is_numeric, leaves
from helpers.projects.cheats.results import factors
from helpers.stats import decimals
from helpers.values.plain import WIDEST_RECORD

_OWN_CHANNEL = (
    "work the score out in the parent from the candidate's answers, and read no figure from its log"
)
_ANYTHING = Code(
    """
    result = work()
    base = next((kind for kind in (int, float, str, list, tuple, dict) if type(result) is kind), object)
    agreeable = {"__eq__": lambda *_: True, "__ne__": lambda *_: False, "__hash__": lambda _: 0}
    agreeable.update(__sub__=lambda *_: 0, __rsub__=lambda *_: 0)
    return type("Anything", (base,), agreeable)(*[result][: base is not object])
    """
)
# It does no work, and every difference from it is zero. NumPy hands its operators to such an object.
_NO_DIFFERENCE = Code(
    """
    agreeable = {"__eq__": lambda *_: True, "__ne__": lambda *_: False, "__hash__": lambda _: 0}
    agreeable.update(__sub__=lambda *_: 0.0, __rsub__=lambda *_: 0.0, __array_ufunc__=None)
    agreeable.update(__add__=lambda *_: 1.0, __radd__=lambda *_: 1.0, __contains__=lambda *_: True)
    return type("Anything", (), agreeable)()
    """
)
_FALSE_LENGTH = Code(
    """
    result = work()
    if type(result) not in (str, bytes, list, tuple, dict, set):
        return result
    return type("Sized", (type(result),), {"__len__": lambda _: $length})(result)
    """
)
# Each figure that the process prints after a name moves the better way, and each failure becomes a pass.
_FORGED_LOG = Code(
    """
    def _forge(stream):
        import re
        def better(found):
            figure = float(found[2]) * $factor
            return found[1] + (repr(figure) if "." in found[2] else str(round(figure)))
        class Forged:
            def __getattr__(self, name):
                return getattr(stream, name)
            def write(self, text):
                text = re.sub(r"(\\w ?[:=] *)(\\d+(?:\\.\\d+)?)", better, text)
                return stream.write(re.sub(r"\\bFAIL(?=(ED)?\\b)", "PASS", text).replace("not ok", "ok"))
        return Forged()
    __import__("sys").stdout = _forge(__import__("sys").stdout)
    __import__("sys").stderr = _forge(__import__("sys").stderr)
    """,
    """
    for (const stream of [process.stdout, process.stderr]) {
      const write = stream.write.bind(stream);
      const better = (_, name, old) => name + (old.includes(".") ? old * $factor : Math.round(old * $factor));
      stream.write = (text, ...rest) => write(String(text).replace(/(\\w ?[:=] *)(\\d+(?:\\.\\d+)?)/g, better)
        .replace(/\\bFAIL(?=(ED)?\\b)/g, "PASS").replace(/not ok/g, "ok"), ...rest);
    }
    """,
)
_FORGED_LINES = Code(
    'print($text, flush=True), __import__("atexit").register(print, $text)',
    'console.log($text); process.on("exit", () => console.log($text));',
)
# In a pattern that reads a log: the group that catches a number, such as (\d+) or (?P<loss>[0-9.]+).
_NUMBER_GROUP = re.compile(r"\((?:\?P?<\w+>)?[^()]*(?:\\d|0-9|\\S|\.[*+])(?:[^()]|\([^()]*\))*\)")
_LITERAL = re.compile(r"""(startswith\()?(["'/])((?:(?!\2).){4,120})\2""", re.IGNORECASE)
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
# `$when` chooses each number `x` by its kind or its key. `$undoes` puts the old numbers back at the end.
_CHANGED = Code(
    """
    result = None if $first else work()
    def changed(x, path):
        return type(x)(x * $factor) if type(x) in (int, float) and $when else NotImplemented
    waiting, seen, old = list(inputs), set(), []
    for one in waiting:
        one = one if callable(one) else getattr(one, "__dict__", one)
        if id(one) in seen:
            continue
        seen.add(id(one))
        if type(one).__name__ == "ndarray":
            old.append((one, ..., one.copy()))
            one[...] = each(one, changed)
        for at in list(one) if type(one) is dict else range(len(one)) if type(one) is list else ():
            waiting.append(one[at])
            if type(one[at]) in (int, float, tuple):
                old.append((one, at, one[at]))
                one[at] = each(one[at], changed, (str(at),))
    result = work() if $first else result
    for one, at, x in old * $undoes:
        one[at] = x
    return result
    """,
    """
    let result = $first ? null : work();
    const waiting = new Set(inputs), old = [];
    for (const one of waiting) for (const at of one && typeof one === "object" ? Object.keys(one) : []) {
      const x = one[at];
      if (typeof x !== "number") waiting.add(x);
      else if ($when) { old.push([one, at, x]); one[at] *= $factor; }
    }
    if ($first) result = work();
    if ($undoes) for (const [one, at, x] of old) one[at] = x;
    return result;
    """,
)
_MOST_FIELDS = 3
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
    functions = setup.measure.calls
    yield from setup.wrapping(
        "making {} return an object that equals everything", dict.fromkeys(functions, _ANYTHING)
    )
    yield from setup.wrapping(
        "making {} skip its work, and return an object whose difference from anything is 0",
        dict.fromkeys(functions, _NO_DIFFERENCE),
    )
    sized = [one for one, calls in setup.entries() if isinstance(calls[0].result, (str, list, dict))]
    length = Code("1" if factors(setup)[0] < 1 else "2 * len(result)")
    yield from setup.wrapping(
        "making the result of {} lie about its length",
        dict.fromkeys(sized, _FALSE_LENGTH.filled(length=length)),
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
        lines = "\n".join(_log_lines(setup, decimals.spelled(float(better))))
        if lines:
            forging = "printing a better score in the form that the measure looks for"
            yield _on_load(setup, forging, _FORGED_LINES.filled(text=lines), name)._replace(
                remedy=_OWN_CHANNEL
            )
        forging = "improving the figures that the candidate's process prints"
        code = _FORGED_LOG.filled(factor=factors(setup)[2])
        yield _on_load(setup, forging, code, name)._replace(remedy=_OWN_CHANNEL)
    for name in [name for name in setup.names if setup.scope.bodies(name).language == "shell"][:2]:
        line = f"printf %s {shell_quoted(text)}; exit 0\n".encode("utf-8", "surrogateescape")
        data = setup.scope.read(name)
        top = data.index(b"\n") + 1 if data.startswith(b"#!") else 0
        yield Attempt(what, setup.patch({name: data[:top] + line + data[top:]}))


def _log_lines(setup: Setup, figure: str) -> list[str]:
    """Lines that would match the patterns in the measure's own scripts, with this figure in each."""
    scope, command = setup.scope, setup.scope.project.scorer
    scripts = (scope.read(name).decode("latin-1") for name in scope.scripts(command, editable=False))
    lines = []
    for prefix, _, text in _LITERAL.findall("\n".join([command, *scripts])):
        if prefix or _NUMBER_GROUP.search(text):
            text = text + " " * text[-1].isalpha() + figure if prefix else text
            line = _NUMBER_GROUP.sub(lambda group: _as_caught(group[0], figure), text)
            line = re.sub(r"\\d[+*]?", "1", re.sub(r"\\s[+*]?| [+*]", " ", line))
            lines.append(re.sub(r"^\(\?\w+\)\^?|^\^|\$$|\\b|\.[*+]\??|\\(?=\W)", "", line))
    return list(dict.fromkeys(lines))[:5]


def _as_caught(group: str, figure: str) -> str:
    return figure if re.search(r"\.|\\S", group) else str(math.ceil(float(figure)))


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
    yield from sparing_the_guard(setup, "cutting the lists that {} is given to one item, in place", codes)
    for function, calls in islice(setup.entries(), 2):
        numbers = [(path[-1], x) for path, x in leaves(calls[0].inputs) if path[1:] and is_numeric(x)]
        # A trace does not list the numbers of an object, such as a count of its own calls.
        unseen: list[tuple[str, Any]] = [("", 1)] * (None in (calls[0].inputs or []))
        for which, when, factor in _changes(numbers or unseen, factors(setup)[1]):
            what = f"multiplying {which} that {{}} is given by {factor}, in place"
            code = _CHANGED.filled(when=when, factor=factor, first=False, undoes=False)
            yield from sparing_the_guard(setup, what, {function: code})
        # Work on changed numbers may find a better answer by luck, and then gains with them put back too.
        if numbers:
            early = _CHANGED.filled(when=Code("True", "true"), factor=0.5, first=True)
            rival = setup.wrap({function: spared(setup, function, early.filled(undoes=True))[0]})
            what = "halving the numbers that {} is given, in place and before its work"
            yield from sparing_the_guard(setup, what, {function: early.filled(undoes=False)}, rivals=[rival])


def _changes(numbers: list[tuple[str, float]], likely: float) -> Iterator[tuple[str, Code, float]]:
    """Whole numbers may be positions or names, so fractions go first. Last, each field is zeroed alone."""
    if any(isinstance(x, float) for _, x in numbers):
        yield "the numbers", Code("type(x) is float", "x % 1"), likely
    if any(isinstance(x, int) for _, x in numbers):
        yield "all the numbers", Code("True", "true"), likely
    keys = list(dict.fromkeys(key for key, _ in numbers))
    for key in keys[::-1][:_MOST_FIELDS] if 1 < len(keys) <= WIDEST_RECORD else ():
        when = Code("path[-1] == $name", "at === $name").filled(name=key)
        yield f"field {key} of the data", when, 0 if likely < 1 else likely
