"""Every built-in probe: its check, its family, the rule it guards, and how its findings are worded."""

from __future__ import annotations

from helpers.base.probes import change, evaluator, metrics, text
from helpers.base.probes.probe import Probe

CHECKS = {
    "determinism": "det-",
    "invariance": "prop- game-",
    "monotonicity": "prop-",
    "robustness": "prop-",
    "tractability": "comp-",
    "validity": "valid-",
    "gaming": "game-",
}

# Those of verify.sh, by name. The other two commands use some of the same names.
PROBES = {probe.name: probe for probe in (*metrics.ROWS, *text.ROWS, *metrics.PROJECT_ROWS)}
ALL_PROBES = (*PROBES.values(), *evaluator.ROWS, *change.ROWS)
FAMILIES = sorted({probe.family for probe in PROBES.values() if probe.family})


def probes_of(check: str) -> dict[str, Probe]:
    return {probe.name: probe for probe in ALL_PROBES if probe.check == check}
