#!/usr/bin/env python3
"""Score a project against its research.md, and print {"pass": bool, "score": float}.

The score is the median of the goal's Measure, or else of its Evaluator. A failed Guard never passes.
With no goal file, or with the generator's example, it runs a demonstration and says so.
Exit codes: 0 the target is met, 1 it is not, 2 there is no score.
"""

import sys

if __name__ == "__main__":
    sys.dont_write_bytecode = True
    from helpers.commands import command_line
    from helpers.commands.goal import evaluation

    command_line.start(lambda: evaluation.main(__doc__))
