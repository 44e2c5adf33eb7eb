#!/usr/bin/env bash
# Tractability: a realistic large input is scored within tractability_budget, and the time grows
# more slowly than size to the power tractability_max_slope, on inputs of several shapes.
#
# usage: check-tractability.sh [SETTING...]

# shellcheck source=lib/check.sh
. "$(dirname -- "$0")/lib/check.sh"

enter_check tractability "$@"
search tractability
conclude 'evidence tractability' probes estimates
