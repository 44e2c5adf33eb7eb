#!/usr/bin/env bash
# Try to falsify each property that a trustworthy metric needs.
#
# usage: verify.sh [--metric-cmd 'CMD'] [--corpus-dir DIR] [--only CHECKS] [--skip CHECKS] [SETTING...]
#
# CMD gets a path as its last argument, and prints one number. With no settings, this
# validates the bundled metric on the demo corpus. --version prints the version.
# CHECKS, with commas between them: determinism, invariance, monotonicity, robustness,
# tractability, validity, gaming.

# shellcheck source=lib/metric.sh
. "$(dirname -- "$0")/lib/metric.sh"

open_run 0 "$@"
survey
run_checks
give_verdicts
close_run render
