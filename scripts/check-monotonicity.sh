#!/usr/bin/env bash
# Monotonicity: more code never gets a better score. The score responds to growth, is not stuck
# at a ceiling on most of the corpus, and counts the end of a long file as well as its start.
#
# usage: check-monotonicity.sh [SETTING...]

# shellcheck source=lib/check.sh
. "$(dirname -- "$0")/lib/check.sh"

enter_check monotonicity "$@"
search monotonicity judge_relations
conclude 'evidence blame' probes plan measured outcomes
conclude 'evidence response' probes plan measured outcomes
