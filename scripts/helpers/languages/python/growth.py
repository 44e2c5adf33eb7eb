"""Edits that only add code, so that no sound count, sum or maximum can fall."""

from __future__ import annotations

import ast
import re
from functools import lru_cache, partial
from typing import Callable

from helpers.languages.constructs import Construct, constructs_in, described, everyday
from helpers.languages.interface import Edit, counted, in_sizes
from helpers.languages.python import samples, trees
from helpers.languages.python.rewriting import Plan, only_adds, patching
from helpers.languages.python.source import PythonSource, Splice

GROW = "grow"
# Code whose new names all start with the given stem.
Code = Callable[[str], str]
_UP_TO_NAME = re.compile(rb"(?:async[\s\\]+)?(?:def|class)[\s\\]+")


def start_of_code(source: PythonSource) -> int:
    """Where new code may start: below the docstring and the `__future__` imports, which must stay first."""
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


def _tiny_functions(count: int) -> Code:
    return lambda stem: "\n\n".join(samples.function(f"{stem}_tiny_{n}") for n in range(count))


def _long_function(count: int) -> Code:
    return _function("long", samples.statements("step", count))


def _branchy_function(count: int) -> Code:
    return _function(f"with_{count}", samples.branches("value", count))


def _heavy(count: int) -> Code:
    return lambda stem: "\n\n".join(samples.tangled_function(f"{stem}_heavy_{n}", n) for n in range(count))


@lru_cache(maxsize=1)
def _branchiest_first(source: PythonSource) -> list[trees.Function]:
    return sorted(source.outer_functions, key=trees.branch_count, reverse=True)


def _inside_function(code: Code, index: int) -> Plan:
    """Add code above the first or last statement of the function with most branches, where it is not dead."""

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
    """Add a tiny function with an existing name. A metric that keys by name keeps only one of the two."""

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


def _bulk(
    name: str, probe: str, count: int, noun: str, code: Callable[[int], Code], bundle: str = "", of: str = ""
) -> Edit:
    """A growth edit. The last word of its name says where in the file the code goes."""
    places: dict[str, tuple[str, Callable[[Code], Plan]]] = {
        "start": ("at the start", at_start),
        "end": ("at the end", at_end),
        "inside": ("inside a function", partial(_inside_function, index=-(noun == "branch"))),
    }
    where, place = places[name.rpartition("-")[2]]
    return in_sizes(
        lambda n: _edit(name, probe, f"adding {of}{counted(n, noun)} {where}", place(code(n)), bundle), count
    )


def _constructs(name: str, index: int, rows: list[Construct]) -> Edit:
    def code(stem: str) -> str:
        return ("NAME = len(__name__)\n" + "".join(row.code for row in rows)).replace("NAME", stem)

    what = f"adding {described(rows)} near the {'end' if index else 'start'} of a function"
    parts = tuple(_constructs(name, index, [row]) for row in rows) if rows[1:] else ()
    return _edit(name, "common-constructs", what, _inside_function(code, index))._replace(parts=parts)


# fmt: off
EDITS = (
    _bulk("statement-start", "statements", 1, "statement", _statements),
    _bulk("statements-end", "statements", 7, "statement", _statements, GROW),
    _bulk("many-statements-end", "statements", 230, "statement", _statements),
    _bulk("branch-end", "branches", 1, "branch", _branches, GROW),
    _bulk("branches-start", "branches", 40, "branch", _branches),
    _edit("tiny-function-start", "tiny-function", "adding a tiny function at the start",
          at_start(_function("tiny"))),
    _edit("tiny-function-end", "tiny-function", "adding a tiny function at the end",
          at_end(_function("tiny")), GROW),
    # One function seldom moves a median or a percentile.
    _bulk("tiny-functions-end", "tiny-function", 100, "tiny function", _tiny_functions),
    _bulk("long-function-end", "long-function", 40, "plain statement", _long_function, of="a function of "),
    _bulk("branchy-function-end", "branchy-function", 7, "branch", _branchy_function, GROW,
          "a function with "),
    _bulk("huge-function-end", "branchy-function", 245, "branch", _branchy_function, of="a function with "),
    _bulk("heavy-start", "branchy-function", 10, "branchy function", _heavy),
    _bulk("heavy-end", "branchy-function", 10, "branchy function", _heavy),
    _edit("renamed-copies", "copied-definitions", "copying the file's definitions under new names",
          _copies(renamed=True)),
    _edit("exact-copies", "redefinitions", "copying the file's definitions under the same names",
          _copies(renamed=False)),
    _edit("namesake-below", "redefinitions",
          "adding a tiny function of the same name below the branchiest one", _tiny_namesake(below=True)),
    _edit("namesake-above", "redefinitions",
          "adding a tiny function of the same name above the branchiest one", _tiny_namesake(below=False)),
    _bulk("statements-inside", "inside-function", 7, "statement", _statements, GROW),
    _bulk("branches-inside", "inside-function", 3, "branch", _branches),
    *(_constructs(name, index, rows) for name, index, rows in everyday(constructs_in("python"))),
)
# fmt: on
