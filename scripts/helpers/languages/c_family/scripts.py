"""A JavaScript or TypeScript file's named functions, in every form that gives one a name."""

from __future__ import annotations

import re
from typing import Iterator, NamedTuple

from helpers.languages.c_family import outline
from helpers.languages.c_family.source import BracedSource

# What the outline passes over: values, with any name that they are bound to, and methods on one line.
_HEAD = re.compile(
    r"""(?x)
    (?: (?<![\w$]) (?: (?:const|let|var)\s+(?P<typed>[\w$]+)\s*:[^=;(){}\n]*=
                     | (?P<bound>[\w$]+)\s*[=:] | export\s+(?P<default>default)\b )
        \s*(?:async\b\s*)? (?P<keyword>function\b[\s*]*[\w$]*\s*)?
      | [{,][ \t]*(?:(?:async|static)\s+)*\*?
        (?!(?:if|for|while|switch|catch|with|function)\b)(?P<method>[\w$]+)
    ) (?:(?P<bracket>\()|(?P<bare>[\w$]+)(?=\s*=>))"""
)
_TAIL = re.compile(r"\s*(?::[\w$.<>\[\],|&\" \t]*?)?\s*(?:(=>)\s*|(?=\{))")
_MARK = re.compile(r"[(){}\[\],;\n]|\Z")
_GOES_ON = re.compile(r"[-+*/%&|^<>=?:.(\[]|(?:instanceof|in|as)\b")
_WANTS_MORE = re.compile(r"(?:(?<![-+])[-+]|[*/%&|^<>=?:.!]|\b(?:await|new|typeof|in|instanceof))\Z")


class ScriptFunction(NamedTuple):
    name: str
    head: int  # where its signature starts
    parameters: tuple[int, int]
    start: int  # of its body, without the braces
    end: int
    is_arrow: bool
    is_expression: bool = False


def functions(source: BracedSource) -> list[ScriptFunction]:
    """The functions that are not inside another, in order."""
    outermost: list[ScriptFunction] = []
    for one in sorted([*_outlined(source), *_values(source)], key=lambda one: one.parameters):
        if not outermost or one.parameters[0] > outermost[-1].end:
            outermost.append(one)
    return outermost


def _outlined(source: BracedSource) -> Iterator[ScriptFunction]:
    for one in outline.functions(source):
        closing = source.pairs[one.parameters]
        is_arrow = source.code[closing : one.opening].rstrip().endswith("=>")
        yield ScriptFunction(
            one.name, one.start, (one.parameters + 1, closing), one.opening + 1, one.closing, is_arrow
        )


def _values(source: BracedSource) -> Iterator[ScriptFunction]:
    code, at = source.code, 0
    while head := _HEAD.search(code, at):
        at = head.end()
        parameters = (at, source.pairs[at - 1]) if head["bracket"] else head.span("bare")
        tail = _TAIL.match(code, parameters[1] + bool(head["bracket"]))
        if not tail or bool(tail[1]) == bool(head["keyword"] or head["method"]):
            continue
        name, start = head["typed"] or head["bound"] or head["default"] or head["method"], tail.end()
        is_block = code.startswith("{", start)
        end = source.pairs[start] if is_block else _expression_end(source, start)
        # In TypeScript, `done: () => void` and `type Done = () => void` are types.
        is_type = head[0].count(":") > head[0].count("=") or code.endswith("type ", 0, head.start())
        if is_block or source.dialect.name == "JavaScript" or not is_type:
            at = end
            yield ScriptFunction(
                name, head.start(), parameters, start + is_block, end, bool(tail[1]), not is_block
            )


def _expression_end(source: BracedSource, at: int) -> int:
    code = source.code
    while mark := _MARK.search(code, at):
        at, stop = mark.end(), outline.code_before(source, mark.start())
        if mark[0] in ("(", "[", "{"):
            at = source.pairs[mark.start()] + 1
        elif mark[0] != "\n" or not (
            _WANTS_MORE.search(code, max(0, stop - 12), stop)
            or _GOES_ON.match(code, outline.next_code(source, at, len(code)))
        ):
            return stop
    return at


def bound_names(source: BracedSource, start: int, end: int) -> Iterator[str]:
    """The variables that a list of parameters declares, those in patterns too."""
    for stop in [*outline.outermost(source, ",", start, end), end]:
        last = next(outline.outermost(source, "=", start, stop), stop)
        key = next(outline.outermost(source, ":", start, last), start - 1)
        first = re.compile(r"[\w$]+|[{\[]").search(source.code, key + 1, last)
        if first and first[0] in "{[":
            yield from bound_names(source, first.end(), source.pairs[first.start()])
        elif first:
            yield first[0]
        start = stop + 1
