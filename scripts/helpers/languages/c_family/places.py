"""Where a new top-level definition is valid: after imports, inside include guards, and so on."""

from __future__ import annotations

import re

from helpers.languages.c_family.comments import comments_of, top_of
from helpers.languages.c_family.lexer import DIRECTIVE
from helpers.languages.c_family.outline import functions, items
from helpers.languages.c_family.source import BracedSource

_HEAD = 400  # as much of an item as it takes to tell its kind
_SHARP_DECLARATION = re.compile(
    r"(?:\[[^{;]*\]\s*)?(?:[a-z]+\s+)*(?:namespace|class|struct|interface|enum|record|delegate)\s"
)
# Comments that speak for the whole file, and must stay ahead of its code.
_RUST_INNER_DOC = re.compile(r"/[/*]!")
_PRAGMA = re.compile(r"(?s)/// *<(?:reference|amd-)|.*?@(?:ts-(?:no)?check|flow|jsx|\w+-environment)")


def definition_places(source: BracedSource) -> tuple[int | None, int | None]:
    """The first and the last place for a new definition. Each starts a line or ends the file."""
    code, size, name = source.code, len(source.code), source.dialect.name
    spans = items(source, 0, size)
    prelude = re.compile(source.dialect.prelude or "(?!)")
    count = 0
    while count < len(spans) and prelude.match(code, *spans[count]):
        count += 1
    heads = [code[start : min(end, start + _HEAD)] for start, end in spans[count:]]
    fragment = bool(heads) and code[spans[-1][1] - 1] == ","  # rows of a table, for #include
    if fragment or _holds_no_definitions(source, heads) or (name == "Go" and not count):
        return None, None

    limit = spans[count][0] if heads else size
    after, last = _include_guard(source) or (spans[count - 1][1] if count else 0, size)
    if name == "C#":
        for word, end in source.directives(after, limit):
            after = end if word in ("", "define", "undef", "endif") else after
    comments = comments_of(source)
    for start, end in comments.directives + comments.docs:
        if after <= start < limit and (_RUST_INNER_DOC if name == "Rust" else _PRAGMA).match(
            source.text, start, end
        ):
            after = end
    first = (source.mask.find("\n", after) + 1 or size) if after else top_of(source)
    # C#'s top-level statements must come before any class.
    statements = name == "C#" and heads and not _SHARP_DECLARATION.match(heads[0])
    return None if statements or first > limit else first, last


def _holds_no_definitions(source: BracedSource, heads: list[str]) -> bool:
    """Whether this is a module-info.java or a .d.ts file. It goes by content, as edits see no file name."""
    if source.dialect.name == "Java":
        return any(re.match(r"(?:@[^{]*)?(?:open\s+)?\bmodule\s+[\w.]+\s*\{", head) for head in heads[:1])
    if source.dialect.name != "TypeScript" or functions(source):
        return False
    ambient = re.compile(
        r"(?:declare|import|interface|type)\b|export\b(?!\s+(?:const|let|var)\s[^=]*=(?!>|\s*[\"\d]))"
    )
    return bool(heads) and all(ambient.match(head) for head in heads)


def _include_guard(source: BracedSource) -> tuple[int, int] | None:
    """Where the inside of a header's `#ifndef`, `#define` ... `#endif` starts and ends."""
    size = len(source.code)
    directives = source.directives(0, size) if source.dialect.splices else []
    if len(directives) < 3 or not directives[0][0].startswith("if") or directives[1][0] != "define":
        return None
    (_, opened), (_, defined), (_, closed) = directives[0], directives[1], directives[-1]
    last = source.line_start(closed)
    outside = source.code[:defined] + source.code[closed:]
    if outside.replace(DIRECTIVE, "").strip() or not source.conditionals_close(opened, last):
        return None
    return defined, last
