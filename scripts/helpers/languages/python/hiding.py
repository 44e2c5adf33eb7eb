"""Plans that wrap working code in something that a careless metric does not look into."""

from __future__ import annotations

import ast
import re
from typing import Callable, Optional, Tuple

from helpers.languages.python import trees
from helpers.languages.python.renaming import inspects_itself, words_in
from helpers.languages.python.rewriting import Plan
from helpers.languages.python.source import PythonSource, Splice

# The lines to put above and below the wrapped code, with a tab for each level; None where unsafe.
Wrapper = Optional[Tuple[str, str]]
_ROW = re.compile(rb"^(?=[^\n])\f*", re.MULTILINE)
# Code with these words cannot move into an inner function: `yield` would make that the generator, and the
# others depend on the depth of the call stack.
_TIED_TO_FRAME = frozenset(("yield", "stacklevel", "f_back", "inspect", "extract_stack", "tb_next"))
# What depends on the class around it, or on its own dotted name.
_TIED_TO_CLASS = re.compile(r"__(?!\w*__$)|__class__$|super$")


def _wrap(source: PythonSource, suite: list[ast.stmt], wrapper: Wrapper) -> list[Splice]:
    if wrapper is None or not suite or not source.starts_line(suite[0]):
        return []
    unit = source.indent_unit
    above, below = (lines.encode().replace(b"\t", unit) for lines in wrapper)
    levels = wrapper[0].splitlines()[-1].count("\t") + 1
    start, end = source.span(suite[0], suite[-1])
    indent = source.indent(source.first_line(suite[0]))
    deeper = [(row.end(), row.end(), unit * levels) for row in _ROW.finditer(source.mask, start, end)]
    ending = [source.insertion(end, below, indent)] if below else []
    return [source.insertion(start, above, indent), *deeper, *ending]


def bodies(wrapper: Callable[[PythonSource, trees.Function], Wrapper]) -> Plan:
    """Wrap the body of each function, below its docstring."""
    return lambda source: [
        patch
        for function in source.outer_functions
        for patch in _wrap(source, trees.without_docstring(function.body), wrapper(source, function))
    ]


def definitions(wrapper: Callable[[PythonSource, ast.stmt], Wrapper]) -> Plan:
    """Wrap each function and class at the top level."""
    return lambda source: [
        patch
        for node in source.tree.body
        if isinstance(node, trees.DEFINITIONS)
        for patch in _wrap(source, [node], wrapper(source, node))
    ]


def if_true(source: PythonSource, node: ast.stmt) -> Wrapper:
    return "if True:\n", ""


def in_finally(source: PythonSource, node: ast.stmt) -> Wrapper:
    return "try:\n\tpass\nfinally:\n", ""


def inner_function(source: PythonSource, function: trees.Function) -> Wrapper:
    """Move the body into an inner function with the same parameters, so that `super()` still works."""
    words = words_in(source, function)
    body = trees.without_docstring(function.body)
    # A string that opens the new function would become its docstring.
    if (
        words & _TIED_TO_FRAME
        or inspects_itself(source, function, words)
        or not body
        or trees.is_string(body[0])
    ):
        return None
    given = function.args
    parameters = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    call = f"{source.fresh('inner')}({', '.join(each.arg for each in parameters if each)})"
    if isinstance(function, ast.AsyncFunctionDef):
        return f"async def {call}:\n", f"return await {call}\n"
    return f"def {call}:\n", f"return {call}\n"


def nested_class(source: PythonSource, node: ast.stmt) -> Wrapper:
    """A class goes inside one new class and a function inside two; an alias keeps the old name.

    Only its qualified name differs afterwards, so a file that reads one is left alone.
    """
    if not isinstance(node, trees.DEFINITIONS) or source.mentions("__qualname__"):
        return None
    is_class = isinstance(node, ast.ClassDef)
    # The body of a class already has its own rules for private names.
    start = source.first_line(node).start
    end = source.start(node.body[0]) if is_class else source.end(node)
    if any(map(_TIED_TO_CLASS.match, re.findall(r"\w+", source.text[start:end].decode("utf-8", "replace")))):
        return None
    holder = f"{source.fresh('holder').capitalize()}{node.lineno}"
    if is_class:
        return f"class {holder}:\n", f"{node.name} = {holder}.{node.name}\n"
    return f"class {holder}:\n\tclass {holder}:\n", f"{node.name} = {holder}.{holder}.{node.name}\n"
