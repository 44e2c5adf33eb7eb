"""The table of labels for the validity check."""
