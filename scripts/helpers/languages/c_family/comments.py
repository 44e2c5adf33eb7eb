"""Tells plain comments from those that a compiler, a documentation tool or a linter reads."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import lru_cache
from typing import Iterable, NamedTuple

from helpers.languages.c_family.lexer import DIRECTIVE
from helpers.languages.c_family.source import BracedSource, Splice
from helpers.languages.suppressions import suppressions_for

_DIRECTIVE = (
    r"\A//(?:\w+:\w|line |export |extern |[#@] ?source|/ *<(?:reference|amd-))|\A/\*(?:line |!|::)|\+build"
    r"|[@#]__[A-Z_]+__|@(?:ts-|flow|noflow|jsx|\w+-environment|license|preserve|vite-)|webpack[A-Z]|\$Flow"
    r"|\A/\* ?(?:globals?|jshint|jslint|exported) |eslint|tslint:|(?:istanbul|c8|v8) ignore|-ignore\b"
    r"|clang-format o|IWYU|NOTREACHED|cppcheck-suppress|noinspection|\$NON-NLS|@formatter:|ReSharper "
    r"|nolint|lint:|Code generated|<auto-?generated|SAFETY:|(?i:falls?[ -]?thr(?:ough|u))"
)
_GO_DECLARATION = re.compile(r"\r?\n(?:func|type|var|const|package)\b")


class Comments(NamedTuple):
    plain: list[tuple[int, int]]
    docs: list[tuple[int, int]]
    directives: list[tuple[int, int]]


@lru_cache(maxsize=None)
def _directive_pattern(language: str) -> re.Pattern[str]:
    texts = [text for row in suppressions_for(language) for text in (row.text, row.closing) if text]
    return re.compile("|".join([_DIRECTIVE, *map(re.escape, texts)]))


@lru_cache(maxsize=4096)  # each edit of a bundle asks about the same comments
def _is_directive(comment: str, language: str) -> bool:
    return _directive_pattern(language).search(comment) is not None


@lru_cache(maxsize=4)
def comments_of(source: BracedSource) -> Comments:
    found = Comments([], [], [])
    language = source.dialect.name
    doc = re.compile(source.dialect.doc_comment)
    next_doc = -1
    for start, end in reversed(source.comments):
        if doc.pattern:
            documents = doc.match(source.text, start) is not None
        else:
            documents = source.mask[start - 1 : start] in ("", "\n") and (
                source.text[end : end + 2].find("\n") + end + 1 == next_doc
                or _GO_DECLARATION.match(source.mask, end) is not None
            )
            next_doc = start if documents else -1
        # Rust's doc comments are attributes, whatever they say.
        if not (documents and language == "Rust") and _is_directive(source.text[start:end], language):
            found.directives.append((start, end))
        else:
            (found.docs if documents else found.plain).append((start, end))
    return Comments(*(spans[::-1] for spans in found))


@lru_cache(maxsize=4)
def _directed_lines(source: BracedSource) -> tuple[list[int], list[int]]:
    """The starts and ends of each directive comment's line and the next, to which it may apply."""
    starts: list[int] = []
    ends: list[int] = []
    line_end = -1
    for start, end in comments_of(source).directives:
        if start > line_end:
            line_end = source.line_end(end)
            starts.append(source.line_start(start))
            ends.append(source.line_end(source.mask.find("\n", line_end) + 1 or line_end))
    return starts, ends


def clear_of_directives(source: BracedSource, splices: Iterable[Splice]) -> list[Splice]:
    starts, ends = _directed_lines(source)
    kept = []
    for start, end, new in splices:
        nearest = bisect_right(starts, end) - 1
        if nearest < 0 or start > ends[nearest]:
            kept.append((start, end, new))
    return kept


def removals(source: BracedSource, spans: Iterable[tuple[int, int]]) -> list[Splice]:
    """Splices that take comments out, with the lines that they had to themselves."""
    mask = source.mask
    splices = []
    for start, end in spans:
        left, right = start, end
        while mask[left - 1 : left] in (" ", "\t"):
            left -= 1
        while mask[right : right + 1] in (" ", "\t", "\r"):
            right += 1
        first, last = mask[left - 1 : left] in ("", "\n"), mask[right : right + 1] in ("", "\n")
        if first and last:
            splices.append((left, min(right + 1, len(mask)), ""))
        elif first:
            splices.append((start, right, ""))
        elif last:
            splices.append((left, end, ""))
        else:
            tall = source.text.find("\n", start, end) >= 0
            splices.append((left, right, source.newline if tall else " "))
    return splices


def top_of(source: BracedSource) -> int:
    """The first place for a line: after `#!`, if there is one."""
    return source.mask.find("\n") + 1 if source.mask.startswith(DIRECTIVE) and source.text[1:2] == "!" else 0
