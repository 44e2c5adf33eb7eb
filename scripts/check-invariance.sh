#!/usr/bin/env bash
# Invariance: comments, layout, spelling and local names do not move the score.
# Each edit is proved neutral first. sensitive_to waives what the metric is meant to see.
#
# usage: check-invariance.sh [SETTING...]

# shellcheck source=lib/check.sh
. "$(dirname -- "$0")/lib/check.sh"

enter_check invariance "$@"

# Neutral edits, in bundles. Later rounds isolate the edit at fault, rule out noise, and shrink.
while plan invariance; do
  measure invariance
  judge relations "$check_dir"/{plan,measured}.tsv >"$check_dir/outcomes.tsv"
done

# A verdict for each probe, from the rows that kept or broke their relation to a control.
judge blame "$check_dir"/{probes,plan,measured,outcomes}.tsv >"$check_dir/findings.tsv"
