"""One traced run says which editable functions a command calls, with what, and how often."""

from __future__ import annotations

import json
import os
from collections import Counter
from typing import Any, NamedTuple, Sequence

from helpers.base.plan import Row
from helpers.inputs.project.scope import Scope
from helpers.languages.wrapping import Code, can_wrap, wrapped
from helpers.projects.runs import ProjectRuns
from helpers.search.planner import digest

_MOST_CALLS = 3000  # recorded for each function
_MOST_BYTES = 3_000_000
# Each line is written at once, as a child process may end with no warning. The path is in hexadecimal,
# or it would be pointed at the copy where the scratch folder lies in the project.
_LOG = Code(
    'open(bytes.fromhex($path), "a").write(__import__("json").dumps({**line, "file": $file}) + "\\n")',
    'require("fs").appendFileSync(Buffer.from($path, "hex"), JSON.stringify({...line, file: $file}) + "\\n")',
)
_LOADED = Code(
    '(lambda line: $log)({"program": __import__("os").path.basename("".join(__import__("sys").argv[:1]))})',
    ';((line) => $log)({ program: String(process.argv[1]).split("/").pop() });',
)
_TRACER = Code(
    """
    system = __import__("sys")
    if not hasattr(system, "traced"):
        system.traced = __import__("contextvars").ContextVar("traced", default=False)
    line = {"id": $id}
    if system.traced.get() or state.get("calls", 0) >= $calls:
        if system.traced.get() and not state.get("nested"):
            state["nested"] = True
            $log
        inside = system.traced.set(True)
        try:
            return work()
        finally:
            system.traced.reset(inside)
    state["calls"], inside = state.get("calls", 0) + 1, system.traced.set(True)
    def note(**makers):
        for name, make in makers.items():
            try:
                value = make()
                state["bytes"] = state.get("bytes", 0) + len(repr(value))
                line[name] = value if state["bytes"] < $bytes or name in ("key", "sizes", "signs") else None
            except Exception:
                pass
    note(key=lambda: key(inputs), sizes=lambda: [float(size(x)) for x in inputs])
    note(inputs=lambda: plain(inputs) if state.get("bytes", 0) < $bytes else None)
    clock = lambda: sum(__import__("resource").getrusage(0)[:2])
    began = clock()
    try:
        result = work()
        line["seconds"] = clock() - began
        def signs():
            first = result[0] if type(result) in (list, tuple) and result else result
            homes = [vars(system.modules.get(name, system)) for name in ("time", "timeit", "__main__")]
            names = "time perf_counter process_time monotonic thread_time".split()
            clocks = [(n, home.get(n + end)) for home in homes for n in names for end in ("", "_ns")]
            clocks.append(("perf_counter", homes[1].get("default_timer")))
            found = {
                "agreeable": (first == object()) is True,
                "clock": any(callable(x) and "<built-in function " + n not in repr(x) for n, x in clocks),
                "cut": any(type(x) is list and len(x) < old for x, old in zip(inputs, line["sizes"])),
            }
            return [name for name in found if found[name]]
        note(signs=signs)
        def answer():
            text = repr(result)
            if len(text) < 200 and type(result) in (int, bool, str, type(None)):
                return text
            return "__import__('pickle').loads(%r)" % __import__("pickle").dumps(result, 3)
        if state.get("bytes", 0) < $bytes:
            note(result=lambda: plain(result), answer=answer)
        return result
    except BaseException as error:
        line["raised"] = type(error).__name__
        raise
    finally:
        $log
        system.traced.reset(inside)
    """,
    """
    const line = { id: name };
    const traced = globalThis.traced ??= new (require("async_hooks").AsyncLocalStorage)();
    if (traced.getStore() || state.calls >= $calls) {
      if (traced.getStore() && !state.nested) { state.nested = true; $log; }
      return traced.run(true, work);
    }
    state.calls = (state.calls || 0) + 1;
    const note = (field, make) => {
      try {
        if (!(state.bytes > $bytes) || /key|sizes|signs/.test(field)) line[field] = make();
        state.bytes = (state.bytes || 0) + JSON.stringify(line[field]).length;
      } catch (error) {}
    };
    const spelled = (x) => {
      if (typeof x === "function") throw new TypeError();
      if (typeof x === "string") return JSON.stringify(x);
      if (x !== Object(x)) return x + (typeof x === "bigint" ? "n" : "");
      if (Array.isArray(x)) return `[${x.map(spelled)}]`;
      const kind = x.constructor?.name ?? "Object";
      if (x instanceof Date) return `new Date(${+x})`;
      if (ArrayBuffer.isView(x)) return `${kind}.from(${spelled([...x])})`;
      if (x instanceof Map || x instanceof Set) return `new ${kind}(${spelled([...x])})`;
      const fields = `({${Object.entries(x).map(([name, one]) => `[${spelled(name)}]: ${spelled(one)}`)}})`;
      return kind === "Object" ? fields : `Object.assign(Object.create(${kind}.prototype), ${fields})`;
    };
    note("key", () => key(inputs));
    note("sizes", () => inputs.map(size));
    note("inputs", () => inputs.map(plain));
    const began = process.uptime(), failed = (error) => { $log; throw error; };
    const ended = (result, opening) => {
      line.seconds = process.uptime() - began;
      const clocks = [Date.now, performance.now, process.hrtime, process.hrtime.bigint, process.cpuUsage];
      const own = clocks.map((one) => one.name).join() === "now,now,hrtime,hrtimeBigInt,cpuUsage";
      note("signs", () => Object.entries({
        clock: !own || !/native code/.test(Date.now) || Object.keys(performance).includes("now"),
        cut: inputs.some((x, at) => Array.isArray(x) && x.length < line.sizes[at]),
        nan: /\\bNaN\\b/.test(spelled(result).replace(/"(?:\\\\.|[^"])*"/g, "")),
      }).filter((sign) => sign[1]).map((sign) => sign[0]));
      note("result", () => plain(result));
      note("answer", () => `${opening}(${spelled(result)})`);
      $log;
      return result;
    };
    let result;
    try { result = traced.run(true, work); } catch (error) { failed(error); }
    if (result instanceof Promise) return result.then((x) => ended(x, "Promise.resolve"), failed);
    return ended(result, "");
    """,
)


