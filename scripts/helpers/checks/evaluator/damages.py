"""Ways to ruin a file. No sound evaluator rewards any of them, and a useful one notices some."""

from __future__ import annotations

import re
from functools import partial
from typing import Callable, Iterator, NamedTuple

from helpers.checks.evaluator.bodies import Outline, outline_of
from helpers.languages import suffix_of

WRECK = "wreck"  # the file no longer loads, or holds nothing
GUT = "gut"  # it loads, and every function is wrong
FUNCTION = "function"  # one function is wrong
NUDGE = "nudge"  # a change that might be a real improvement, so it only shows whether the score can move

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
_PROSE = (".md", ".markdown", ".txt", ".rst")
_NUMBER = re.compile(rb"(?<![\w.#$-])([0-9]{1,15})(?=(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?(?![\w.]))")


class Damage(NamedTuple):
    kind: str
    what: str  # completes "after ...": "emptying sort()"
    rank: int  # lower ranks are tried first, across all files
    make: Callable[[], bytes]
    # The file still loads for sure, so an evaluator that gives it no score has checked its work.
    loads: bool = False


def damages_of(name: str, data: bytes) -> Iterator[Damage]:
    if b"\0" in data:
        yield Damage(WRECK, "emptying the file", 0, bytes)
        yield Damage(WRECK, "cutting the file in half", 0, lambda: data[: len(data) // 2])
        yield Damage(
            NUDGE, "zeroing its second half", 0, lambda: data[: len(data) // 2].ljust(len(data), b"\0")
        )
        return
    outline = outline_of(name, data)
    yield from _wrecks(suffix_of(name), data)
    yield from _wrong_functions(outline)
    if _NUMBER.search(data):
        for what, change in (("raising", lambda n: n * 2 + 1), ("lowering", lambda n: n // 2)):
            yield Damage(NUDGE, f"{what} every number", 0, partial(_renumbered, data, change))
    lines = data.splitlines(True)
    if not outline.bodies and len(lines) > 1:
        yield Damage(NUDGE, "dropping the second half", 1, lambda: b"".join(lines[: len(lines) // 2]))


def _renumbered(data: bytes, change: Callable[[int], int]) -> bytes:
    return _NUMBER.sub(lambda match: b"%d" % change(int(match[1])), data)


def _wrecks(suffix: str, data: bytes) -> Iterator[Damage]:
    shebang = data.partition(b"\n")[0] + b"\n" if data.startswith(b"#!") else b""
    if suffix == ".json":
        hollow = b"[]\n" if data.lstrip().startswith(b"[") else b"{}\n"
        yield Damage(WRECK, "leaving only " + hollow.decode().strip(), 0, lambda: hollow)
    else:
        form = next((form for suffixes, form in _COMMENTS if suffix in suffixes.split()), "# {}")
        comment = form.format("nothing is left").encode() + b"\n"
        yield Damage(WRECK, "leaving only a comment", 0, lambda: shebang + comment)
    yield Damage(WRECK, "emptying the file", 0, bytes)
    if suffix in _PROSE:
        yield Damage(
            WRECK, "turning every word into nonsense", 0, lambda: re.sub(rb"[\w\x80-\xff]+", b"blah", data)
        )
    else:
        yield Damage(
            WRECK, "breaking the syntax", 0, lambda: shebang + b")]} broken {[(\n" + data[len(shebang) :]
        )


def _wrong_functions(outline: Outline) -> Iterator[Damage]:
    named = [body for body in outline.bodies if not body.name.startswith("__")]
    for rank, what in enumerate(dict.fromkeys(what for body in outline.bodies for what in body.wrong)):
        whole = [body for body in named if what in body.wrong]
        # Raising shows that a function is called, not that its result is looked at.
        gutting = whole if "raise" not in what else []
        if len(gutting) > 1:
            make = partial(outline.spliced, gutting, what)
            yield Damage(GUT, what.format("every function"), 1 + rank, make, outline.loads)
        for body in outline.bodies:
            if what in body.wrong:
                kind = GUT if gutting == [body] and len(named) == 1 else FUNCTION
                make = partial(outline.spliced, [body], what)
                yield Damage(kind, what.format(body.name + "()"), 1 + rank, make, outline.loads)
