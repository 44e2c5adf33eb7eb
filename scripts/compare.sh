#!/usr/bin/env bash
# Which of these metrics should I use? Runs the checks on each, and tests their differences.
#
# usage: compare.sh 'CMD A' 'CMD B' ['CMD C'...] [--only CHECKS] [--skip CHECKS] [SETTING...]
#
# Before a colon and a space, a metric can have a name, a direction and settings of its own:
#   'nodes: python3 nodes.py'
#   'index maximize metric_extract=json:mi declared_max=100: ./index.sh'
# The settings below apply to every metric. The exit code is 1 if any of them fails a check.

# shellcheck source=lib/metric.sh
. "$(dirname -- "$0")/lib/metric.sh"

open_run $# "$@"
helper commands.comparison.contenders:open_runs "$scratch_dir" "$@"

# A command that does not start is found before any time goes into the others.
for run_dir in "$scratch_dir"/metric-*; do survey; done

for run_dir in "$scratch_dir"/metric-*; do
  helper commands.comparison.contenders:start_clock "$scratch_dir" "$run_dir"
  run_checks
  give_verdicts
done

run_dir=$scratch_dir
helper commands.comparison.evidence:write_evidence "$run_dir"
judge compare "$run_dir/results.tsv" "$run_dir/pairs.tsv" >"$run_dir/choice.tsv"
close_run commands.comparison.report:render
