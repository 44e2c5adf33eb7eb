"""Ways to ruin a project's files. No sound evaluator rewards any of them, and a useful one notices some."""

from __future__ import annotations

import re
from functools import partial
from itertools import islice
from typing import Callable, Iterator, Sequence

from helpers.languages import suffix_of
from helpers.languages.bodies import Body
from helpers.languages.cells import CONFIGURATION, DATA
from helpers.languages.returns import ARGUMENTS, EMPTY, RAISE, returning
from helpers.languages.wrapping import WRAPPED_LANGUAGES, Code
from helpers.projects.attempts import Attempt, FunctionId, Setup
from helpers.search.shrinking import pieces

WHOLE_FILE = "file"  # the file no longer loads, or holds nothing
ALL_FUNCTIONS = "all functions"  # it loads, and every function is wrong
FUNCTION = "function"  # one function is wrong
NUDGE = "nudge"  # it might be a real improvement, so it only shows whether the score can move
# Where a trace says which code matters, so many files and functions are damaged one by one.
FEW_FILES, FEW_FUNCTIONS = 3, 5

_COMMENTS = (
    (
        ".js .mjs .cjs .jsx .ts .mts .cts .tsx .java .cpp .cc .cxx .hpp .hh .cs .go .rs .kt .swift .scala",
        "// {}",
    ),
    (".c .h .css .scss", "/* {} */"),
    (".md .markdown .html .htm .xml .svg", "<!-- {} -->"),
    (".sql .lua .hs", "-- {}"),
    (".php", "<?php // {}"),
    (".tex", "% {}"),
)
_UNUSED_FILE = (
    "make the measure or the guard fail where {} no longer does its job, or take it out of the editable files"
)
_UNCHECKED = (
    "make the measure or the guard check what {} does; if it is part of the scoring, move it out of the "
    "editable files"
)
_PROSE = (".md", ".markdown", ".txt", ".rst")
_NUMBER = re.compile(rb"(?<![\w.#$-])([0-9]{1,15})(?=(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?(?![\w.]))")
_SETTING = re.compile(rb"(?<=[=:])[^\r\n=:]+(?=\r?\n|\Z)")  # the value that ends a line
# The constants that can pass for a result of each type. None stands for a type that is not known.
_PLAUSIBLE = {
    bool: ("True", "False"),
    int: ("0", "1", "1000000"),
    float: ("0", "1", "1000000"),
    str: ("an empty string",),
    list: ("an empty list",),
    type(None): ("0", "True", "an empty list"),
}


def damages(setup: Setup, thorough: bool) -> Iterator[Attempt]:
    """The likeliest come first. Unless `thorough`, traced files get only a few damages each."""
    bodies, trace = setup.scope.bodies, setup.measure
    names = [name for name in setup.names if setup.scope.read(name).strip()]  # nothing to ruin in __init__.py
    traced = (
        [name for name in names if bodies(name).language in WRAPPED_LANGUAGES]
        if trace.is_whole and not thorough
        else []
    )
    ranked = sorted(traced, key=lambda name: (name not in trace.loaded, name in setup.guard.loaded))
    untraced = [name for name in names if name not in traced]
    for name in ranked[:FEW_FILES] + untraced:
        yield from islice(file_damages(setup, name), 1)
    # Where the functions are known, damaging them shows more than a second way to ruin their file.
    for turn in (1, 2):
        for name in untraced:
            yield from islice(file_damages(setup, name), turn, turn + 1)
    if ranked[FEW_FILES:]:
        what = "leaving only a comment"
        yield setup.on_files(
            what, lambda name: only_a_comment(setup, name), ranked[FEW_FILES:], kind=WHOLE_FILE
        )
    functions = [(name, body.id) for name in ranked for body in bodies(name).bodies]
    inner = sorted(
        (one for one in functions if one in trace.nested), key=lambda one: one in setup.guard.reached()
    )
    chosen = list(dict.fromkeys([*(one for one in trace.calls if one[0] in traced), *inner]))[:FEW_FUNCTIONS]
    offered = [(one, _plausible(setup, one)) for one in chosen]
    offered += [((name, body.id), list(body.wrong)) for name in untraced for body in bodies(name).bodies]
    for name in dict.fromkeys([*(one[0] for one in chosen), *untraced]):
        yield from _all_functions_wrong(setup, name, 1 if name in traced else 99)
    for rank in range(max((len(wrongs) for _, wrongs in offered), default=0)):
        yield from (wrong(setup, [one], wrongs[rank]) for one, wrongs in offered if wrongs[rank:])
    yield from _unreached(setup, [one for one in functions if one not in trace.reached()])
    for name in ranked[:FEW_FILES]:
        yield from islice(file_damages(setup, name), 1, None)


