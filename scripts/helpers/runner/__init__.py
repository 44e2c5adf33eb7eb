"""The one door to a metric: scratch copies, processes, time-outs, and reading the number."""
