"""research.md: its one reader, its writer, the loops' logs, and scoring a project against it."""
