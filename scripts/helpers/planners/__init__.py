"""Planners write variants and the rows that state what is expected of them. They never start the metric."""
