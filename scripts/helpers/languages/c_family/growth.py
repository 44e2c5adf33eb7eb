"""Edits that only add code, all of it valid where it is put."""

from __future__ import annotations

import re
import zlib
from functools import partial
from typing import Callable, List

from helpers.languages.c_family.comments import clear_of_directives
from helpers.languages.c_family.dialects import Dialect
from helpers.languages.c_family.lexer import DIRECTIVE
from helpers.languages.c_family.outline import Function, code_before, first_statement, functions, items
from helpers.languages.c_family.places import definition_places
from helpers.languages.c_family.source import BracedSource, Propose, Splice, editing
from helpers.languages.c_family.writer import WRITERS, Writer, indented, joined
from helpers.languages.constructs import Construct, described, everyday
from helpers.languages.interface import Edit, counted, in_sizes

Members = Callable[[Writer, str], List[List[str]]]  # given a fresh name

_RETURN = re.compile(r"return\b")
_NOT_COPIED = re.compile(r"(?i)\b(?:override|default|partial|no_mangle|export_name|friend)\b|::\w+\s*\Z|<>")


def fresh_name(source: BracedSource) -> str:
    """A prefix that the file does not hold. It varies by file, since neighbours may share a namespace."""
    number = zlib.crc32(source.spliced([])) % 9_000_000 + 1_000_000
    taken = set(re.findall(r"(?i)added(\d+)", source.text))
    while str(number) in taken:
        number += 1
    return f"added{number}"


def _at_top_level(source: BracedSource, lines: list[str], start: bool) -> list[Splice]:
    at = definition_places(source)[0 if start else 1]
    if at is None or not lines:
        return []
    unfinished = at and source.text[at - 1] != "\n"
    return [source.insertion(at, "\n" * (bool(unfinished) + bool(at)) + joined(lines) + "\n" * start)]


def with_definitions(members: Members, source: BracedSource, start: bool = False) -> list[Splice]:
    writer, name = WRITERS[source.dialect.name], fresh_name(source)
    return _at_top_level(source, writer.definitions(name.title(), members(writer, name)), start)


def at_body_start(source: BracedSource, function: Function, lines: list[str]) -> list[Splice]:
    at = first_statement(source, function)
    if at is None:
        return []
    text = "\n" + joined(indented(lines, source.indent(function.name_at) + "    "))
    rest = source.mask[at : at + 2]
    return clear_of_directives(source, [source.insertion(at, text[:-1] if rest[:1] in "\r\n" else text)])


def _above_return(source: BracedSource, function: Function, lines: list[str]) -> list[Splice]:
    """Insert above a body's final `return`. Other last statements are too hard to tell from expressions."""
    last = items(source, function.opening + 1, function.closing)[-1:]
    if not last or DIRECTIVE in source.code[function.opening : function.closing]:
        return []
    at = last[0][0]
    if not _RETURN.match(source.code, at) or source.mask[source.line_start(at) : at].strip():
        return []
    text = joined(indented(lines, source.indent(at)))
    return clear_of_directives(source, [source.insertion(source.line_start(at), text)])


def _inside(
    lines: Callable[[Writer, str], list[str]], source: BracedSource, last: bool = False
) -> list[Splice]:
    writer, name = WRITERS[source.dialect.name], fresh_name(source)
    place = _above_return if last else at_body_start
    for function in sorted(functions(source), key=lambda function: function.opening - function.closing)[:5]:
        splices = place(source, function, [writer.declare(name, "1"), *lines(writer, name)])
        # A constant function of Rust may call next to nothing.
        if splices and not re.search(r"\bconst\b.*\bfn\b", source.code[function.start : function.name_at]):
            return splices
    return []


def _everyday(rows: list[Construct], _: Writer, name: str) -> list[str]:
    return "".join(row.code for row in rows).replace("NAME", name).splitlines()


def _can_copy(source: BracedSource, function: Function, top_level: bool) -> bool:
    """Whether a function can take a new name. Overrides, trait methods and function expressions cannot."""
    code, language, start = source.code, source.dialect.name, function.start
    head = code[start : function.parameters]
    tail = code[source.pairs[function.parameters] : function.opening]
    if _NOT_COPIED.search(head) or re.search(r"\b(?:override|final)\b", tail):
        return False
    # After an annotation with braces, such as `@A({1})`, the signature's start is not known.
    if any(source.pairs[start + at.start()] < start for at in re.finditer(r"[)\]]", head)):
        return False
    if language.endswith("Script"):
        return top_level and re.search(r"\bfunction\b[\s*]*\Z", code[start : function.name_at]) is not None
    if language in ("Go", "Rust"):
        return top_level and "#" not in head
    return top_level or code[code_before(source, start) - 1] in ";{}" + DIRECTIVE


