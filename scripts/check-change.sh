#!/usr/bin/env bash
# Is this win real? Judges a change against its base, on scratch copies. Exits 0 to keep it, 1 to revert.
#
# usage: check-change.sh [research.md] [--base REV|FOLDER] [--head REV] [--log FILE] [SETTING...]
#        check-change.sh --measure 'CMD' --guard 'CMD' --editable PATH --direction minimize|maximize
#
# By default the working tree, with its staged and untracked files, is compared with HEAD. The goal is
# read from the base. The probes are bounds, guard, gain, limits, earned, tampering, behaviour, fresh
# and holdout; the first FAIL ends the run. --log also judges each commit that a loop's log says was kept.
# See references/change.md.

# shellcheck source=lib/run.sh
. "$(dirname -- "$0")/lib/run.sh"

# loop.sh opens the run, with the settings that it pinned, and reports on it.
if [ "${1-}" = --in-run ]; then run_dir=$2 python_bin=$3; else open_run 1 "$@"; fi
begin_check change
start_resident

# Bounds; then the guard and fresh runs of base and head; then the head with parts taken out, or damaged.
while plan change; do
  measure change
  judge relations "$check_dir"/{plan,measured}.tsv >"$check_dir/outcomes.tsv"
done
stop_resident

judge change "$check_dir"/{probes,facts,plan,measured,outcomes,suspicions}.tsv >"$check_dir/findings.tsv"
accept_findings change
give_verdicts
[ "${1-}" = --in-run ] || close_run render
