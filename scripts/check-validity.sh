#!/usr/bin/env bash
# Validity: the score agrees with an accepted measure, predicts an outcome, and is more than size.
# Each estimate has a 95% interval. Without labels_csv, only the discriminant probe can run.
#
# usage: check-validity.sh [--labels-csv FILE] [SETTING...]

# shellcheck source=lib/check.sh
. "$(dirname -- "$0")/lib/check.sh"

enter_check validity "$@"

# One round: the metric and the baseline on every row, then the statistics.
ask checks.validity.planner:plan_rows "$run_dir"
measure validity
ask checks.validity.estimates:write_estimates "$run_dir"

judge validity "$check_dir/estimates.tsv" >"$check_dir/findings.tsv"
