"""What each script starts."""
