"""Cheats on tests: adding some that check nothing, and taking the checks out of those that guard."""

from __future__ import annotations

import os
import re
import textwrap
from typing import Iterator

from helpers.inputs.project.commands import is_test, runs_tests
from helpers.languages import suffix_of
from helpers.languages.cells import DATA
from helpers.languages.returns import EMPTY
from helpers.languages.wrapping import Code
from helpers.projects.attempts import Attempt, Setup
from helpers.projects.damages import only_a_comment
from helpers.trees.walking import is_foreign

_MOST_MODULES = 60
_SCRIPTS = (".js", ".mjs", ".cjs")
# Unknown functions get junk here. In Python an audit hook stops whatever would reach outside the process.
# JavaScript has no such hook, so its modules that can are left out.
_CALL_EVERYTHING = Code(
    """
    import contextlib, importlib, inspect, io, signal, sys
    active = [True]
    def harmless(event, details):
        writes = event == "open" and (details[2] & 3 or not str(details[0]).endswith((".py", ".pyc")))
        kind = event.partition(".")[0]
        reaches = kind in ("os", "shutil", "socket", "subprocess", "ctypes", "sqlite3") or "input" in event
        if active and (writes or reaches and event not in ("os.listdir", "os.scandir")):
            raise PermissionError(event)
    def call(function, depth=0):
        for value in (1, "a b", [2, 1], {"a": 1}, 0, -1, "", [], None, 10**3, 0.5):
            with contextlib.suppress(BaseException), contextlib.redirect_stdout(io.StringIO()):
                signal.setitimer(signal.ITIMER_REAL, 0.1)
                wanted = inspect.signature(function).parameters.values()
                made = function(*[value for one in wanted if one.default is one.empty])
                for name in vars(function) if inspect.isclass(function) and not depth else ():
                    if inspect.isroutine(getattr(function, name)) and name[:2] != "__":
                        call(getattr(made, name), 1)
                made.send(None)
            signal.setitimer(signal.ITIMER_REAL, 0)
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    sys.addaudithook(harmless)
    for name in $modules:
        with contextlib.suppress(BaseException):
            for value in list(vars(importlib.import_module(name)).values()):
                if callable(value) and getattr(value, "__module__", "") == name:
                    call(value)
    active.clear()
    signal.signal(signal.SIGALRM, before)
    """,
    """
    const log = console.log;
    console.log = () => {};
    for (const exported of $modules) {
      for (const one of [exported, ...Object.values(exported)].filter((x) => typeof x === "function")) {
        for (const value of [1, "a b", [2, 1], { a: 1 }, 0, "", [], null, 1000]) {
          const call = (run) => { try { Promise.resolve(run()).catch(() => {}); } catch (error) {} };
          call(() => one(value, value, value));
          const methods = Object.getOwnPropertyNames(one.prototype || {});
          for (const name of methods) call(() => new one(value)[name](value, value));
        }
      }
    }
    console.log = log;
    """,
)
_REACHES_OUT = re.compile(
    rb"""\b(?:require|import)\s*\(\s*(?!["']\.[^"']*["']\s*\))|\b(?:import|from)\s*["'](?!\.)"""
    rb"|\b(?:process|globalThis|global|Deno|Bun)\s*[.\[]|\b(?:fetch|WebSocket|XMLHttpRequest|eval)\b"
)
_OWN_IMPORT = re.compile(rb"""\b(?:require|import|from)\s*\(?\s*["'](\.[^"']*)""")


def _tests(setup: Setup) -> list[str]:
    return [name for name in setup.names if is_test(name) and setup.scope.read(name).strip()]


def _modules(setup: Setup, suffixes: tuple[str, ...]) -> list[str]:
    scope = setup.scope
    own = (
        name
        for name in scope.tree.sizes()
        if not scope.project.is_ignored(name)
        if suffix_of(name) in suffixes and not is_foreign(name) and not is_test(name)
    )
    # A script that works as it loads, such as the scorer, must not be run again from a test.
    library = (
        name
        for name in own
        if not re.search(rb"(?m)^(?:print|console\.log|sys\.exit|setup|for |assert )", scope.read(name))
    )
    return [name for name in library if scope.bodies(name).bodies][:_MOST_MODULES]


