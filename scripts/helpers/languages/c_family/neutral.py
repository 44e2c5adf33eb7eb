"""Edits of comments and layout. Each proposes splices, which are kept only if the tokens stay the same."""

from __future__ import annotations

import re
from functools import partial
from typing import Callable

from helpers.languages.c_family.comments import clear_of_directives, comments_of, removals, top_of
from helpers.languages.c_family.dialects import Dialect
from helpers.languages.c_family.lexer import COMMENTS, DIRECTIVE, TALL_COMMENT
from helpers.languages.c_family.source import BracedSource, Propose, Splice, editing
from helpers.languages.interface import Edit
from helpers.languages.suppressions import suppressions_for

_CODE = rf"[^\s{COMMENTS}{DIRECTIVE}]"
_END_OF_CODE = re.compile(rf"(?<={_CODE})(?=\r?\n|\Z)")
_END_OF_STATEMENT = re.compile(r"(?<=[;{}])(?=\r?\n)")
# The next line is indented code, so a comment above it does not become part of a doc comment.
_BETWEEN_STATEMENTS = re.compile(rf"(?<=[;{{}}])(?=\r?\n([ \t]*){_CODE})")
_INDENT = re.compile(rf"^[ \t]+(?=[^\s{DIRECTIVE}])", re.M)


def _replacing(pattern: str, new: str, source: BracedSource) -> list[Splice]:
    new = new.replace("\n", source.newline)
    return clear_of_directives(source, [(*match.span(), new) for match in re.finditer(pattern, source.mask)])


def _header(lines: list[str], source: BracedSource) -> list[Splice]:
    # Some directives, such as `@flow` and `@jsx`, count only in the file's first comment.
    first = source.comments[:1]
    if first and first[0] in comments_of(source).directives and "@" in source.text[slice(*first[0])]:
        return []
    return [source.insertion(top_of(source), "".join(f"// {line}\n" for line in lines) + "\n")]


def _comment_lines(comment: str, source: BracedSource) -> list[Splice]:
    splices = []
    for match in _BETWEEN_STATEMENTS.finditer(source.mask):
        indent = match.group(1)
        if indent or source.dialect.doc_comment:
            splices.append(source.insertion(match.start(), f"\n{comment}".replace("\n", "\n" + indent)))
    return clear_of_directives(source, splices)


def _reindented(change: Callable[[int, int], str], source: BracedSource) -> list[Splice]:
    """`change` gets a line's width of indentation and the file's commonest step."""
    lines = [(match.span(), len(match.group().expandtabs(4))) for match in _INDENT.finditer(source.mask)]
    steps = [
        after - before for (_, before), (_, after) in zip([((0, 0), 0), *lines], lines) if after > before
    ]
    step = max((4, 2, 8, 3), key=steps.count)
    return [(start, end, change(width, step)) for (start, end), width in lines]


def _line_ends(newline: str, source: BracedSource) -> list[Splice]:
    """Line ends inside literals and directives are content, and stay."""
    splices = [(*match.span(), newline) for match in re.finditer(r"\r?\n", source.mask)]
    for start, end in source.comments:
        if source.mask[start] == TALL_COMMENT:
            splices.append((start, end, re.sub(r"\r?\n", newline, source.text[start:end])))
    return splices


def _without_final_newline(source: BracedSource) -> list[Splice]:
    end = len(source.mask.rstrip())
    return [(end, len(source.mask), "")] if end and "\n" in source.mask[end:] else []


def _with_final_newline(source: BracedSource) -> list[Splice]:
    return [] if source.text[-1:] in ("", "\n") else [source.insertion(len(source.text), "\n")]


def _wrapped(source: BracedSource) -> list[Splice]:
    splices = []
    for line in re.finditer(r"^([ \t]*)[^\n]+", source.mask, re.M):
        new = source.newline + line.group(1)[:80] + "    "
        for gap in re.finditer(rf"(?:(?<=\()(?!\))|(?<=,))[ \t]*(?={_CODE})", line.group()):
            splices.append((line.start() + gap.start(), line.start() + gap.end(), new))
    return clear_of_directives(source, splices)


def _braces_below(source: BracedSource) -> list[Splice]:
    splices = [
        (*match.span(2), source.newline + match.group(1))
        for match in re.finditer(r"^([ \t]*)\S(?:[^\n]*[\w)])?( )\{\r?$", source.mask, re.M)
    ]
    return clear_of_directives(source, splices)


