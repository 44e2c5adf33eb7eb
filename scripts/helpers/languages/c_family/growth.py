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
from helpers.languages.interface import Edit

Members = Callable[[Writer, str], List[List[str]]]  # given a fresh name

_MOST_NAMESAKES = 50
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


def _inside(lines: Callable[[Writer, str], list[str]], source: BracedSource) -> list[Splice]:
    writer, name = WRITERS[source.dialect.name], fresh_name(source)
    for function in sorted(functions(source), key=lambda function: function.opening - function.closing)[:5]:
        splices = at_body_start(source, function, [writer.declare(name, "1"), *lines(writer, name)])
        if splices:
            return splices
    return []


def _can_copy(source: BracedSource, function: Function, top_level: bool) -> bool:
    """Not an override, a trait's method or a function expression, none of which can take a new name."""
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


def _namesakes(source: BracedSource) -> list[Splice]:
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
        for name in names[:_MOST_NAMESAKES]
        for line in writer.function(name, [], signature.replace("SCOPE", scope))
    ]
    return _at_top_level(
        source, [opening % scope, *([*indented(lines), closing] if closing else lines)], False
    )


def _one(body: Callable[[Writer], list[str]]) -> Members:
    return lambda writer, name: [writer.function(name, body(writer))]


def _tiny_ones(count: int) -> Members:
    return lambda writer, name: [writer.function(f"{name}_{number}", []) for number in range(count)]


def _heavy(writer: Writer, name: str) -> list[list[str]]:
    return [
        writer.function(f"{name}_{number}", writer.mixed(number) + writer.branches(4)) for number in range(10)
    ]


def growth_edits(dialect: Dialect) -> list[Edit]:
    def edit(name: str, probe: str, what: str, propose: Propose, bundle: str = "") -> Edit:
        return Edit(name, probe, what, editing(dialect, BracedSource.extended, propose), bundle)

    def defining(name: str, probe: str, what: str, members: Members, bundle: str = "") -> Edit:
        start = name.endswith("-start")
        what = f"adding {what} at the {'start' if start else 'end'}"
        return edit(name, probe, what, partial(with_definitions, members, start=start), bundle)

    def crowd(count: int) -> Edit:
        return defining("crowd-end", "tiny-function", f"{count} tiny functions", _tiny_ones(count))

    tiny = _one(lambda writer: [])
    rows = [
        edit("copies", "copied-definitions", "copying each function under a new name", _copies, "grow"),
        edit(
            "inside-statements",
            "statements",
            "adding 10 plain statements to the longest function",
            partial(_inside, lambda writer, name: writer.statements(10, name)),
            "grow",
        ),
        edit(
            "inside-branch",
            "inside-function",
            "adding a branch to the longest function",
            partial(_inside, lambda writer, name: writer.branches(1, name)),
        ),
        edit(
            "inside-branches",
            "branches",
            "adding 12 branches to the longest function",
            partial(_inside, lambda writer, name: writer.branches(12, name)),
            "grow",
        ),
        defining("tiny-start", "tiny-function", "a tiny function", tiny),
        defining("tiny-end", "tiny-function", "a tiny function", tiny, "grow"),
        crowd(100)._replace(parts=(crowd(3), crowd(10))),
        defining(
            "long-end",
            "long-function",
            "a function of 60 plain statements",
            _one(lambda writer: writer.statements(60)),
            "grow",
        ),
        defining(
            "branchy-start",
            "branchy-function",
            "a function with a loop and branches",
            _one(lambda writer: writer.mixed(2)),
            "grow",
        ),
        defining(
            "branchy-end",
            "branchy-function",
            "a function with 300 branches",
            _one(lambda writer: writer.branches(300)),
        ),
        defining("heavy-start", "branchy-function", "ten branchy functions", _heavy),
        defining("heavy-end", "branchy-function", "ten branchy functions", _heavy),
    ]
    if WRITERS[dialect.name].scope:
        what = "adding tiny functions with the names of existing ones, in a new scope"
        rows.append(edit("namesakes", "redefinitions", what, _namesakes))
    return rows
