"""One module or package for each check. A check plans rows, and never starts a command."""