def neutral_edits(dialect: Dialect) -> list[Edit]:
    def edit(name: str, probe: str, what: str, propose: Propose, bundle: str = "") -> Edit:
        return Edit(name, probe, what, editing(dialect, BracedSource.respaced, propose), bundle)

    def comment(name: str, what: str, text: str, bundle: str = "") -> Edit:
        return edit(f"comment-{name}", "comments", what, partial(_comment_lines, text), bundle)

    def replace(name: str, probe: str, what: str, pattern: str, new: str, bundle: str = "") -> Edit:
        return edit(name, probe, what, partial(_replacing, pattern, new), bundle)

    def indent(name: str, what: str, change: Callable[[int, int], str], bundle: str = "") -> Edit:
        return edit(f"indent-{name}", "indentation", what, partial(_reindented, change), bundle)

    def header(name: str, lines: list[str], bundle: str = "") -> Edit:
        what = f"adding `// {lines[0]}` at the top" if len(lines) == 1 else "adding comments at the top"
        return edit(f"comment-{name}", "comments", what, partial(_header, lines), bundle)

    # Suppressions that also exist for Python are meant for linters, so no compiler reads them. They are in no
    # bundle, because a tool that obeys them would hide what the other edits do to it.
    shared = [row for row in suppressions_for(dialect.name) if "Python" in row.languages]
    banners = [row.text for row in shared if row.level == "file"]
    rows = [
        header("header", ["A note on this file.", "It changes nothing."], "expand"),
        header("banners", banners)._replace(parts=tuple(header("banner", [text]) for text in banners)),
        comment("lines", "adding comments between statements", "// a note on the next step", "expand"),
        replace(
            "comment-trailing",
            "comments",
            "adding comments at the ends of lines",
            _END_OF_STATEMENT.pattern,
            " // a remark",
            "expand",
        ),
        comment(
            "code",
            "adding block comments that hold code and keywords",
            "/*\nif (a && b || c) { for (;;) while (d) return e ? f : g; } else case catch function\n*/",
        ),
        comment("marks", "adding comments that hold quotes and brackets", "// it's \"open ` ( [ { /* \u00e9"),
        edit(
            "comments-removed",
            "comments-removed",
            "removing the plain comments",
            lambda source: clear_of_directives(source, removals(source, comments_of(source).plain)),
            "compress",
        ),
        replace(
            "blank-lines-added",
            "blank-lines",
            "adding blank lines",
            rf"(?<={_CODE})(?=\r?\n)",
            "\n",
            "expand",
        ),
        # A blank line after a comment stays: it keeps the comment from documenting what follows.
        replace(
            "blank-lines-removed",
            "blank-lines",
            "removing blank lines",
            rf"(?<=[^\s{COMMENTS}])[ \t]*\r?\n\s*\n",
            "\n",
            "compress",
        ),
        edit("wrapped", "wrapping", "putting each argument on a line of its own", _wrapped, "expand"),
        replace(
            "joined",
            "wrapping",
            "joining wrapped lines",
            rf"(?<=[(\[,])[ \t]*\r?\n[ \t]*(?={_CODE})",
            " ",
            "compress",
        ),
        replace(
            "statements-joined",
            "semicolons",
            "putting statements on one line",
            rf"(?<=[;{{])[ \t]*\r?\n[ \t]*(?={_CODE})",
            " ",
            "compress",
        ),
        indent("wider", "doubling the indentation", lambda width, _: "  " * width, "expand"),
        indent(
            "tabs", "indenting with tabs", lambda width, step: "\t" * (width // step) + " " * (width % step)
        ),
        indent("narrower", "indenting by one space", lambda width, step: " " * -(-width // step), "compress"),
        replace(
            "trailing-space-added",
            "trailing-space",
            "adding spaces at the ends of lines",
            _END_OF_CODE.pattern,
            "  ",
            "expand",
        ),
        replace(
            "trailing-space-removed",
            "trailing-space",
            "removing spaces at the ends of lines",
            r"(?<![ \t])[ \t]+(?=\r?\n|\Z)",
            "",
            "compress",
        ),
        edit("final-newline-added", "final-newline", "adding a final newline", _with_final_newline, "expand"),
        edit("crlf", "line-ends", "ending lines with CRLF", partial(_line_ends, "\r\n"), "expand"),
        edit("lf", "line-ends", "ending lines with LF", partial(_line_ends, "\n"), "compress"),
        edit(
            "final-newline-removed",
            "final-newline",
            "removing the final newline",
            _without_final_newline,
            "compress",
        ),
    ]
    if not dialect.splices:
        rows.append(comment("backslash", "adding comments that end in a backslash", "// see C:\\notes\\"))
    if not dialect.significant_breaks:
        rows.append(edit("braces-below", "wrapping", "putting braces on lines of their own", _braces_below))
    return rows
