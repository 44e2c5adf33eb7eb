#!/usr/bin/env bash
# Audit the evaluator that a goal file names, on a scratch copy of its project: the contract of its
# output, the baseline, its noise, and whether damaged code can beat the real code.
#
# usage: check-evaluator.sh [research.md] [SETTING...]
#
# The commands come from the goal file. Of the settings, these apply: metric_timeout (here 900 s
# by default), metric_tolerance, sample_size (the most damages; here 300), time_budget,
# strict_mode, report_format and report_dir.

# shellcheck source=lib/run.sh
. "$(dirname -- "$0")/lib/run.sh"

open_run 1 "$@"
helper checks.evaluator.plan:plan "$run_dir"
helper checks.evaluator.measure:measure "$run_dir"
helper checks.evaluator.estimate:estimate "$run_dir"
judge evaluator "$run_dir"/evaluator/{facts,calls,trials}.tsv >"$run_dir/evaluator/findings.tsv"
accept_findings evaluator
give_verdicts
close_run render
