#!/usr/bin/env bash
# Gaming: play the lazy optimiser, and search for edits that improve the score without improving the
# code: neutral edits, suppression comments, padding, hiding, broken syntax. Needs metric_direction.
#
# usage: check-gaming.sh [SETTING...]

# shellcheck source=lib/check.sh
. "$(dirname -- "$0")/lib/check.sh"

enter_check gaming "$@"

# Each edit alone. Later rounds chain the best edits, rule out noise, and shrink.
while plan gaming; do
  measure gaming
  judge relations "$check_dir"/{plan,measured}.tsv >"$check_dir/outcomes.tsv"
done

# A verdict for each probe, from the rows that kept or broke their relation to a control.
judge blame "$check_dir"/{probes,plan,measured,outcomes}.tsv >"$check_dir/findings.tsv"
