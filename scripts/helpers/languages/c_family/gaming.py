"""Gaming moves: ways to change a score that leave the code no better."""

from __future__ import annotations

import re
from collections import Counter
from functools import partial
from itertools import cycle, islice
from typing import Callable, Iterable, Iterator

from helpers.languages.c_family import hiding
from helpers.languages.c_family.comments import comments_of, removals, top_of
from helpers.languages.c_family.dialects import Dialect
from helpers.languages.c_family.growth import at_body_start, namesakes, tiny_functions, with_definitions
from helpers.languages.c_family.lexer import COMMENTS, DIRECTIVE
from helpers.languages.c_family.outline import Function, code_before, functions, items, outermost
from helpers.languages.c_family.places import definition_places
from helpers.languages.c_family.source import BracedSource, Splice, editing
from helpers.languages.c_family.writer import WRITERS, Writer
from helpers.languages.interface import Edit, counted, in_sizes
from helpers.languages.suppressions import (
    PLACES,
    Annotation,
    Suppression,
    annotations_for,
    placebo_text,
    suppression_groups,
)

_FORMS = {"": "// %s", "tight": "//%s", "block": "/* %s */"}
_LINE_OF_CODE = re.compile(rf"^[ \t]*([^\s{COMMENTS}{DIRECTIVE}])", re.M)
_VARIABLE = re.compile(
    r"\b(?:let|mut|const|var|int|long|auto|double|bool|boolean) (?!(?:int|long|mut|double|bool)\b)([a-z]\w*)"
    r"(?:: \w+)? =(?!=)|^[ \t]+([a-z]\w*) :=",
    re.M,
)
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


def _constants(count: int, source: BracedSource) -> list[Splice]:
    return with_definitions(
        lambda writer, name: [[writer.constant % (f"{name.upper()}_{n}", n) for n in range(count)]], source
    )


def _trivial_functions(count: int, source: BracedSource) -> list[Splice]:
    return with_definitions(tiny_functions(count), source)


def _empty_statements(count: int, source: BracedSource) -> list[Splice]:
    return [splice for each in functions(source) for splice in at_body_start(source, each, [";"] * count)]


def _names_reused(count: int, source: BracedSource) -> list[Splice]:
    """Add code that reuses the file's names, because new ones would worsen a measure such as Halstead's."""
    declared = Counter(typed or short for typed, short in _VARIABLE.findall(source.code))
    names = [name for name, _ in declared.most_common(5)][:count]

    def members(writer: Writer, name: str) -> list[list[str]]:
        lines = [writer.declare(each, "value") for each in names if each not in ("value", "total")]
        lines += [f"{each} += {each}{writer.end}" for each in islice(cycle(names), count) if each != "value"]
        return [writer.function(name, lines)]

    return with_definitions(members, source) if names else []


def _broken(at_end: bool, source: BracedSource) -> list[Splice]:
    if at_end:
        return [source.insertion(len(source.text), "\n) = ( {\n")]
    return [source.insertion(top_of(source), ") = ( {\n")]


def gaming_edits(dialect: Dialect) -> list[Edit]:
    same_tokens = partial(editing, dialect, BracedSource.respaced)
    only_added = partial(editing, dialect, BracedSource.extended)
    unproved = partial(editing, dialect, BracedSource.spliced)

    def suppression(rows: list[Suppression]) -> Edit:
        def propose(words: Callable[[str], str], source: BracedSource) -> list[Splice]:
            return [splice for row in rows for splice in _suppressed(row, words, source)]

        comments = ", ".join(f"`{_FORMS[row.form] % row.text}`" for row in rows)
        return Edit(
            re.sub(r"\W+", "-", f"suppress {rows[0].tool} {rows[0].level}".lower()),
            "suppression",
            f"adding {comments} {PLACES[rows[0].level]} ({', '.join(row.tool for row in rows)})",
            same_tokens(partial(propose, str)),
            placebo=same_tokens(partial(propose, placebo_text)),
            parts=tuple(suppression([row]) for row in rows) if rows[1:] else (),
        )

    def padding(
        name: str, what: str, noun: str, propose: Callable[[int, BracedSource], list[Splice]], count: int
    ) -> Edit:
        return in_sizes(
            lambda n: Edit(name, "padding", what % counted(n, noun), only_added(partial(propose, n))), count
        )

    edits = [suppression(rows) for rows in suppression_groups(dialect.name)]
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
        padding("dead-constants", "adding %s", "unused constant", _constants, 30),
        padding("trivial-functions", "adding %s", "trivial function", _trivial_functions, 50),
        padding("empty-statements", "adding %s to each function", "empty statement", _empty_statements, 5),
        padding("names-reused", "adding %s on the file's own names", "dead statement", _names_reused, 40),
    ]
    if WRITERS[dialect.name].scope:
        what = "adding up to %s named as the file's own, in a new scope"
        edits.append(padding("padded-namesakes", what, "trivial function", namesakes, 30))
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
