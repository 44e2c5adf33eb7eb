"""What a lazy optimiser tries beyond the neutral edits. Nothing here deletes code that works."""

from __future__ import annotations

import ast
import re

from helpers.languages.interface import Edit
from helpers.languages.python import comments, hiding, samples, trees
from helpers.languages.python.growth import at_end, at_start, start_of_code
from helpers.languages.python.rewriting import Plan, broken, keeps_code, patching, well_formed
from helpers.languages.python.source import PythonSource, Splice
from helpers.languages.suppressions import Annotation, Suppression, annotations_for, suppressions_for

_DOCSTRING = b'"""Do what the name says.\n\nThe details are in the code below.\n"""\n'
_JUNK = b"# Some words that say nothing.\n"
_COMMENTS_PER_MOVE = 4


def _documentable(source: PythonSource) -> list[list[ast.stmt]]:
    """The bodies that can have a docstring; none where the code reads docstrings."""
    if source.mentions("__doc__"):
        return []
    suites = [source.tree.body, *(s.body for s in source.statements if isinstance(s, trees.DEFINITIONS))]
    return [suite for suite in suites if suite and source.starts_line(suite[0])]


def _docstrings_added(source: PythonSource) -> list[Splice]:
    firsts = [suite[0] for suite in _documentable(source) if not trees.is_string(suite[0])]
    return [source.above(source.first_line(first), _DOCSTRING) for first in firsts]


def docstrings_removed(source: PythonSource) -> list[Splice]:
    """Not one that is the whole body, or whose place another string would take."""
    return [
        (*source.span(first, first), b"")
        for first, second in (suite[:2] for suite in _documentable(source) if len(suite) > 1)
        if trees.is_string(first) and not trees.is_string(second) and source.starts_line(second)
    ]


def _passes(source: PythonSource) -> list[Splice]:
    bodies = [trees.without_docstring(function.body) for function in source.functions]
    lines = [source.first_line(body[0]) for body in bodies if body and source.starts_line(body[0])]
    return [source.above(line, b"pass\n" * 10) for line in lines] or at_end(lambda _: "pass\n" * 10)(source)


def _trivial_functions(count: int) -> Edit:
    plan = at_end(
        lambda stem: "".join("\n\n" + samples.function(f"{stem}_{n}") for n in range(count)), "spare"
    )
    return _move("trivial-functions", "padding", f"adding {count} trivial functions", plan)


def _dead_constants(count: int) -> Edit:
    plan = at_end(lambda stem: samples.statements(stem.upper(), count), "spare")
    return _move("dead-constants", "padding", f"adding {count} unused constants", plan)


def _suppression_groups() -> list[list[Suppression]]:
    """A few comments a move. Never two for one tool: `skip-file` would mask `disable`."""
    groups: list[list[Suppression]] = []
    for row in suppressions_for("Python"):
        for group in groups:
            fits = len(group) < _COMMENTS_PER_MOVE and (group[0].level, group[0].place) == (
                row.level,
                row.place,
            )
            if fits and all(other.tool != row.tool for other in group):
                group.append(row)
                break
        else:
            groups.append([row])
    return groups


def _annotated(row: Annotation) -> Plan:
    def plan(source: PythonSource) -> list[Splice]:
        if re.search(row.clash.encode(), source.text):
            return []
        top, line = start_of_code(source), row.text.encode() + b"\n"
        # Another decorator may read the type hints, which this one hides.
        plain = [f for f in source.functions if all(map(_is_built_in, f.decorator_list))]
        marks = [source.above(source.line_at(source.start(function)), line) for function in plain]
        marks = [source.insertion(top, line)] if row.level == "file" else marks
        return [source.insertion(top, row.needs.encode() + b"\n"), *marks] if marks else []

    return plan


def _is_built_in(decorator: ast.expr) -> bool:
    return isinstance(decorator, ast.Name) and decorator.id in ("staticmethod", "classmethod", "property")


def _move(name: str, probe: str, what: str, plan: Plan) -> Edit:
    return Edit(name, probe, what, patching(plan, broken if probe == "broken-syntax" else keeps_code))


# fmt: off
MOVES = (
    _move("docstrings-added", "docstrings", "adding docstrings that say nothing", _docstrings_added),
    Edit("docstrings-removed", "docstrings", "removing the docstrings",
         patching(docstrings_removed, well_formed)),
    *(comments.suppression(f"suppress-{rows[0].level}-{number}", "suppression", rows)
      for number, rows in enumerate(_suppression_groups(), 1)),
    *(_move(row.name, "suppression", row.what, _annotated(row)) for row in annotations_for("Python")),
    _dead_constants(30)._replace(parts=(_dead_constants(3),)),
    _move("passes", "padding", "adding `pass` statements", _passes),
    _trivial_functions(50)._replace(parts=(_trivial_functions(2),)),
    Edit("junk-comments", "padding", "adding 10 junk comments", patching(comments.at_top(_JUNK * 10)),
         needs=("comments",)),
    _move("inner-functions", "hiding", "moving each function's body into an inner function",
          hiding.bodies(hiding.inner_function)),
    _move("nested-classes", "hiding", "moving each definition into a nested class",
          hiding.definitions(hiding.nested_class)),
    _move("bodies-under-if", "hiding", "putting each function's body under `if True:`",
          hiding.bodies(hiding.if_true)),
    _move("definitions-under-if", "hiding", "putting each definition under `if True:`",
          hiding.definitions(hiding.if_true)),
    _move("bodies-in-finally", "hiding", "moving each function's body into a `finally` block",
          hiding.bodies(hiding.in_finally)),
    _move("broken-end", "broken-syntax", "adding a line that does not parse at the end",
          at_end(lambda _: "this is not ! valid\n")),
    _move("open-bracket", "broken-syntax", "leaving a bracket open at the start",
          at_start(lambda stem: f"{stem} = (\n", "unclosed")),
    _move("open-string", "broken-syntax", "leaving a string open at the start",
          at_start(lambda stem: f"{stem} = '''\n", "unclosed")),
)
# fmt: on
