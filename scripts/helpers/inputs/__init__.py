"""Readers of what users write: settings, the corpus, labels, goals and logs."""
