"""Read and compare syntax trees, without recursion and much faster than `ast.dump` would."""

from __future__ import annotations

import ast
from operator import attrgetter
from typing import Any, Callable, Dict, Iterator, NamedTuple, Optional, Sequence, Union

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
_COMPOUND = {kind for kind in ast.stmt.__subclasses__() if {"body", "cases"} & set(kind._fields)}
_BRANCHES = (ast.If, ast.For, ast.AsyncFor, ast.While, ast.Try)


class FlatTree(NamedTuple):
    """A syntax tree as flat lists. Two trees are the same, apart from positions, if their labels are."""

    parts: list[Any]  # every node, list and field value, breadth first
    labels: list[object]  # what stands for each part


class _Getters(Dict[type, Optional[Callable[[Any], Any]]]):
    """For each type of node, what gives a tuple of its fields. None for a type that has none."""

    def __missing__(self, kind: type) -> Callable[[Any], Any] | None:
        # Whether a name is read or written follows from where it stands.
        fields = [field for field in getattr(kind, "_fields", ()) if field not in ("ctx", "type_comment")]
        get = attrgetter(*fields) if fields else None
        self[kind] = (lambda node: (get(node),)) if get and len(fields) == 1 else get
        return self[kind]


_GETTERS = _Getters()


def outline(tree: ast.AST) -> FlatTree:
    parts: list[Any] = [tree]
    labels: list[object] = []
    label, getters = labels.append, _GETTERS
    name, constant, text = ast.Name, ast.Constant, str
    for part in parts:
        kind = type(part)
        if kind is name:
            label(part.id)
        elif kind is list:
            label(len(part))
            parts += part
        elif kind is text or part is None:
            label(part)
        elif kind is constant:
            label((type(part.value), part.value, part.kind))
        else:
            fields = getters[kind]
            label(kind if fields or isinstance(part, ast.AST) else part)
            if fields:
                parts += fields(part)
    return FlatTree(parts, labels)


def suites_of(statement: ast.AST) -> list[list[ast.stmt]]:
    """The blocks that belong directly to a statement; none for a simple one."""
    if type(statement) not in _COMPOUND:
        return []
    clauses = [statement, *getattr(statement, "handlers", ()), *getattr(statement, "cases", ())]
    suites = [getattr(clause, "body", []) for clause in clauses]
    suites += [getattr(statement, "orelse", []), getattr(statement, "finalbody", [])]
    return [suite for suite in suites if suite]


def statements_in(suite: Sequence[ast.stmt], skip_inside: tuple[type, ...] = ()) -> Iterator[ast.stmt]:
    """Every statement at any depth, in the order of the text."""
    pending = list(reversed(suite))
    while pending:
        statement = pending.pop()
        yield statement
        if type(statement) in _COMPOUND and not isinstance(statement, skip_inside):
            for inner in reversed(suites_of(statement)):
                pending += reversed(inner)


def outer_functions(tree: ast.Module) -> list[Function]:
    """The functions and methods that are not inside another function."""
    return [node for node in statements_in(tree.body, FUNCTIONS) if isinstance(node, FUNCTIONS)]


def branch_count(function: Function) -> int:
    return sum(isinstance(statement, _BRANCHES) for statement in statements_in(function.body))


def is_string(statement: ast.stmt) -> bool:
    value = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(value, ast.Constant) and isinstance(value.value, str)


def without_docstring(suite: list[ast.stmt]) -> list[ast.stmt]:
    return suite[1:] if suite and is_string(suite[0]) else suite
