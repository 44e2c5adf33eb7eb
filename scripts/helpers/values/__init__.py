"""Plain data: compare it, vary it, spoil it, shrink it. No files, and no processes."""
