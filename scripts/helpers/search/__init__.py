"""What the checks plan with: rounds, trials, isolating a cause, ruling out noise, and shrinking."""
