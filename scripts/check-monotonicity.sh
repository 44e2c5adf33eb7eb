#!/usr/bin/env bash
# Monotonicity: more code never gets a better score. The score responds to growth, is not stuck
# at a ceiling on most of the corpus, and counts the end of a long file as well as its start.
#
# usage: check-monotonicity.sh [SETTING...]

# shellcheck source=lib/check.sh
. "$(dirname -- "$0")/lib/check.sh"

enter_check monotonicity "$@"

# Growth of each kind. Later rounds try harder where the score is stuck, isolate, and shrink.
while plan monotonicity; do
  measure monotonicity
  judge relations "$check_dir"/{plan,measured}.tsv >"$check_dir/outcomes.tsv"
done

# A verdict for each probe, from the rows that kept or broke their relation to a control.
judge blame "$check_dir"/{probes,plan,measured,outcomes}.tsv >"$check_dir/findings.tsv"
judge response "$check_dir"/{probes,plan,measured,outcomes}.tsv >>"$check_dir/findings.tsv"
