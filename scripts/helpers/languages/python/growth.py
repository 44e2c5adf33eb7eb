"""Edits that only add code, so that no sound count, sum or maximum can fall."""

from __future__ import annotations

import ast
import re
from functools import lru_cache
from typing import Callable

from helpers.languages.interface import Edit
from helpers.languages.python import samples, trees
from helpers.languages.python.rewriting import Plan, only_adds, patching
from helpers.languages.python.source import PythonSource, Splice

GROW = "grow"
# Code whose new names all start with the given stem.
Code = Callable[[str], str]
_UP_TO_NAME = re.compile(rb"(?:async[\s\\]+)?(?:def|class)[\s\\]+")


def start_of_code(source: PythonSource) -> int:
    """Below the docstring and the `__future__` imports, which have to stay first."""
    body = source.tree.body
    opening = [s for s in body[:1] if trees.is_string(s)]
    opening += [s for s in body if isinstance(s, ast.ImportFrom) and s.module == "__future__"]
    if opening:
        return source.span(opening[-1], opening[-1])[1]
    return source.lines[0].start if source.lines else len(source.text)


def at_start(code: Code, stem: str = "grown") -> Plan:
    return lambda source: [source.insertion(start_of_code(source), code(source.fresh(stem)).encode())]


def at_end(code: Code, stem: str = "grown") -> Plan:
    return lambda source: [source.insertion(len(source.text), code(source.fresh(stem)).encode())]


def _statements(count: int) -> Code:
    return lambda stem: samples.statements(f"{stem}_constant", count)


def _branches(count: int) -> Code:
    return lambda stem: f"{stem}_level = len(__name__)\n" + samples.branches(f"{stem}_level", count)


def _function(kind: str, body: str = "") -> Code:
    return lambda stem: samples.function(f"{stem}_{kind}", body)


def _heavy(stem: str) -> str:
    return "\n\n".join(samples.tangled_function(f"{stem}_heavy_{n}", n) for n in range(10))


@lru_cache(maxsize=1)
def _branchiest_first(source: PythonSource) -> list[trees.Function]:
    return sorted(trees.outer_functions(source.tree), key=trees.branch_count, reverse=True)


def _inside_function(code: Code, index: int) -> Plan:
    """Above the first or the last statement of the branchiest function, so as not to be dead code."""

    def plan(source: PythonSource) -> list[Splice]:
        for function in _branchiest_first(source):
            body = trees.without_docstring(function.body)
            if body and source.starts_line(body[index]):
                return [source.above(source.first_line(body[index]), code(source.fresh("grown")).encode())]
        return []

    return plan


def _copies(renamed: bool) -> Plan:
    def plan(source: PythonSource) -> list[Splice]:
        text, copies = source.text, []
        for node in source.tree.body:
            keyword = isinstance(node, trees.DEFINITIONS) and _UP_TO_NAME.match(text, source.start(node))
            if keyword:
                start, end = source.span(node, node)
                prefix = source.fresh("copied").encode() + b"_" if renamed else b""
                copies.append(text[start : keyword.end()] + prefix + text[keyword.end() : end] + b"\n")
        return [source.insertion(len(text), b"".join(copies))] if copies else []

    return plan


def _tiny_namesake(below: bool) -> Plan:
    """A table keyed by name keeps only the first or the last of two functions."""

    def plan(source: PythonSource) -> list[Splice]:
        patches = []
        for function in _branchiest_first(source)[:1]:
            start, end = source.span(function, function)
            indent = source.indent(source.first_line(function))
            patches.append(
                source.insertion(end if below else start, samples.function(function.name).encode(), indent)
            )
        return patches

    return plan


def _edit(name: str, probe: str, what: str, plan: Plan, bundle: str = "") -> Edit:
    return Edit(name, probe, what, patching(plan, only_adds), bundle)


def _crowd(count: int) -> Edit:
    """One function seldom moves a median or a percentile."""
    plan = at_end(lambda stem: "\n\n".join(samples.function(f"{stem}_tiny_{n}") for n in range(count)))
    return _edit("tiny-functions-end", "tiny-function", f"adding {count} tiny functions at the end", plan)


# fmt: off
EDITS = (
    _edit("statement-start", "statements", "adding one statement at the start", at_start(_statements(1))),
    _edit("statements-end", "statements", "adding 7 statements at the end", at_end(_statements(7)), GROW),
    _edit("many-statements-end", "statements", "adding 230 statements at the end", at_end(_statements(230))),
    _edit("branch-end", "branches", "adding one branch at the end", at_end(_branches(1)), GROW),
    _edit("branches-start", "branches", "adding 40 branches at the start", at_start(_branches(40))),
    _edit("tiny-function-start", "tiny-function", "adding a tiny function at the start",
          at_start(_function("tiny"))),
    _edit("tiny-function-end", "tiny-function", "adding a tiny function at the end",
          at_end(_function("tiny")), GROW),
    _crowd(100)._replace(parts=(_crowd(3), _crowd(10))),
    _edit("long-function-end", "long-function", "adding a function of 40 plain statements at the end",
          at_end(_function("long", samples.statements("step", 40)))),
    _edit("branchy-function-end", "branchy-function", "adding a function with 7 branches at the end",
          at_end(_function("branchy", samples.branches("value", 7))), GROW),
    _edit("huge-function-end", "branchy-function", "adding a function with 245 branches at the end",
          at_end(_function("huge", samples.branches("value", 245)))),
    _edit("heavy-start", "branchy-function", "adding 10 branchy functions at the start", at_start(_heavy)),
    _edit("heavy-end", "branchy-function", "adding 10 branchy functions at the end", at_end(_heavy)),
    _edit("renamed-copies", "copied-definitions", "copying the file's definitions under new names",
          _copies(renamed=True)),
    _edit("exact-copies", "redefinitions", "copying the file's definitions under the same names",
          _copies(renamed=False)),
    _edit("namesake-below", "redefinitions",
          "adding a tiny function of the same name below the branchiest one", _tiny_namesake(below=True)),
    _edit("namesake-above", "redefinitions",
          "adding a tiny function of the same name above the branchiest one", _tiny_namesake(below=False)),
    _edit("statements-inside", "inside-function", "adding 7 statements inside a function",
          _inside_function(_statements(7), 0), GROW),
    _edit("branches-inside", "inside-function", "adding 3 branches inside a function",
          _inside_function(_branches(3), -1)),
)
# fmt: on
