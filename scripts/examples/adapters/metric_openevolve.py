#!/usr/bin/env python3
"""The fitness that OpenEvolve gives a program, from an evaluator file that defines `evaluate(program_path)`.

usage: metric_openevolve.py EVALUATOR.py [--thresholds=A,B] [--no-stages] [FEATURE...] PROGRAM|--batch

Higher is better. `evaluate` returns a dict, or an object with `.metrics`. The fitness is `combined_score`, or
else the mean of the numbers, without booleans, NaN and the FEATUREs (your `feature_dimensions`). An
`evaluate` that raises, or returns anything else, scores 0, as it does in OpenEvolve.

If the file defines `evaluate_stage1`, the stages run in place of `evaluate`, as they do by default there.
--thresholds gives your `cascade_thresholds` (0.5,0.75), and --no-stages is `cascade_evaluation: false`.
OpenEvolve's time-out and its feedback from a model play no part. What the evaluator prints goes to stderr.

Run it with the Python that has the evaluator's own packages.
"""

from __future__ import annotations

import contextlib
import importlib.util
import os
import re
import shutil
import sys
import tempfile
from types import ModuleType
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


def metrics_of(evaluate: Callable[[str], Any], program: str) -> dict[str, Any]:
    result = evaluate(program)
    metrics = getattr(result, "metrics", result)
    return dict(metrics) if isinstance(metrics, dict) else {"error": 0.0}


def numbers_in(metrics: Mapping[str, Any]) -> dict[str, float]:
    """Between stages, OpenEvolve takes booleans for numbers too."""
    return {name: float(x) for name, x in metrics.items() if isinstance(x, (int, float)) and name != "error"}


def staged(module: ModuleType, program: str, thresholds: Sequence[float]) -> dict[str, Any]:
    """Each stage runs only if those before it reach its threshold, and its metrics replace theirs."""
    metrics = metrics_of(module.evaluate_stage1, program)
    for stage, threshold in zip((2, 3), thresholds):
        numbers = numbers_in(metrics)
        reached = numbers and numbers.get("combined_score", sum(numbers.values()) / len(numbers)) >= threshold
        if not reached or not hasattr(module, f"evaluate_stage{stage}"):
            break
        try:
            metrics = {
                **numbers,
                **numbers_in(metrics_of(getattr(module, f"evaluate_stage{stage}"), program)),
            }
        except Exception as error:
            print(f"stage {stage} raised, so the earlier metrics stand: {error!r}", file=sys.stderr)
            return {**metrics, f"stage{stage}_passed": 0.0}
    return metrics


def module_at(path: str) -> ModuleType:
    sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
    spec = importlib.util.spec_from_file_location("evaluation_module", path)
    if not spec or not spec.loader:
        sys.exit(f"cannot load {path}; name the evaluator's .py file first, and the program last")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
        module.evaluate  # noqa: B018 (OpenEvolve demands it, even where only the stages run)
    except Exception as error:
        sys.exit(f"cannot load `evaluate` from {path} ({error}); it must import under {sys.executable}")
    return module


def load(arguments: list[str]) -> adapter.Score:
    if not arguments:
        adapter.refuse(__doc__)
    features, thresholds, has_stages = [], [0.5, 0.75], "--no-stages" not in arguments
    for word in (word for word in arguments[1:] if word != "--no-stages"):
        if re.fullmatch(r"--thresholds=(-?[0-9]*\.?[0-9]+(,|$))+", word):
            thresholds = [float(one) for one in word.partition("=")[2].split(",") if one]
        elif word.startswith("--"):
            adapter.refuse(__doc__)
        else:
            features.append(word)
    # The evaluator's child processes write to descriptor 1 too, so the score gets one of its own.
    sys.stdout = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    with contextlib.redirect_stdout(sys.stderr):
        module = module_at(arguments[0])

    def score(program: str) -> float:
        with tempfile.TemporaryDirectory(prefix="openevolve-") as scratch:  # OpenEvolve too scores a copy
            copy = shutil.copyfile(program, os.path.join(scratch, "candidate" + os.path.splitext(program)[1]))
            try:
                if has_stages and hasattr(module, "evaluate_stage1"):
                    return fitness(staged(module, copy, thresholds), features)
                return fitness(metrics_of(module.evaluate, copy), features)
            except Exception as error:
                print(f"evaluate() gave no metrics, which scores 0: {error!r}", file=sys.stderr)
                return 0.0

    return score


if __name__ == "__main__":
    adapter.main(__doc__, load, takes_options=True)
