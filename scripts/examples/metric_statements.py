#!/usr/bin/env python3
"""Count the statements in Python code, docstrings aside. Lower is better.

usage: metric_statements.py PATH|--batch
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable

sys.dont_write_bytecode = True  # the next import must leave no __pycache__ in the bundle
from metric_ast_nodes import main, walk  # noqa: E402


def count_statements(roots: Iterable[ast.AST]) -> int:
    return sum(isinstance(node, ast.stmt) for node in walk(roots))


if __name__ == "__main__":
    main(count_statements, __doc__)
