"""Where a loop stands, in words."""

from __future__ import annotations

from helpers.base.numbers import readable
from helpers.inputs.goal.model import Goal


def shown(score: str, unit: str) -> str:
    """Empty for a change that was not measured."""
    if not score:
        return ""
    return f"{score if score.lstrip('-').isdigit() else readable(float(score))} {unit}".rstrip()


def standing(goal: Goal, score: str, unit: str) -> str:
    target = goal.target
    if not target.operator:
        return f"target: none was set; the score is {shown(score, unit)}"
    return f"target {target}: {'MET' if target.is_met(float(score)) else 'not met'}, at {shown(score, unit)}"
