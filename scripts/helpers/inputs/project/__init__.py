"""A goal's project: its snapshot, its commands, and what the optimiser may change in it."""
