"""The Python half of the harness. `__main__.py` lists the verbs that the shell scripts call."""
