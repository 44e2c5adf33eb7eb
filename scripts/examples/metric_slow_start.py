#!/usr/bin/env python3
"""Count syntax-tree nodes, after a tenth of a second of work, as if a large tool had to load.

Sound: a slow start is not growth.

usage: metric_slow_start.py PATH|--batch
"""

from __future__ import annotations

import sys
import time

sys.dont_write_bytecode = True  # the next import must leave no __pycache__ in the bundle
from metric_ast_nodes import count_nodes, main  # noqa: E402

if __name__ == "__main__":
    while time.process_time() < 0.1:
        pass
    main(count_nodes, __doc__)
