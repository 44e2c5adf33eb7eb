"""The generator's default answers. Only this goal may be scored by the demonstration."""

from __future__ import annotations

from helpers.inputs.goal.model import Goal

ANSWERS = {
    "goal": "Cut the median sort time by 20%",
    "metric": "median_ms, 10k-element list",
    "target": "≤ 8.0 ms",
    "baseline": "10.0 ms",
    "notes": "Standard library only",
}


def is_example(goal: Goal) -> bool:
    def words(text: str) -> list[str]:
        return text.lower().replace("`", "").rstrip(".").split()

    return words(goal.goal) == words(ANSWERS["goal"]) and words(goal.metric) == words(ANSWERS["metric"])
