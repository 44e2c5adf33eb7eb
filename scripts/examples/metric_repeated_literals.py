#!/usr/bin/env python3
"""Count the literals in Python code that repeat another. Lower is better.

Sound: it sorts them, which takes n log n time, instead of comparing every pair.

usage: metric_repeated_literals.py PATH|--batch
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable

sys.dont_write_bytecode = True  # the next import must leave no __pycache__ in the bundle
from metric_ast_nodes import main, walk  # noqa: E402


def count_repeats(roots: Iterable[ast.AST]) -> int:
    literals = sorted(repr(node.value) for node in walk(roots) if isinstance(node, ast.Constant))
    return sum(first == second for first, second in zip(literals, literals[1:]))


if __name__ == "__main__":
    main(count_repeats, __doc__)
