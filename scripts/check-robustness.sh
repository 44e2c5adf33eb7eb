#!/usr/bin/env bash
# Robustness: every corpus file, and empty, unusual and large input, gives a finite number inside
# the declared range, with no crash, hang or process left behind.
#
# usage: check-robustness.sh [SETTING...]

# shellcheck source=lib/check.sh
. "$(dirname -- "$0")/lib/check.sh"

enter_check robustness "$@"
search robustness judge_relations
conclude 'evidence blame' probes plan measured outcomes
