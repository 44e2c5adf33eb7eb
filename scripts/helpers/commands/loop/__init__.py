"""loop.sh: the only part of the harness that writes to a repository."""
