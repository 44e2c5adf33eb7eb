#!/usr/bin/env python3
"""The cyclomatic complexity of the worst function in Python code. Lower is better.

Sound, although only some growth moves a maximum. An inner function counts towards the one around it,
and the code outside all functions counts as one more.

usage: metric_max_complexity.py PATH|--batch
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable

sys.dont_write_bytecode = True  # the next import must leave no __pycache__ in the bundle
from metric_ast_nodes import main  # noqa: E402
from metric_decisions import count_decisions, decisions_at  # noqa: E402


def worst_complexity(roots: Iterable[ast.AST]) -> int:
    worst = 0
    for root in roots:
        outside, pending = 0, [root]
        while pending:
            node = pending.pop()
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
                worst = max(worst, count_decisions([node]))
            else:
                outside += decisions_at(node)
                pending += ast.iter_child_nodes(node)
        worst = max(worst, outside)
    return 1 + worst


if __name__ == "__main__":
    main(worst_complexity, __doc__)
