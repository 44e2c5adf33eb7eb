"""Ranks, intervals, ROC and noise. These give estimates, never verdicts."""