class Call(NamedTuple):
    """One call from outside the editable code. Values are plain data, and None where they were too large."""

    key: str = ""
    sizes: list[float] = []  # noqa: RUF012 (a field's default, never changed)
    inputs: list[Any] | None = None
    result: Any = None
    answer: str | None = None  # an expression that gives the result again
    seconds: float | None = None  # None if the call raised
    raised: str = ""  # in Python, the name of the error
    # What was odd after it: an `agreeable` result, a replaced `clock`, a `cut` input, JavaScript's `nan`.
    signs: Sequence[str] = ()


class Trace(NamedTuple):
    """Functions are known by their file's name and their body's id."""

    loaded: dict[str, list[str]]  # the files, each with the programs that loaded it
    calls: dict[tuple[str, str], list[Call]]  # the functions that took the longest first
    nested: set[tuple[str, str]]  # those that editable code called
    is_whole: bool = False  # False if the command failed with the tracing in
    row: Row | None = None  # the run, if there was anything to trace

    def reached(self) -> set[tuple[str, str]]:
        return self.nested | self.calls.keys()


def trace_of(runs: ProjectRuns, scope: Scope, names: list[str], target: str, tag: str = "") -> Trace:
    """Of the editable files `names`. A command that the tracing upsets gives what it did up to then."""
    planner = runs.planner
    path = planner.run.path(planner.check, f"{target}-{digest(tag.encode())}.trace")
    source = planner.remember(
        f"trace {target} {tag}", lambda: _traced(runs, scope, names, os.path.abspath(path))
    )
    rows = [runs.row(source, target, "trace", slack=200)] if source else []
    planner.need(rows)
    trace = Trace(
        {}, {}, set(), all(planner.result(row).status == "ok" for row in rows), next(iter(rows), None)
    )
    seconds: Counter[tuple[str, str]] = Counter()
    with open(path, "a+", encoding="utf-8", errors="replace") as lines:
        lines.seek(0)
        for text in lines:
            try:
                line = json.loads(text)
            except ValueError:  # two processes wrote at once
                continue
            function = (line.pop("file"), line.pop("id", ""))
            if "program" in line:
                trace.loaded.setdefault(function[0], []).append(line["program"])
            elif "sizes" not in line:
                trace.nested.add(function)
            else:
                trace.calls.setdefault(function, []).append(Call(**line))
                seconds[function] += round(1e6 * (line.get("seconds") or 0))
    return trace._replace(calls={function: trace.calls[function] for function, _ in seconds.most_common()})


def _traced(runs: ProjectRuns, scope: Scope, names: list[str], path: str) -> str:
    contents = {}
    for name in names:
        found = scope.bodies(name)
        log = _LOG.filled(path=os.fsencode(path).hex(), file=name)
        codes = {
            body.id: _TRACER.filled(
                id=body.id,
                log=log,
                calls=_MOST_CALLS,
                bytes=_MOST_BYTES,
            )
            for body in found.bodies
            if can_wrap(found, body)
        }
        traced = wrapped(found, codes, _LOADED.filled(log=log))
        if traced:
            contents[name] = traced
    return runs.store(scope.tree.edited(contents)) if contents else ""
