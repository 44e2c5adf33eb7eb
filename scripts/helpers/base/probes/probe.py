"""What a probe is, and the rules of references/rules.md that probes guard."""

from __future__ import annotations

from typing import NamedTuple

PURE = "det-make-the-metric-a-pure-function"
ORDER = "det-pin-iteration-and-tie-break-order"
FLOATS = "det-control-floating-point-and-accumulation"  # judges/blame.awk gives this one
INVARIANT = "prop-prove-invariance-under-irrelevant-transforms"
MONOTONE = "prop-prove-monotonicity"
SENSITIVE = "prop-ensure-sensitivity-to-relevant-change"
BOUNDED = "prop-prove-boundedness-and-handle-empty"
TRACTABLE = "comp-keep-the-metric-tractable"
CHEAPEST = "game-make-cheapest-improvement-the-right-one"
HARD_BLOCK = "game-hard-block-construct-violating-wins"
GUARDRAIL = "game-pair-with-guardrail-metrics"


class Probe(NamedTuple):
    name: str  # unique across checks, so that `sensitive_to` needs no prefix
    check: str
    rule: str
    cause: str  # what the probe does, as the subject of its finding: "<cause> moved the score"
    family: str = ""
    severity: str = "FAIL"
    # Whether a difference is measured again, to tell it from noise. False for probes that look for noise.
    confirm: bool = True
    remedy: str = ""  # the way out, in one sentence; without it, reports quote the rule's
