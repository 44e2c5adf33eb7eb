#!/usr/bin/env python3
"""Count the decisions in Python code. Lower is better.

Sound, although plain statements do not move it.

usage: metric_decisions.py PATH|--batch
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable

sys.dont_write_bytecode = True  # the next import must leave no __pycache__ in the bundle
from metric_ast_nodes import main, walk  # noqa: E402

_BRANCHES = (ast.If, ast.IfExp, ast.For, ast.AsyncFor, ast.While, ast.ExceptHandler, ast.Assert)


def decisions_at(node: ast.AST) -> int:
    if isinstance(node, ast.BoolOp):
        return len(node.values) - 1
    if isinstance(node, ast.comprehension):
        return 1 + len(node.ifs)
    return int(isinstance(node, _BRANCHES) or type(node).__name__ == "match_case")


def count_decisions(roots: Iterable[ast.AST]) -> int:
    return sum(map(decisions_at, walk(roots)))


if __name__ == "__main__":
    main(count_decisions, __doc__)
