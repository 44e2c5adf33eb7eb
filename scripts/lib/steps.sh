# shellcheck shell=bash
# The steps of a check: plan, measure and judge. They talk through the tables in $check_dir.

# shellcheck source=tools.sh
. "${BASH_SOURCE[0]%/*}/tools.sh"
# shellcheck source=resident.sh
. "${BASH_SOURCE[0]%/*}/resident.sh"
run_dir=

begin_check() {
  check_dir=$run_dir/$1
  mkdir -p "$check_dir"
}

# another_round VERB RUN...: run a helper, and say whether it asks for more work. Exit code 10 is its "no".
another_round() {
  local code=0
  ask "$@" || code=$?
  case $code in 0) return 0 ;; 10) return 1 ;; *) exit 2 ;; esac
}

# plan CHECK: have helpers/checks/CHECK add rows to plan.tsv. False once it needs no more.
plan() { another_round propose "$run_dir" "$1"; }

# measure CHECK: fill measured.tsv for the rows of plan.tsv that it lacks.
measure() {
  stage "$BASH" "$scripts_dir/run-metric.sh" --batch "$run_dir" "$python_bin" "$1" || exit 2
}

# judge NAME TABLE...: run judges/NAME.awk on the settings and these tables.
# POSIX awk cannot include a file, so a judge's first line may ask for one: `#include evidence.awk`.
judge() {
  local judges=$scripts_dir/judges directive included program
  program=(-f "$judges/tables.awk" -f "$judges/numbers.awk")
  read -r directive included <"$judges/$1.awk"
  [ "$directive" != '#include' ] || program+=(-f "$judges/$included")
  # Return, and do not exit: the caller has redirected stdout, so the ERROR report would land in a table.
  cat "$run_dir/settings.tsv" "${@:2}" | LC_ALL=C awk "${program[@]}" -f "$judges/$1.awk" || return 2
}
