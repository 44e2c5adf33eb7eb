"""compare.sh: one run for each metric, paired tests between them, and their table."""
