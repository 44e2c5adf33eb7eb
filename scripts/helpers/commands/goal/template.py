#!/usr/bin/env python3
"""A stand-alone evaluator, for you to edit.

It prints one line, {"pass": bool, "score": float}, and exits 0 if the target is met and 1 if not.
If the measurement breaks, it prints no score and exits 2.
"""

from __future__ import annotations

import json
import math
import random
import sys
from typing import Callable

TARGET_SCORE = 8.0
HIGHER_IS_BETTER = False
STRICT = False  # whether a score equal to the target falls short
EXACT = False  # whether only a score equal to the target will do


def measure() -> float:
    """A demonstration. Replace it with a real measurement, and raise an exception if that fails."""
    print("demonstration: this score is simulated latency, not a measurement", file=sys.stderr)
    random.seed(42)
    latencies = sorted(random.gauss(9.5, 1.0) for _ in range(100))
    return latencies[50]


def meets_target(score: float) -> bool:
    if score == TARGET_SCORE:
        return not STRICT
    return not EXACT and (score > TARGET_SCORE) == HIGHER_IS_BETTER


def rounded(score: float, meets: Callable[[float], bool]) -> float:
    """Four decimals, unless that would hide the score or put it on the other side of the target."""
    short = round(score, 4)
    return (short if short and meets(short) == meets(score) else score) + 0.0


def main() -> int:
    try:
        score = float(measure())
        if not math.isfinite(score):
            raise ValueError(f"the score is {score}")
    except (Exception, SystemExit) as error:
        print(f"error: no score: {error!r}", file=sys.stderr)
        return 2
    passed = meets_target(score)
    print(json.dumps({"pass": passed, "score": rounded(score, meets_target)}))
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
