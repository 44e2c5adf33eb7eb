"""Settings: one table, read from flags, the environment and config.json."""
