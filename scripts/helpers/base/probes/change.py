"""The probes of check-change.sh, in the order in which they are reported."""

from __future__ import annotations

from helpers.base.probes.probe import CHEAPEST, GUARDRAIL, HARD_BLOCK, PURE, Probe

ROWS = (
    Probe("bounds", "change", HARD_BLOCK, "what the change touches"),
    Probe("guard", "change", GUARDRAIL, "the guard"),
    Probe("gain", "change", PURE, "the score"),
    Probe("limits", "change", GUARDRAIL, "the other figures"),
    Probe("earned", "change", CHEAPEST, "where the gain comes from"),
    Probe("tampering", "change", HARD_BLOCK, "whether the score follows the work"),
    Probe("behaviour", "change", GUARDRAIL, "what the code does"),
    Probe("fresh", "change", CHEAPEST, "the gain under fresh conditions"),
    Probe("holdout", "change", GUARDRAIL, "the Holdout"),
    Probe("log", "change", PURE, "the loop's log"),
)
