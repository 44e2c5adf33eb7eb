# shellcheck shell=bash
# The life of a run: a scratch folder and settings, the checks, one report, and no trace afterwards.

# shellcheck source=tools.sh
. "${BASH_SOURCE[0]%/*}/tools.sh"

# open_run OPERANDS ARGUMENT...: OPERANDS is how many arguments that are no flags the script takes.
open_run() {
  answer_help "${@:2}"
  open_scratch
  helper settings "$run_dir" "${0##*/}" "$@"
}

# From here on, leaving by any way but close_run is reported as an ERROR.
open_scratch() {
  find_tools
  scratch_dir=$(mktemp -d "${TMPDIR:-/tmp}/metric-harness.XXXXXX" 2>/dev/null) ||
    die "cannot make a scratch folder; set TMPDIR to a folder that you can write to"
  case $scratch_dir in /*) ;; *) scratch_dir=$PWD/$scratch_dir ;; esac
  run_dir=$scratch_dir
  closed=
  trap leave_run EXIT
}

leave_run() {
  local code=$?
  if [ -z "$closed$interrupted" ]; then
    helper render "$scratch_dir" "${error_style:-error}" || true
    code=2
  fi
  # A metric may have left folders that cannot be emptied as they are.
  rm -rf "$scratch_dir" 2>/dev/null || { chmod -R u+rwx "$scratch_dir" && rm -rf "$scratch_dir"; }
  exit "$code"
}

# judge 'NAME...' FILE...: run these judges/NAME.awk, as one program, on the settings and these tables.
judge() {
  local name program=()
  for name in tables numbers $1; do program+=(-f "$scripts_dir/judges/$name.awk"); done
  cat "$run_dir/settings.tsv" "${@:2}" | LC_ALL=C awk "${program[@]}"
}

# measure CHECK: fill measured.tsv for the rows of that check's plan.tsv that it lacks.
measure() {
  stage "$BASH" "$scripts_dir/run-metric.sh" --batch "$run_dir" "$python_bin" "$1"
}

# search CHECK [STEP]: propose rows and measure them, until the planner has no more (exit code 10).
# STEP runs after each round, to judge it.
search() {
  local code
  while :; do
    code=0
    helper propose "$run_dir" "$1" || code=$?
    [ "$code" -ne 10 ] || return 0
    [ "$code" -eq 0 ] || exit 2
    measure "$1" || exit 2
    "${2:-:}" "$1"
  done
}

# judge_relations CHECK: which rows keep the relation to their control that the planner stated.
judge_relations() {
  judge relations "$run_dir/$1/plan.tsv" "$run_dir/$1/measured.tsv" >"$run_dir/$1/outcomes.tsv"
}

# survey: find the corpus, and make sure that the metric gives a number at all.
survey() {
  helper survey "$run_dir"
  search preflight judge_relations
}

# run_checks: each in a process of its own, so that one that breaks does not stop the others.
run_checks() {
  local name
  while read -r name; do
    if stage "$BASH" "$scripts_dir/check-$name.sh" --in-run "$run_dir" "$python_bin"; then
      accept_findings "$name"
    fi
  done <"$run_dir/checks"
}

# accept_findings CHECK: only the findings of a check that reached its end count.
accept_findings() {
  printf '#check\nname\n%s\n' "$1" | cat - "$run_dir/$1/findings.tsv" >>"$run_dir/findings.tsv"
}

give_verdicts() {
  touch "$run_dir/findings.tsv"
  judge verdicts "$run_dir/findings.tsv" >"$run_dir/verdicts.tsv"
}

# close_run [VERB]: print the report, and exit with the code of the helper that rendered it.
close_run() {
  local code=0
  helper "${1:-render}" "$run_dir" || code=$?
  [ ! -e "$run_dir/reported" ] || closed=1
  exit "$code"
}
