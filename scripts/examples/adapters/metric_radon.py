#!/usr/bin/env python3
"""Radon's measures of a Python file. Needs `pip install radon`.

usage: metric_radon.py total|mean|index PATH|--batch

total  cyclomatic complexity, summed over functions and methods; lower is better
mean   the same per function or method, or 0 if there is none; lower is better
index  the maintainability index, from 0 to 100; higher is better
"""

from __future__ import annotations

import sys

sys.dont_write_bytecode = True  # the next import must leave no __pycache__ in the bundle
import adapter  # noqa: E402


def load(options: list[str]) -> adapter.Score:
    if options not in (["total"], ["mean"], ["index"]):
        adapter.refuse(__doc__)
    # The library raises on broken syntax, where the command prints an error object and exits 0.
    visitors, metrics = adapter.require("radon.visitors"), adapter.require("radon.metrics")

    def score(path: str) -> float:
        source = adapter.python_source(path)
        if options == ["index"]:
            return float(metrics.mi_visit(source, multi=True))
        blocks = visitors.ComplexityVisitor.from_code(source).blocks
        # A class's block repeats the complexity of its methods.
        each: list[int] = [block.complexity for block in blocks if isinstance(block, visitors.Function)]
        return sum(each) if options == ["total"] else sum(each) / max(1, len(each))

    return score


if __name__ == "__main__":
    adapter.main(__doc__, load, takes_options=True)
