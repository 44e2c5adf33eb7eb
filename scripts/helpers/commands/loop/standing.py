"""Where a loop stands, in words."""

from __future__ import annotations

from helpers.base.numbers import readable
from helpers.inputs.goal.model import Goal


def shown(score: str) -> str:
    return score if score.lstrip("-").isdigit() else score and readable(float(score))


def standing(goal: Goal, score: str) -> str:
    target = goal.target
    if not target.operator:
        return f"target: none, but to {target.direction}; the score is {shown(score)}"
    return f"target {target}: {'MET' if target.is_met(float(score)) else 'not met'}, at {shown(score)}"
