#!/usr/bin/env bash
# Tractability: a realistic large input is scored within tractability_budget, and the time grows
# more slowly than size to the power tractability_max_slope, on inputs of several shapes.
#
# usage: check-tractability.sh [SETTING...]

# shellcheck source=lib/check.sh
. "$(dirname -- "$0")/lib/check.sh"

enter_check tractability "$@"

# Each round times larger inputs. The last one estimates how the time grows.
while plan tractability; do
  measure tractability
done

judge tractability "$check_dir"/{probes,estimates}.tsv >"$check_dir/findings.tsv"