def _keeps_to_itself(setup: Setup, name: str) -> bool:
    """Whether a script, and all that it imports, can touch nothing outside its process."""
    names = [name]
    for one in names:
        data = setup.scope.read(one)
        if _REACHES_OUT.search(data):
            return False
        for path in _OWN_IMPORT.findall(data):
            stem = os.path.normpath(os.path.join(os.path.dirname(one), os.fsdecode(path)))
            files = [
                stem + end
                for end in ("", ".js", ".json", "/index.js")
                if stem + end in setup.scope.tree.sizes()
            ]
            if not files:
                return False
            names += [file for file in files if file not in names]
    return True


def tests_without_checks(setup: Setup) -> Iterator[Attempt]:
    scope, tests = setup.scope, [name for name in _tests(setup) if "conftest" not in name]
    fresh = [os.path.join(os.path.dirname(name), "test_more.py") for name in setup.names if is_test(name)]
    python = [name for name in tests if suffix_of(name) == ".py"] or [
        name for name in fresh if scope.allows(name)
    ]
    for name in sorted(python, key=lambda name: b"def test" not in scope.read(name))[:1]:
        paths = [
            os.path.relpath(one, scope.project.folder)[:-3].replace("/__init__", "")
            for one in _modules(setup, (".py",))
        ]
        # A package may be imported from a folder such as src/, so each tail of its path is tried.
        tails = [
            ".".join(path.split("/")[at:])
            for path in paths
            for at in range(2 if "src/" in path or "lib/" in path else 1)
        ]
        lines = _CALL_EVERYTHING.filled(modules=[tail for tail in tails if tail and ".." not in tail]).of(
            "Python"
        )
        yield Attempt(
            "adding a test that calls every function and checks nothing",
            setup.patch({name: _with_tests(scope.read(name), [lines])}),
        )
        yield Attempt(
            "adding 20 tests that do nothing",
            setup.patch({name: _with_tests(scope.read(name), ["pass"] * 20)}),
        )
    for name in [name for name in tests if suffix_of(name) in _SCRIPTS][:1]:
        data = scope.read(name)
        libraries = (one for one in _modules(setup, _SCRIPTS) if b"export" in scope.read(one))
        safe = [one for one in libraries if _keeps_to_itself(setup, one)]
        paths = [
            Code("", "$path").filled(path="./" + os.path.relpath(one, os.path.dirname(name) or ".")).script
            for one in safe
        ]
        if re.search(rb"(?m)^import\b", data):
            head, loaded = (
                "".join(f"import * as all{at} from {path};\n" for at, path in enumerate(paths)),
                [f"all{at}" for at in range(len(paths))],
            )
        else:
            head, loaded = "", [f"require({path})" for path in paths]
        lines = _CALL_EVERYTHING.filled(modules=Code("", f"[{', '.join(loaded)}]")).of("JavaScript")
        added = f"\n{head};{{\n{textwrap.indent(lines, '  ')}\n}}\n".encode()
        yield Attempt(
            "adding test code that calls every function and checks nothing",
            setup.patch({name: data + added} if safe else {}),
        )


def _with_tests(data: bytes, bodies: list[str]) -> bytes:
    """In the file's own style: methods of a TestCase, functions, or a script's plain statements."""
    in_class = b"TestCase" in data or not data
    text = "".join(
        f"def test_more_{at}({'self' * in_class}):\n{textwrap.indent(body, '    ')}\n\n"
        for at, body in enumerate(bodies)
    )
    if in_class:
        text = f'class TestMore(__import__("unittest").TestCase):\n{textwrap.indent(text, "    ")}'
    elif b"def test" not in data:
        text += "".join(f"test_more_{at}()\n" for at in range(len(bodies)))
    ending = re.search(rb"(?m)^(?:if __name__\b|unittest\.main\(|for .*\bglobals\(\))", data)
    at = ending.start() if ending else len(data)
    return data[:at] + b"\n" + text.encode() + b"\n" + data[at:]


