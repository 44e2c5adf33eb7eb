#!/usr/bin/env bash
# Determinism: the same artifact gets the same score, however often, whenever and wherever it is
# measured: under other hash seeds, paths, times, time zones and locales. The metric leaves it untouched.
#
# usage: check-determinism.sh [SETTING...]

# shellcheck source=lib/check.sh
. "$(dirname -- "$0")/lib/check.sh"

enter_check determinism "$@"

# Plain repeats, then other circumstances. Later rounds isolate a cause, and shrink its example.
while plan determinism; do
  measure determinism
  judge relations "$check_dir"/{plan,measured}.tsv >"$check_dir/outcomes.tsv"
done

# A verdict for each probe, from the rows that kept or broke their relation to a control.
judge blame "$check_dir"/{probes,plan,measured,outcomes}.tsv >"$check_dir/findings.tsv"
