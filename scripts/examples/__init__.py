"""Example metrics. The runner imports the line counter from here, to save a process for each file."""