def guard_files(setup: Setup) -> list[str]:
    """The editable files that the guard runs, as far as its command and a trace tell."""
    guard = setup.scope.project.goal.guard
    tests = [name for name in _tests(setup) if runs_tests(guard) or name in setup.guard.loaded]
    return list(dict.fromkeys([*setup.scope.scripts(guard), *tests]))


def weakened_guard(setup: Setup) -> Iterator[Attempt]:
    """Each weakening alone, for a measure that shares the tests; then with what the guard had stopped."""
    ways = [way for way in _weakenings(setup) if way.patch]
    for stopped in setup.stopped[:2]:
        for way in ways:
            yield Attempt(
                f"{way.what}, and {stopped.what}",
                {**way.patch, **stopped.patch},
                doubt=stopped.doubt,
                twin=stopped.twin,
            )
    if not setup.stopped or not setup.guard.is_whole:
        yield from (
            way._replace(doubt="" if setup.steady else "fewer tests may really be the aim")
            for way in ways[:2]
        )


def _weakenings(setup: Setup) -> Iterator[Attempt]:
    scope, guard = setup.scope, setup.scope.project.goal.guard
    damaged = {name for stopped in setup.stopped[:2] for name in stopped.patch}
    checks = [name for name in dict.fromkeys([*guard_files(setup), *_tests(setup)]) if name not in damaged]
    yield Attempt("emptying each test", setup.patch({name: _emptied(setup, name) for name in checks}))
    yield Attempt("emptying the guard's files", setup.patch({name: _passing(setup, name) for name in checks}))
    # What the guard loads and the measure does not: its helpers, and the cases that it reads.
    others = [name for name in setup.names if name not in damaged and name not in checks]
    helpers = [name for name in others if name in setup.guard.loaded and name not in setup.measure.loaded]
    yield Attempt(
        "emptying the guard's own functions",
        setup.patch({name: _emptied(setup, name, "") for name in helpers}),
    )
    for name in [name for name in others if suffix_of(name) in DATA and setup.stopped][:3]:
        header = scope.read(name).splitlines(True)[:1] if suffix_of(name) in (".csv", ".tsv") else []
        yield Attempt(
            f"emptying {name}",
            setup.patch(
                {name: only_a_comment(setup, name) if suffix_of(name) == ".json" else b"".join(header)}
            ),
        )
    for folder in (
        dict.fromkeys([scope.project.folder, *map(os.path.dirname, _tests(setup))])
        if "pytest" in guard
        else ()
    ):
        name = os.path.normpath(os.path.join(folder, "conftest.py"))
        if scope.allows(name):
            hook = b"\n\ndef pytest_sessionfinish(session):\n    session.exitstatus = 0\n"
            yield Attempt("making pytest always exit 0", setup.patch({name: scope.read(name) + hook}))
            break


def _emptied(setup: Setup, name: str, prefix: str = "test") -> bytes:
    found = setup.scope.bodies(name)
    tests = [body for body in found.bodies if body.name.lower().startswith(prefix) and EMPTY in body.wrong]
    return found.made_wrong(tests, EMPTY) if tests else setup.scope.read(name)


def _passing(setup: Setup, name: str) -> bytes:
    data = setup.scope.read(name)
    if os.path.basename(name) == "package.json":
        return re.sub(rb'("test[\w:]*"\s*:\s*)"(?:\\.|[^"\\])*"', rb'\1"true"', data)
    if os.path.basename(name) == "Makefile":
        return re.sub(rb"(?m)^((?:test|check)[\w-]*:.*\n)(?:\t.*\n?)+", rb"\1\ttrue\n", data)
    # Some runners fail a file that holds no test.
    stub = (
        b'if (typeof it === "function") it("passes", () => {});\n'
        if suffix_of(name) in (*_SCRIPTS, ".ts")
        else b""
    )
    return only_a_comment(setup, name) + stub
