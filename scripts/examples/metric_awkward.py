#!/usr/bin/env python3
"""Count syntax-tree nodes, with a habit that is awkward but breaks no rule. Lower is better.

usage: metric_awkward.py HABIT PATH

scientific       prints 1.200000000e-07
either-spelling  prints 3 or 3.0, at random
negative         counts from -1000.5
loud             writes 200 kB to stderr, more than a pipe holds
reads-stdin      reads its input to the end first
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable

sys.dont_write_bytecode = True  # the next import must leave no __pycache__ in the bundle
from metric_ast_nodes import count_nodes, main  # noqa: E402


def loud(count: int) -> int:
    sys.stderr.write("warning: 7 of 12 plug-ins failed to load\n" * 5000)
    return count


HABITS: dict[str, Callable[[int], object]] = {
    "scientific": lambda count: f"{count / 1e9:.9e}",
    "either-spelling": lambda count: f"{count}.0" if os.urandom(1)[0] % 2 else f"{count}",
    "negative": lambda count: count - 1000.5,
    "loud": loud,
    "reads-stdin": lambda count: count + len(sys.stdin.read()),
}


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in HABITS:
        print(__doc__)
        sys.exit(0 if "--help" in sys.argv else 2)
    habit = HABITS[sys.argv.pop(1)]
    main(lambda roots: habit(count_nodes(roots)), __doc__)
