#!/usr/bin/env python3
"""Complexipy's cognitive complexity, summed over a Python file's functions. Needs `pip install complexipy`.

usage: metric_complexipy.py PATH|--batch

Lower is better.
"""

from __future__ import annotations

import sys

sys.dont_write_bytecode = True  # the next import must leave no __pycache__ in the bundle
import adapter  # noqa: E402


def load(_options: list[str]) -> adapter.Score:
    # The command writes a cache into the working directory, and exits 1 both for complex and for
    # broken files. The library does neither.
    complexipy = adapter.require("complexipy")

    def score(path: str) -> float:
        source = adapter.python_source(path)
        try:
            # Plans for refactoring change no score, and take quadratic time.
            return int(complexipy.code_complexity(source, with_plans=False).complexity)
        except TypeError:  # an older version, without that option
            return int(complexipy.code_complexity(source).complexity)

    return score


if __name__ == "__main__":
    adapter.main(__doc__, load)
