#!/usr/bin/env bash
# Robustness: every corpus file, and empty, unusual and large input, gives a finite number inside
# the declared range, with no crash, hang or process left behind.
#
# usage: check-robustness.sh [SETTING...]

# shellcheck source=lib/check.sh
. "$(dirname -- "$0")/lib/check.sh"

enter_check robustness "$@"

# The corpus and the edge inputs. Later rounds shrink an input that failed.
while plan robustness; do
  measure robustness
  judge relations "$check_dir"/{plan,measured}.tsv >"$check_dir/outcomes.tsv"
done

# A verdict for each probe, from the rows that kept or broke their relation to a control.
judge blame "$check_dir"/{probes,plan,measured,outcomes}.tsv >"$check_dir/findings.tsv"
