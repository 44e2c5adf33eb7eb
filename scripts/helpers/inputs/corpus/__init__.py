"""Finding the artifacts, and choosing the sample."""