def _copies(source: BracedSource) -> list[Splice]:
    """Each function again under a new name, next to itself."""
    text, name = source.text, fresh_name(source)
    top_level = {end for _, end in items(source, 0, len(text))}
    splices = []
    for number, function in enumerate(functions(source)):
        start, end = function.start, function.closing + 1
        if _can_copy(source, function, end in top_level) and source.conditionals_close(start, end):
            before, after = text[start : function.name_at], text[function.name_at + len(function.name) : end]
            lead = source.newline * 2 + source.indent(start)
            splices.append((end, end, f"{lead}{before}{name}_{number}{after}"))
    return clear_of_directives(source, splices)


def namesakes(count: int, source: BracedSource) -> list[Splice]:
    """Tiny functions with the names of the file's own, in a scope where that is legal."""
    writer, scope = WRITERS[source.dialect.name], fresh_name(source).title()
    largest = sorted(functions(source), key=lambda function: function.opening - function.closing)
    names = list(
        dict.fromkeys(function.name for function in largest if function.name not in ("_", "prototype"))
    )
    if writer.scope is None or not names:
        return []
    opening, closing, signature = writer.scope
    lines = [
        line
        for name in names[:count]
        for line in writer.function(name, [], signature.replace("SCOPE", scope))
    ]
    return _at_top_level(
        source, [opening % scope, *([*indented(lines), closing] if closing else lines)], False
    )


def tiny_functions(count: int) -> Members:
    return lambda writer, name: [writer.function(f"{name}_{number}", []) for number in range(count)]


def _function_of(lines: Callable[[Writer, int], list[str]]) -> Callable[[int], Members]:
    return lambda count: lambda writer, name: [writer.function(name, lines(writer, count))]


def _heavy(count: int) -> Members:
    return lambda writer, name: [
        writer.function(f"{name}_{n}", writer.mixed(n) + writer.branches(4)) for n in range(count)
    ]


def growth_edits(dialect: Dialect) -> list[Edit]:
    def edit(name: str, probe: str, what: str, propose: Propose, bundle: str = "") -> Edit:
        return Edit(name, probe, what, editing(dialect, BracedSource.extended, propose), bundle)

    def defining(
        name: str,
        probe: str,
        count: int,
        noun: str,
        members: Callable[[int], Members],
        bundle: str = "",
        of: str = "",
    ) -> Edit:
        def sized(n: int) -> Edit:
            where = name.rpartition("-")[2]
            propose = partial(with_definitions, members(n), start=where == "start")
            return edit(name, probe, f"adding {of}{counted(n, noun)} at the {where}", propose, bundle)

        return in_sizes(sized, count)

    def inside(
        name: str,
        probe: str,
        count: int,
        noun: str,
        lines: Callable[[Writer, int, str], list[str]],
        bundle: str = "",
    ) -> Edit:
        def sized(n: int) -> Edit:
            propose = partial(_inside, lambda writer, variable: lines(writer, n, variable))
            return edit(name, probe, f"adding {counted(n, noun)} to the longest function", propose, bundle)

        return in_sizes(sized, count)

    def constructs(name: str, index: int, rows: list[Construct]) -> Edit:
        what = f"adding {described(rows)} near the {'end' if index else 'start'} of a function"
        parts = tuple(constructs(name, index, [row]) for row in rows) if rows[1:] else ()
        propose = partial(_inside, partial(_everyday, rows), last=bool(index))
        return edit(name, "common-constructs", what, propose)._replace(parts=parts)

    # fmt: off
    rows = [
        edit("copies", "copied-definitions", "copying each function under a new name", _copies, "grow"),
        inside("inside-statements", "statements", 10, "plain statement", Writer.statements, "grow"),
        inside("inside-branch", "inside-function", 1, "branch", Writer.branches),
        inside("inside-branches", "branches", 12, "branch", Writer.branches, "grow"),
        defining("tiny-start", "tiny-function", 1, "tiny function", tiny_functions),
        defining("tiny-end", "tiny-function", 1, "tiny function", tiny_functions, "grow"),
        defining("crowd-end", "tiny-function", 100, "tiny function", tiny_functions),
        defining("long-end", "long-function", 60, "plain statement", _function_of(Writer.statements), "grow",
                 "a function of "),
        defining("branchy-start", "branchy-function", 1, "function with a loop and branches",
                 _function_of(lambda writer, _: writer.mixed(2)), "grow"),
        defining("branchy-end", "branchy-function", 300, "branch", _function_of(Writer.branches),
                 of="a function with "),
        defining("heavy-start", "branchy-function", 10, "branchy function", _heavy),
        defining("heavy-end", "branchy-function", 10, "branchy function", _heavy),
    ]
    # fmt: on
    rows += [constructs(*each) for each in everyday(WRITERS[dialect.name].constructs())]
    if WRITERS[dialect.name].scope:
        what = "adding tiny functions with the names of existing ones, in a new scope"
        rows.append(in_sizes(lambda n: edit("namesakes", "redefinitions", what, partial(namesakes, n)), 50))
    return rows
