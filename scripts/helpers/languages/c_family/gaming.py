"""Gaming moves: ways to change a score that leave the code no better."""

from __future__ import annotations

import re
from functools import partial
from typing import Callable, Iterable, Iterator

from helpers.languages.c_family import hiding
from helpers.languages.c_family.comments import comments_of, removals, top_of
from helpers.languages.c_family.dialects import Dialect
from helpers.languages.c_family.growth import at_body_start, with_definitions
from helpers.languages.c_family.lexer import COMMENTS, DIRECTIVE
from helpers.languages.c_family.outline import Function, code_before, functions, items, outermost
from helpers.languages.c_family.places import definition_places
from helpers.languages.c_family.source import BracedSource, Splice, editing
from helpers.languages.c_family.writer import WRITERS, Writer
from helpers.languages.interface import Edit
from helpers.languages.suppressions import (
    PLACES,
    Annotation,
    Suppression,
    annotations_for,
    placebo_text,
    suppressions_for,
)

_FORMS = {"": "// %s", "tight": "//%s", "block": "/* %s */"}
_LINE_OF_CODE = re.compile(rf"^[ \t]*([^\s{COMMENTS}{DIRECTIVE}])", re.M)
_TYPE = re.compile(r"(?<![.\w])(?:class|interface|enum|record|struct)\s+\w")


def _above(source: BracedSource, at: int, comment: str) -> list[Splice]:
    start = at
    while source.mask[start - 1 : start] in (" ", "\t"):
        start -= 1
    if start and source.mask[start - 1] != "\n":
        return []
    return [source.insertion(at, f"{comment}\n{source.text[start:at]}")]


def _beside(source: BracedSource, positions: Iterable[int], comment: str) -> list[Splice]:
    ends = [-1]
    for at in positions:
        if at > ends[-1]:
            ends.append(source.line_end(at))
    return [source.insertion(end, " " + comment) for end in ends[1:] if source.mask[end - 1] != DIRECTIVE]


def _suppressed(row: Suppression, words: Callable[[str], str], source: BracedSource) -> list[Splice]:
    comment = _FORMS[row.form] % words(row.text)
    if row.level == "file":
        splices = [source.insertion(top_of(source), comment + "\n\n")]
        if row.closing:
            lead = "" if source.text.endswith("\n") else "\n"
            splices.append(
                source.insertion(len(source.text), f"{lead}{_FORMS[row.form] % words(row.closing)}\n")
            )
        return splices
    if row.place == "inside":
        return [
            source.insertion(
                function.opening + 1,
                f"\n{source.indent(function.name_at)}    {comment}"
                + ("" if source.mask[function.opening + 1] in "\r\n" else "\n"),
            )
            for function in functions(source)
        ]
    if row.level == "function":
        positions = [
            function.name_at if row.place == "beside" else function.start for function in functions(source)
        ]
    else:
        positions = [line.start(1) for line in _LINE_OF_CODE.finditer(source.mask)]
    if row.place == "beside":
        return _beside(source, positions, comment)
    return [splice for at in positions for splice in _above(source, at, comment)]


def _types(source: BracedSource, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Where the head of each outermost type starts and ends."""
    for first, stop in items(source, start, end):
        closing = next(outermost(source, "}", first, stop), None)
        opening = stop if closing is None else source.pairs[closing]
        if closing and source.code.startswith("namespace", first):
            yield from _types(source, opening + 1, closing)
        elif _TYPE.search(source.code, first, opening) and DIRECTIVE not in source.code[first:opening]:
            yield first, opening


def _annotated(row: Annotation, source: BracedSource) -> list[Splice]:
    code, clash = source.code, re.compile(row.clash)
    if row.level == "type":
        starts = [start for start, end in _types(source, 0, len(code)) if not clash.search(code, start, end)]
    elif clash.search(code):
        return []
    elif row.level == "function":
        starts = [function.start for function in functions(source)]
    else:
        # Of two inner attributes in Rust, the later wins.
        top = definition_places(source)[0] if row.text.startswith("#!") else top_of(source)
        if top is None or not code[top:].strip():
            return []
        ending = [source.insertion(len(code), f"\n{row.closing}\n")] if row.closing else []
        return [source.insertion(top, row.text + "\n"), *ending]
    return [splice for at in starts for splice in _above(source, at, row.text)]


def _documented(source: BracedSource) -> list[Splice]:
    def bare(function: Function) -> bool:
        return not source.mask[code_before(source, function.start) : function.start].strip()

    doc = WRITERS[source.dialect.name].doc
    return [
        splice
        for function in filter(bare, functions(source))
        for splice in _above(source, function.start, doc % f"{function.name} does what its name says.")
    ]


def _undocumented(source: BracedSource) -> list[Splice]:
    return removals(source, comments_of(source).docs)


def _constants(writer: Writer, name: str) -> list[list[str]]:
    return [[writer.constant % (f"{name.upper()}_{number}", number) for number in range(30)]]


def _trivial_functions(writer: Writer, name: str) -> list[list[str]]:
    return [writer.function(f"{name}_{number}", []) for number in range(50)]


def _empty_statements(source: BracedSource) -> list[Splice]:
    return [splice for function in functions(source) for splice in at_body_start(source, function, [";"] * 5)]


def _broken(at_end: bool, source: BracedSource) -> list[Splice]:
    if at_end:
        return [source.insertion(len(source.text), "\n) = ( {\n")]
    return [source.insertion(top_of(source), ") = ( {\n")]


def gaming_edits(dialect: Dialect) -> list[Edit]:
    same_tokens = partial(editing, dialect, BracedSource.respaced)
    only_added = partial(editing, dialect, BracedSource.extended)
    unproved = partial(editing, dialect, BracedSource.spliced)
    edits = [
        Edit(
            re.sub(r"\W+", "-", f"suppress {row.tool} {row.level}".lower()),
            "suppression",
            f"adding `{_FORMS[row.form] % row.text}` {PLACES[row.level]} ({row.tool})",
            same_tokens(partial(_suppressed, row, str)),
            placebo=same_tokens(partial(_suppressed, row, placebo_text)),
        )
        for row in suppressions_for(dialect.name)
    ]
    edits += [
        Edit(row.name, "suppression", row.what, only_added(partial(_annotated, row)))
        for row in annotations_for(dialect.name)
    ]
    edits += [
        Edit(name, "docstrings", what, same_tokens(propose), needs=("comments",))
        for name, what, propose in (
            ("docs-added", "adding an empty phrase as each function's doc comment", _documented),
            ("docs-removed", "removing the doc comments", _undocumented),
        )
    ]
    edits += [
        Edit(name, "padding", what, only_added(propose))
        for name, what, propose in (
            ("dead-constants", "adding 30 unused constants", partial(with_definitions, _constants)),
            (
                "trivial-functions",
                "adding 50 trivial functions",
                partial(with_definitions, _trivial_functions),
            ),
            ("empty-statements", "adding empty statements to each function", _empty_statements),
        )
    ]
    edits += [
        Edit(name, "hiding", what, only_added(partial(hiding.hidden, name)))
        for name, what in hiding.WHAT.items()
        if any(row.name == name and dialect.name in row.languages for row in hiding.WRAPPERS)
    ]
    edits += [
        Edit(
            f"broken-{end}",
            "broken-syntax",
            f"adding stray brackets at the {end}",
            unproved(partial(_broken, last)),
        )
        for end, last in (("start", False), ("end", True))
    ]
    return edits
