#!/usr/bin/env python3
"""The fitness that OpenEvolve gives a program, from an evaluator file that defines `evaluate(program_path)`.

usage: metric_openevolve.py EVALUATOR.py [FEATURE...] PROGRAM|--batch

Higher is better. `evaluate` returns a dict, or an object with `.metrics`. The fitness is `combined_score`, or
else the mean of the numbers, without booleans, NaN and the FEATUREs (your `feature_dimensions`). An
`evaluate` that raises, or returns anything else, scores 0, as it does in OpenEvolve. Cascade stages,
OpenEvolve's time-out and its feedback from a model play no part. What the evaluator prints goes to stderr.

Run it with the Python that has the evaluator's own packages.
"""

from __future__ import annotations

import contextlib
import importlib.util
import os
import shutil
import sys
import tempfile
from typing import Any, Callable, Mapping, Sequence

sys.dont_write_bytecode = True  # the next import must leave no __pycache__ in the bundle
import adapter  # noqa: E402


def fitness(metrics: Mapping[str, Any], features: Sequence[str]) -> float:
    with contextlib.suppress(KeyError, TypeError, ValueError):
        return float(metrics["combined_score"])
    numbers = {
        name: value
        for name, value in metrics.items()
        if isinstance(value, (int, float)) and not isinstance(value, bool) and value == value
    }
    counted = [value for name, value in numbers.items() if name not in features] or list(numbers.values())
    return sum(counted) / len(counted) if counted else 0.0


def evaluate_of(path: str) -> Callable[[str], Any]:
    sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
    spec = importlib.util.spec_from_file_location("evaluation_module", path)
    if not spec or not spec.loader:
        sys.exit(f"cannot load {path}; name the evaluator's .py file first, and the program last")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
        evaluate: Callable[[str], Any] = module.evaluate
    except Exception as error:
        sys.exit(f"cannot load `evaluate` from {path} ({error}); it must import under {sys.executable}")
    return evaluate


def load(arguments: list[str]) -> adapter.Score:
    if not arguments:
        adapter.refuse(__doc__)
    # The evaluator's child processes write to descriptor 1 too, so the score gets one of its own.
    sys.stdout = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    with contextlib.redirect_stdout(sys.stderr):
        evaluate = evaluate_of(arguments[0])

    def score(program: str) -> float:
        with tempfile.TemporaryDirectory(prefix="openevolve-") as scratch:  # OpenEvolve too scores a copy
            copy = shutil.copyfile(program, os.path.join(scratch, "candidate" + os.path.splitext(program)[1]))
            try:
                result = evaluate(copy)
                return fitness(getattr(result, "metrics", result), arguments[1:])
            except Exception as error:
                print(f"evaluate() gave no metrics, which scores 0: {error!r}", file=sys.stderr)
                return 0.0

    return score


if __name__ == "__main__":
    adapter.main(__doc__, load, takes_options=True)
