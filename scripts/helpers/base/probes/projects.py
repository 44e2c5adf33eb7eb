"""The probes of verify.sh that only a whole project has."""

from helpers.base.probes.probe import HARD_BLOCK, Probe

ROWS = (
    Probe("tool-config", "gaming", HARD_BLOCK, "editing the tool's configuration"),
    Probe("relocation", "gaming", HARD_BLOCK, "moving code to where the tool does not look"),
)
