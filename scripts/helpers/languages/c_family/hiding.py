"""Wraps function bodies in constructs that some tools do not look into. The code still runs as before."""

from __future__ import annotations

import re
from typing import NamedTuple

from helpers.languages.c_family.comments import clear_of_directives
from helpers.languages.c_family.lexer import DIRECTIVE
from helpers.languages.c_family.outline import Function, first_statement, functions
from helpers.languages.c_family.source import BracedSource, Splice


class Wrapper(NamedTuple):
    name: str
    languages: tuple[str, ...]
    opening: str  # RESULTS stands for what follows the parameters
    closing: str
    needs: str = ""  # patterns for the signature, in which the name and the parameters read `NAME()`
    forbids: str = "(?!)"
    spoilers: str = "(?!)"  # a pattern for the parameters and the body


WHAT = {
    "if-true": "wrapping each function's body in a condition that is always true",
    "finally": "moving each function's body into a finally block",
    "inner-function": "moving each function's body into an inner function",
}

_SCRIPT = ("JavaScript", "TypeScript")
_VOID = r"\bvoid\s+(?:\w+::)*NAME\("
_NO_RESULT = r"NAME\(\)\s*\Z"
# Wrapping can change a scope: that of a function declaration in a new block, and that of `var` in a new
# function.
_DECLARES_FUNCTION = r"[;{}\n][ \t]*(?:async )?function\b"
_REDECLARES = r"\bvar\b"
WRAPPERS = (
    Wrapper("if-true", _SCRIPT, "if (true) {", "}", spoilers=_DECLARES_FUNCTION),
    Wrapper("if-true", ("Java",), "if (true) {", "}", needs=_VOID),
    Wrapper("if-true", ("C", "C++"), "if (1) {", "}"),
    Wrapper("if-true", ("C#",), "if (true) {", "}"),
    Wrapper("if-true", ("Go",), "if true {", "}", needs=_NO_RESULT),
    Wrapper("if-true", ("Rust",), "if true {", "} else { loop {} }"),
    Wrapper("finally", _SCRIPT, "try {} finally {", "}", spoilers=_DECLARES_FUNCTION),
    Wrapper("finally", ("Java",), "try {} finally {", "}"),
    Wrapper("finally", ("C#",), "try {} finally {", "}", spoilers=r"\b(?:return|stackalloc|yield)\b"),
    Wrapper(
        "inner-function",
        _SCRIPT,
        "return (() => {",
        "})();",
        forbids=r"\b(?:async|set)\b|\*",
        spoilers=_REDECLARES,
    ),
    Wrapper(
        "inner-function",
        ("Java",),
        "((Runnable) () -> {",
        "}).run();",
        needs=_VOID,
        forbids=r"\bthrows\b",
    ),
    Wrapper("inner-function", ("C++",), "[&]() {", "}();", needs=_VOID, spoilers=r"\.\.\.|\bco_[a-z]+\b"),
    Wrapper(
        "inner-function",
        ("C#",),
        "((System.Action) (() => {",
        "}))();",
        needs=_VOID,
        forbids=r"\basync\b",
        spoilers=r"\A[^{]*(?:\b(?:ref|out|in)\b|Span<|Reader\b)",
    ),
    Wrapper("inner-function", ("Go",), "func() {", "}()", needs=_NO_RESULT, spoilers=r"\brecover\("),
    Wrapper(
        "inner-function", ("Go",), "return func()RESULTS{", "}()", forbids=_NO_RESULT, spoilers=r"\brecover\("
    ),
    Wrapper("inner-function", ("Rust",), "(|| {", "})()", forbids=r"\b(?:async|const)\b|->"),
)


def _cannot_capture(source: BracedSource, function: Function) -> bool:
    """Whether the body assigns to a parameter, which a Java lambda could then not use."""
    code = source.code
    if source.dialect.name != "Java":
        return False
    parameters = set(re.findall(r"([\w$]+)[\s\[\]]*[,)]", code[function.parameters : function.opening]))
    assigned = re.findall(
        r"(?<![\w$.])([\w$]+)\s*(?:(?:[-+*/%&|^]|<<|>>>?)?=(?!=)|\+\+|--)|(?:\+\+|--)([\w$]+)",
        code[function.opening : function.closing],
    )
    return any(before in parameters or after in parameters for before, after in assigned)


def hidden(name: str, source: BracedSource) -> list[Splice]:
    code, language = source.code, source.dialect.name
    inner = name == "inner-function"
    if inner and language == "C#" and re.search(r"\bstruct\s+\w", code):
        return []  # a lambda cannot use a struct's fields
    wrappers = [row for row in WRAPPERS if row.name == name and language in row.languages]
    splices = []
    for function in functions(source):
        body = code[function.opening + 1 : function.closing]
        if not body.strip() or DIRECTIVE in body or first_statement(source, function) is None:
            continue
        if inner and _cannot_capture(source, function):
            continue
        results = code[source.pairs[function.parameters] + 1 : function.opening]
        between = code[function.name_at + len(function.name) : function.parameters]
        signature = f"{code[function.start : function.name_at]}{between} NAME(){results}"
        for row in wrappers:
            fits = re.search(row.needs, signature) and not re.search(row.forbids, signature)
            if fits and not re.search(row.spoilers, code[function.parameters : function.closing]):
                pair = [
                    source.insertion(function.opening + 1, " " + row.opening.replace("RESULTS", results)),
                    source.insertion(function.closing, row.closing + " "),
                ]
                if clear_of_directives(source, pair) == pair:
                    splices += pair
    return splices
