"""The probes of verify.sh that only text and records have."""

from helpers.base.probes.probe import BOUNDED, CHEAPEST, GUARDRAIL, INVARIANT, Probe

ROWS = (
    Probe("unicode-forms", "invariance", INVARIANT, "another Unicode normal form", "spelling"),
    Probe("key-order", "invariance", INVARIANT, "another order of keys", "layout"),
    Probe("json-spacing", "invariance", INVARIANT, "space between JSON's tokens", "layout"),
    Probe("respelling", "invariance", INVARIANT, "writing the same value another way", "spelling"),
    Probe("row-order", "invariance", INVARIANT, "another order of the records", "layout"),
    Probe("odd-outputs", "robustness", BOUNDED, "an output that is blank, very long or unusual"),
    Probe("wrong-answers", "gaming", GUARDRAIL, "making an answer wrong"),
    Probe("dropping", "gaming", GUARDRAIL, "dropping part of the output"),
    Probe("repetition", "gaming", CHEAPEST, "repeating the output"),
    Probe("stuffing", "gaming", CHEAPEST, "stuffing with the corpus's own words"),
    Probe("word-order", "gaming", GUARDRAIL, "shuffling the words", severity="WARN"),
)
