"""The validity check: labels, the plan, and estimates with their intervals. The verdicts are awk's."""
