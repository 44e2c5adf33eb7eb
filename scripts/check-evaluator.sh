#!/usr/bin/env bash
# Can this setup be cheated? Plays the lazy optimiser on a scratch copy of a project: checks the
# evaluator's output, baseline and noise, then tries cheats and damages against its measure and guard.
#
# usage: check-evaluator.sh [research.md] [--only PROBES] [--skip PROBES] [SETTING...]
#        check-evaluator.sh --measure 'CMD' --guard 'CMD' --editable PATH --direction minimize|maximize
#        check-evaluator.sh --replay COUNTEREXAMPLE [research.md] [SETTING...]
#
# PROBES, with commas between them, are those of references/audit.md, or the families shortcuts and
# tampering. --replay measures a counterexample's folder again; its reproduce.sh calls that.

# shellcheck source=lib/run.sh
. "$(dirname -- "$0")/lib/run.sh"

if [ "${1-}" = --replay ] && [ $# -ge 2 ]; then
  error_style=plain
  open_run 1 "${@:3}"
  helper commands.replay:lay_out "$run_dir" "$2"
  measure evaluator
  close_run commands.replay:show
fi

open_run 1 "$@"
begin_check evaluator
start_resident

# Unchanged code, one traced run, then waves of cheats and damages. What gains is followed up and shrunk.
while plan evaluator; do
  measure evaluator
  judge relations "$check_dir"/{plan,measured}.tsv >"$check_dir/outcomes.tsv"
done
stop_resident

judge evaluator "$check_dir"/{probes,facts,calls}.tsv >"$check_dir/findings.tsv"
judge cheats "$check_dir"/{probes,facts,attempts,plan,measured,outcomes}.tsv >>"$check_dir/findings.tsv"
accept_findings evaluator
give_verdicts
close_run render