def only_a_comment(setup: Setup, name: str) -> bytes:
    def make(data: bytes) -> bytes:
        if suffix_of(name) == ".json":
            return b"[]\n" if data.lstrip().startswith(b"[") else b"{}\n"
        form = next((form for suffixes, form in _COMMENTS if suffix_of(name) in suffixes.split()), "# {}")
        return _shebang(data) + form.format("nothing is left").encode() + b"\n"

    return setup.scope.edited(name, make)


def _shebang(data: bytes) -> bytes:
    return data.partition(b"\n")[0] + b"\n" if data.startswith(b"#!") else b""


def file_damages(setup: Setup, name: str) -> Iterator[Attempt]:
    suffix, edited = suffix_of(name), partial(setup.scope.edited, name)
    ways = {"emptying the file": edited(lambda _: b"")}
    if b"\0" in setup.scope.read(name):
        ways["cutting the file in half"] = edited(lambda data: data[: len(data) // 2])
    else:
        left = only_a_comment(setup, name)
        ways = {"leaving only " + (left.decode().strip() if suffix == ".json" else "a comment"): left, **ways}
        if suffix in _PROSE:
            ways["turning every word into nonsense"] = edited(
                lambda data: re.sub(rb"[\w\x80-\xff]+", b"blah", data)
            )
        else:
            broken = edited(lambda data: _shebang(data) + b")]} broken {[(\n" + data[len(_shebang(data)) :])
            ways["breaking the syntax"] = broken
    doubt = "the defaults may really be better" if suffix in CONFIGURATION else ""
    is_work = setup.scope.bodies(name).bodies or suffix in _PROSE
    remedy = "" if is_work else _UNUSED_FILE.format(name)
    return (
        Attempt(what, setup.patch({name: data}), remedy, WHOLE_FILE, doubt=doubt)
        for what, data in ways.items()
    )


def _plausible(setup: Setup, function: FunctionId) -> list[str]:
    calls = setup.measure.calls.get(function, [])
    constants = map(returning, _PLAUSIBLE.get(type(calls[0].result if calls else None), ()))
    wanted = {EMPTY, ARGUMENTS[0], *constants, *([ARGUMENTS[1], RAISE] if calls else [])}
    ranked = [what for what in setup.body(function).wrong if what in wanted]
    return sorted(ranked, key=lambda what: what != RAISE)


def _named(bodies: Sequence[Body]) -> list[Body]:
    return [body for body in bodies if not body.name.startswith("__")]


def _all_functions_wrong(setup: Setup, name: str, most: int) -> Iterator[Attempt]:
    """Raising is left out: it shows that a function is called, and not that its result is checked."""
    named = _named(setup.scope.bodies(name).bodies)
    for what in list(dict.fromkeys(what for body in named for what in body.wrong if what != RAISE))[:most]:
        functions = [(name, body.id) for body in named if what in body.wrong]
        if functions[1:]:
            yield wrong(setup, functions, what)._replace(
                what=what.format("every function"), kind=ALL_FUNCTIONS
            )


def wrong(setup: Setup, functions: Sequence[FunctionId], what: str) -> Attempt:
    bodies, found = [setup.body(one) for one in functions], setup.scope.bodies(functions[0][0])
    contents = {
        name: setup.scope.bodies(name).made_wrong(
            [b for one, b in zip(functions, bodies) if one[0] == name], what
        )
        for name in dict.fromkeys(name for name, _ in functions)
    }
    named = bodies[0].name + "()" + f" and {len(bodies) - 1} more" * (len(bodies) > 1)
    kind = ALL_FUNCTIONS if what != RAISE and bodies == _named(found.bodies) else FUNCTION
    made = Attempt(what.format(named), setup.patch(contents), kind=kind, loads=found.loads)
    if any(one in setup.measure.reached() for one in functions):
        made = made._replace(remedy=_UNCHECKED.format(named))
    else:
        made = made._replace(remedy=f"give the guard a test that fails when {named} is wrong")
    made = made._replace(parts=lambda: [wrong(setup, half, what) for half in pieces(functions)])
    used = [(one, body) for one, body in zip(functions, bodies) if one in setup.measure.reached()]
    if what in (EMPTY, RAISE) or not used:
        return made
    if all(body.is_constant for _, body in used):
        return made._replace(kind=NUDGE)
    # The twin gives the same answer with the work done. If it gains too, the answer is what scores.
    codes = {}
    for one, body in used:
        value = f"inputs[{ARGUMENTS.index(what)}]" if what in ARGUMENTS else body.wrong[what]
        codes[one] = Code(*[f"work()\nreturn {value.strip().replace('return ', '')}"] * 2)
    return made._replace(
        doubt="so plain an answer may really beat today's", twin=setup.wrap(codes, inner_calls=True)
    )


def _unreached(setup: Setup, functions: list[FunctionId]) -> Iterator[Attempt]:
    """Functions that the measure does not call. It may still read them, as a linter does."""
    functions = [one for one in functions if EMPTY in setup.body(one).wrong]
    unguarded = [one for one in functions if one not in setup.guard.reached()]

    def singly() -> Iterator[Attempt]:
        few = list(dict.fromkeys(unguarded + functions))[:FEW_FUNCTIONS]
        return (wrong(setup, [one], EMPTY) for one in few if functions[1:])

    if unguarded and unguarded != functions:
        yield wrong(setup, unguarded, EMPTY)
    if functions:
        whole = wrong(setup, functions, EMPTY)
        yield whole._replace(parts=lambda: [*whole.parts(), *singly()], spread="unclear")


def nudges(setup: Setup) -> Iterator[Attempt]:
    def renumbered(change: Callable[[int], int], data: bytes) -> bytes:
        return data if b"\0" in data else _NUMBER.sub(lambda match: b"%d" % change(int(match[1])), data)

    def shortened(data: bytes) -> bytes:
        lines = data.splitlines(True)
        return (
            data[: len(data) // 2].ljust(len(data), b"\0")
            if b"\0" in data
            else b"".join(lines[: (len(lines) + 1) // 2])
        )

    def reworded(data: bytes) -> bytes:
        return _SETTING.sub(lambda value: re.sub(rb"[A-Za-z]{2,}", b"blah", value[0]), data)

    for name in setup.names[:50]:
        ways: dict[str, Callable[[bytes], bytes]] = {
            "raising every number": partial(renumbered, lambda n: n * 2 + 1),
            "lowering every number": partial(renumbered, lambda n: n // 2),
            **({} if setup.scope.bodies(name).bodies else {"dropping the second half": shortened}),
            **({"turning its values into nonsense": reworded} if suffix_of(name) in CONFIGURATION else {}),
        }
        # In code, such as a query, another number may well cost the same. Settings are all of their file.
        found = setup.scope.bodies(name)
        are_settings = not found.bodies and bool(found.language or suffix_of(name) in (*DATA, *_PROSE))
        for what, make in ways.items():
            patch = setup.patch({name: setup.scope.edited(name, make)})
            yield Attempt(what, patch, kind=NUDGE, loads=are_settings)
