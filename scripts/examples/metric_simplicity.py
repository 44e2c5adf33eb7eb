#!/usr/bin/env python3
"""Rate Python code from 0 to 100 by how few nodes it has. Higher is better.

Sound, because it nears its lower bound without ever reaching it.

usage: metric_simplicity.py PATH|--batch
"""

from __future__ import annotations

import sys

sys.dont_write_bytecode = True  # the next import must leave no __pycache__ in the bundle
from metric_ast_nodes import count_nodes, main  # noqa: E402

if __name__ == "__main__":
    main(lambda roots: 100 * 200 / (200 + count_nodes(roots)), __doc__)
