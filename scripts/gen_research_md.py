#!/usr/bin/env python3
"""Write research.md, the goal that an optimisation loop works towards.

It asks five questions. A flag answers one, and Enter or the end of input takes its default.
Commands run in the goal file's folder. Exit codes: 0 written, 2 nothing written.
"""

import sys

if __name__ == "__main__":
    sys.dont_write_bytecode = True
    from helpers.commands import command_line
    from helpers.commands.goal import interview

    command_line.start(lambda: interview.main(__doc__))
