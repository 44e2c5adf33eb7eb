#!/usr/bin/env python3
"""Say whether the target in research.md is met.

The score is --score, an evaluator's line on stdin, or the best kept row of a loop's log.
Exit codes: 0 met, 1 not met or no score kept yet, 2 bad input.
"""

import sys

if __name__ == "__main__":
    sys.dont_write_bytecode = True
    from helpers.commands import command_line
    from helpers.commands.goal import progress

    command_line.start(lambda: progress.main(__doc__))
