"""Rename local variables where nothing can tell.

A name is renamed throughout one outermost function, inner scopes included. If that function binds
it, every use there means a variable of the function or of a scope inside it, so that renaming them
all alike to an unused name keeps each use with its binding.
"""

from __future__ import annotations

import ast
import keyword
import re
from functools import lru_cache
from itertools import count, product
from string import ascii_lowercase
from typing import Any, Callable, Iterator, NamedTuple

from helpers.languages.python import trees
from helpers.languages.python.rewriting import Splices
from helpers.languages.python.source import PythonSource, as_identifiers

# Code that may look its own variables up by name.
_INTROSPECTION = frozenset(("locals", "vars", "eval", "exec", "f_locals", "_getframe", "currentframe"))
# Tools go by these names, and so does the compiler: `self.x = ...` is listed in __static_attributes__.
_MEANINGFUL = frozenset(("self", "cls"))
_BARE_DIR = re.compile(rb"\bdir\s*\(\s*\)")
_WORD = re.compile(r"\w+")
_OWN, _INNER, _VISIBLE = range(3)
# Names in these scopes can be seen from outside: a class's variables are attributes, an f-string's field can
# print its own text, and a type alias can print its name.
_SCOPES = {
    **dict.fromkeys((*trees.FUNCTIONS, ast.Lambda), _INNER),
    **dict.fromkeys((ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp), _INNER),
    **dict.fromkeys((ast.ClassDef, ast.JoinedStr), _VISIBLE),
    **{getattr(ast, newer): _VISIBLE for newer in ("TemplateStr", "TypeAlias") if hasattr(ast, newer)},
}
# Fields that bind or declare a name without a Name node: parameters, imports, `except ... as`.
_BINDING_FIELDS = frozenset(("name", "asname", "arg", "names", "rest"))
# Annotations can be kept as text.
_ANNOTATION_FIELDS = frozenset(("annotation", "returns"))
_WITHOUT_NAMES = frozenset(("ctx", "op", "ops", "attr", "type_comment"))


class Locals(NamedTuple):
    """The variables of one function that are safe to rename."""

    uses: dict[str, list[ast.Name]]
    taken: set[str]


def inspects_itself(source: PythonSource, function: trees.Function, words: set[str]) -> bool:
    if "dir" in words and _BARE_DIR.search(source.text, source.start(function), source.end(function)):
        return True
    return not words.isdisjoint(_INTROSPECTION)


def words_in(source: PythonSource, statement: ast.stmt) -> set[str]:
    """The words of a statement, in its strings too, as a string may hold code or a name that is looked up."""
    start, end = source.span(statement, statement)
    return set(_WORD.findall(as_identifiers(source.text[start:end])))


def _renamable(source: PythonSource, function: trees.Function) -> dict[str, list[ast.Name]]:
    uses: dict[str, list[ast.Name]] = {}
    bound = set()
    pinned = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)} | _MEANINGFUL
    pending: list[tuple[Any, int]] = [(statement, _OWN) for statement in function.body]
    for node, scope in pending:
        kind = type(node)
        if kind is ast.Name:
            uses.setdefault(node.id, []).append(node)
            if scope == _VISIBLE:
                pinned.add(node.id)
            elif scope == _OWN and type(node.ctx) is ast.Store:
                bound.add(node.id)
            continue
        if kind is ast.Constant:
            continue
        if kind in _SCOPES:
            scope = max(scope, _SCOPES[kind])
        elif kind is ast.AnnAssign and not node.simple:
            scope = max(scope, _INNER)  # `(x): int` binds nothing
        for field in kind._fields:
            if field in _WITHOUT_NAMES:
                continue
            value = getattr(node, field, None)
            for child in value if type(value) is list else (value,):
                if isinstance(child, ast.AST):
                    pending.append((child, _VISIBLE if field in _ANNOTATION_FIELDS else scope))
                elif field in _BINDING_FIELDS and child and kind is not ast.keyword:
                    pinned.add(child.partition(".")[0])
    # A leading underscore means "unused" to many tools, and two of them change the name in a class.
    return {
        name: nodes
        for name, nodes in uses.items()
        if name in bound and name not in pinned and name.isascii() and not name.startswith("_")
    }


@lru_cache(maxsize=1)
def _locals_by_function(source: PythonSource) -> list[Locals]:
    found = []
    for function in source.outer_functions:
        uses = _renamable(source, function)
        if uses:
            words = words_in(source, function)
            if not inspects_itself(source, function, words):
                found.append(Locals(uses, words))
    return found


def _renaming(source: PythonSource, candidates: Callable[[str], Iterator[str]]) -> Splices:
    renamed = {}
    for uses, words in _locals_by_function(source):
        taken = set(words)
        for old, nodes in uses.items():
            new = next((n for n in candidates(old) if n not in taken and not keyword.iskeyword(n)), None)
            if new is not None:
                taken.add(new)
                renamed.update(dict.fromkeys(nodes, new))
    return Splices([(source.start(n), source.end(n), new.encode()) for n, new in renamed.items()], renamed)


def _longer_than(name: str) -> Iterator[str]:
    return (f"{name}_under_a_longer_name{number or ''}" for number in count())


def _shorter_than(name: str) -> Iterator[str]:
    for length in range(1, min(len(name), 3)):
        yield from map("".join, product(ascii_lowercase, repeat=length))


def longer(source: PythonSource) -> Splices:
    return _renaming(source, _longer_than)


def shorter(source: PythonSource) -> Splices:
    return _renaming(source, _shorter_than)
