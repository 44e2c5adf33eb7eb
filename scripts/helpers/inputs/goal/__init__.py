"""research.md: its one reader, and the logs of the loops that work towards it."""
