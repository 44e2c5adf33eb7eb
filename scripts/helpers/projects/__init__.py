"""What the audit and the judge of a change share: runs, the noise rule, recorded calls, damages, cheats."""
