"""The audit of an evaluator: plan the damages, measure on a scratch copy, and estimate. awk judges."""
