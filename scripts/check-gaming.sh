#!/usr/bin/env bash
# Gaming: play the lazy optimiser, and search for moves that improve the score without improving the
# code: neutral edits, suppression comments, padding, hiding, broken syntax. Needs metric_direction.
#
# usage: check-gaming.sh [SETTING...]

# shellcheck source=lib/check.sh
. "$(dirname -- "$0")/lib/check.sh"

enter_check gaming "$@"
search gaming judge_relations
conclude 'evidence blame' probes plan measured outcomes
