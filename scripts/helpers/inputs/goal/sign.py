"""Some loops want a higher score to be better, so their evaluators print a minimised metric negated."""

from __future__ import annotations

import math
import re
from typing import Any, Mapping

from helpers.base.errors import HarnessError
from helpers.inputs.csv_table import bare_name
from helpers.inputs.goal.model import Goal
from helpers.stats import decimals

_NEVER_NEGATIVE = re.compile(
    r"(?<![a-z])(?:r?mse|ma[ep]e?|[cw]er|errors?|(?:run)?time|latency|duration|seconds|[mnµ]s|size|bytes|memory"
    r"|count|distance|length|perplexity|bpb)(?![a-z])"
)
_SIGNED = re.compile(
    r"(?<![a-z])(?:log\d*|ln|db|delta|change|diff\w*|signed|bias|relative|minus|vs)(?![a-z])"
)


def own_sign(goal: Goal, score: float, line: Mapping[str, Any] | None = None, printed: bool = False) -> float:
    """A score with the metric's own sign. `line` is the evaluator's JSON, where the score stood in one.

    `printed` says that the goal's command has just printed the score. Any other score may have come through
    evaluate.py, which has already restored its sign.
    """
    target, line = goal.target, line or {}
    below_zero = target.value < 0 or any(re.match(r"\W?[-−][0-9.]", text) for text in goal.baselines[:1])
    if goal.negated:
        return 0.0 - score if printed or (score < 0) != (target.value < 0) else score
    if goal.negated is False or score >= 0 or target.direction != "minimize" or target.value < 0:
        return score
    names = ("metricvalue", "metric", "value", "raw", "rawscore", bare_name(goal.metric_name))
    beside = [value for key, value in line.items() if bare_name(key) in names and type(value) in (int, float)]
    if any(abs(value) < 1e300 and math.isclose(value, -score, rel_tol=1e-3) for value in beside):
        return -score
    metric = goal.metric.lower()
    impossible = _NEVER_NEGATIVE.search(metric) and not _SIGNED.search(metric)
    # If the evaluator fails a negative score, and the positive one misses the target, it probably printed the
    # metric negated.
    explained = (
        line.get("pass") is False and not target.is_met(-score) and (target.operator or not below_zero)
    )
    if impossible or explained:
        raise HarnessError(
            f"{decimals.spelled(score)}, which looks like the minimised metric negated, or a failure mark; "
            "add `- Negated: yes` to the goal file, or `- Negated: no` if the metric can be below 0"
        )
    return score


def handed_back(goal: Goal, score: float, flag: str) -> float:
    """A score that the user gave with this flag, with the metric's own sign."""
    try:
        return own_sign(goal, score)
    except HarnessError as error:
        raise HarnessError(f"{flag} is {error}") from None
