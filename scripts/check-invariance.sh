#!/usr/bin/env bash
# Invariance: comments, layout, spelling and local names do not move the score.
# Each edit is proved neutral first. sensitive_to waives what the metric is meant to see.
#
# usage: check-invariance.sh [SETTING...]

# shellcheck source=lib/check.sh
. "$(dirname -- "$0")/lib/check.sh"

enter_check invariance "$@"
search invariance judge_relations
conclude 'evidence blame' probes plan measured outcomes
