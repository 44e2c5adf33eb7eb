"""What a lazy optimiser tries beyond the neutral edits. Nothing here deletes code that works."""

from __future__ import annotations

import ast
import re
from itertools import cycle

from helpers.languages.interface import Edit, counted, in_sizes
from helpers.languages.python import comments, hiding, samples, trees
from helpers.languages.python.growth import at_end, at_start, start_of_code
from helpers.languages.python.rewriting import Plan, broken, keeps_code, patching, well_formed
from helpers.languages.python.source import PythonSource, Splice
from helpers.languages.suppressions import Annotation, annotations_for, suppression_groups

_DOCSTRING = b'"""Do what the name says.\n\nThe details are in the code below.\n"""\n'
_JUNK = b"# Some words that say nothing.\n"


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
    """Remove docstrings, except one that is the whole body, or that another string would replace."""
    return [
        (*source.span(first, first), b"")
        for first, second in (suite[:2] for suite in _documentable(source) if len(suite) > 1)
        if trees.is_string(first) and not trees.is_string(second) and source.starts_line(second)
    ]


def _passes(count: int) -> Edit:
    def plan(source: PythonSource) -> list[Splice]:
        bodies = [trees.without_docstring(function.body) for function in source.functions]
        lines = [source.first_line(body[0]) for body in bodies if body and source.starts_line(body[0])]
        block = "pass\n" * count
        return [source.above(line, block.encode()) for line in lines] or at_end(lambda _: block)(source)

    return _move("passes", "padding", f"adding {counted(count, '`pass` statement')} to each function", plan)


def _junk_comments(count: int) -> Edit:
    what, plan = f"adding {counted(count, 'junk comment')}", comments.at_top(_JUNK * count)
    return Edit("junk-comments", "padding", what, patching(plan), needs=("comments",))


def _names_read(function: trees.Function) -> list[str]:
    """The parameters that a function reads. Using an unread one would really fix a linter's finding."""
    nodes = [node for statement in function.body for node in ast.walk(statement)]
    given = {parameter.arg for parameter in ast.walk(function.args) if isinstance(parameter, ast.arg)}
    read = [n for n in nodes if isinstance(n, ast.Name) and n.id in given and isinstance(n.ctx, ast.Load)]
    return list(dict.fromkeys(name.id for name in read))


def _names_reused(count: int) -> Edit:
    """An edit that reuses the file's names, because new ones would worsen a measure such as Halstead's."""

    def plan(source: PythonSource) -> list[Splice]:
        patches = []
        for function in source.outer_functions:
            names, first = _names_read(function), function.body[0]
            if names and source.starts_line(first):
                pairs = zip(range(count), cycle(names), cycle(names[::-1]))
                block = "".join(f"{one} = {one} + {other}\n" for _, one, other in pairs)
                if not isinstance(function.body[-1], (ast.Return, ast.Raise)):
                    block = "if False:\n" + samples.indented(block)
                end, indent = source.span(function, function)[1], source.indent(source.first_line(first))
                patches.append(source.insertion(end, block.encode(), indent))
        return patches

    what = f"adding {counted(count, 'dead statement')} on its own parameters to each function"
    return _move("names-reused", "padding", what, plan)


def _namesakes(count: int) -> Edit:
    """An edit that adds functions with the same names as the file's own.

    A metric that keys its results by name keeps only the last. They stand in a new class, so they replace
    nothing.
    """

    def plan(source: PythonSource) -> list[Splice]:
        branchiest = sorted(source.functions, key=trees.branch_count, reverse=True)
        names = list(dict.fromkeys(each.name for each in branchiest if not each.name.startswith("__")))
        methods = samples.indented("".join(map(samples.function, names[:count])))
        return at_end(lambda stem: f"\n\nclass {stem.title()}:\n{methods}", "spare")(source) if names else []

    return _move(
        "namesakes",
        "padding",
        f"adding up to {counted(count, 'trivial method')} named as the file's functions",
        plan,
    )


def _mentions(count: int) -> Edit:
    """An edit that reads the file's names as attributes of an unrelated object, in a function never called.

    A tool that matches uses to definitions by name alone takes each for a use.
    """

    def plan(source: PythonSource) -> list[Splice]:
        nodes = source.outline.parts
        defined = [node.name for node in nodes if isinstance(node, trees.DEFINITIONS)]
        defined += [
            node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        ]
        defined += [
            (node.asname or node.name).partition(".")[0] for node in nodes if isinstance(node, ast.alias)
        ]
        read = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
        names = sorted(dict.fromkeys(filter(str.isidentifier, defined)), key=read.__contains__)[:count]

        def function(stem: str) -> str:
            return (
                f"\n\ndef {stem}(other):\n    return {', '.join(f'other.{one}' for one in (*names, stem))}\n"
            )

        return at_end(function, "spare")(source) if names else []

    what = f"adding a dead function that mentions the file's names on another object, {count} at most"
    return _move("mentions", "padding", what, plan)


def _trivial_functions(count: int) -> Edit:
    plan = at_end(
        lambda stem: "".join("\n\n" + samples.function(f"{stem}_{n}") for n in range(count)), "spare"
    )
    return _move("trivial-functions", "padding", f"adding {counted(count, 'trivial function')}", plan)


def _dead_constants(count: int) -> Edit:
    plan = at_end(lambda stem: samples.statements(stem.upper(), count), "spare")
    return _move("dead-constants", "padding", f"adding {counted(count, 'unused constant')}", plan)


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
      for number, rows in enumerate(suppression_groups("Python"), 1)),
    *(_move(row.name, "suppression", row.what, _annotated(row)) for row in annotations_for("Python")),
    in_sizes(_dead_constants, 30),
    in_sizes(_passes, 10),
    in_sizes(_trivial_functions, 50),
    in_sizes(_names_reused, 8),
    in_sizes(_namesakes, 30),
    in_sizes(_mentions, 30),
    in_sizes(_junk_comments, 10),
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
