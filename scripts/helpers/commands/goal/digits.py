"""How many of a score's digits are written down."""

from __future__ import annotations

from helpers.commands.goal import template
from helpers.inputs.goal.target import Target


def significant(score: float, target: Target) -> float:
    """Four decimals would leave a timing in seconds one digit, so a score under 1 keeps six of its own."""
    if abs(score) >= 1:
        return template.rounded(score, target.is_met)
    short = float(f"{score:.6g}") + 0.0
    return short if target.is_met(short) == target.is_met(score) else score
