# shellcheck shell=bash
# The life of a run: a scratch folder and settings, the checks, one report, and no trace afterwards.

# shellcheck source=steps.sh
. "${BASH_SOURCE[0]%/*}/steps.sh"

# open_run OPERANDS ARGUMENT...: OPERANDS is how many arguments that are no flags the script takes.
open_run() {
  answer_help "${@:2}"
  open_scratch "${@:2}"
  helper settings "$run_dir" "${0##*/}" "$@"
}

# open_scratch [ARGUMENT...]: from here on, leaving by any way but close_run is reported as an ERROR.
open_scratch() {
  find_tools
  scratch_dir=$(mktemp -d "${TMPDIR:-/tmp}/metric-harness.XXXXXX" 2>/dev/null) ||
    die "cannot make a scratch folder; set TMPDIR to a folder that you can write to"
  case $scratch_dir in /*) ;; *) scratch_dir=$PWD/$scratch_dir ;; esac
  run_dir=$scratch_dir
  closed=
  trap leave_run EXIT
  printf '%s\0' "$0" "$BASH_VERSION" "$@" >"$run_dir/invocation"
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

# survey: find the corpus, and make sure that the metric gives a number at all.
survey() {
  helper survey "$run_dir"
  begin_check preflight
  while plan preflight; do
    measure preflight
    judge relations "$check_dir"/{plan,measured}.tsv >"$check_dir/outcomes.tsv"
  done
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
  # A helper that has printed the report adds 20 to its code, so that a crash cannot pass for a FAIL.
  case $code in 20 | 21 | 22) closed=1 ;; *) exit 2 ;; esac
  exit $((code - 20))
}
