#!/usr/bin/env bash
# Determinism: the same artifact gets the same score, however often, whenever and wherever it is
# measured: under other hash seeds, paths, times, time zones and locales. The metric leaves it untouched.
#
# usage: check-determinism.sh [SETTING...]

# shellcheck source=lib/check.sh
. "$(dirname -- "$0")/lib/check.sh"

enter_check determinism "$@"
search determinism judge_relations
conclude 'evidence blame' probes plan measured outcomes
