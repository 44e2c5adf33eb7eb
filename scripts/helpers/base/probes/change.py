"""The probes of check-change.sh."""

from __future__ import annotations

from helpers.base.probes.probe import Probe

ROWS: tuple[Probe, ...] = ()
