"""The probes of check-evaluator.sh."""

from __future__ import annotations

from helpers.base.probes.probe import Probe

ROWS: tuple[Probe, ...] = ()
