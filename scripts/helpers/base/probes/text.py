"""The probes of verify.sh that only text and records have."""

from __future__ import annotations

from helpers.base.probes.probe import Probe

ROWS: tuple[Probe, ...] = ()
