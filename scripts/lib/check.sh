# shellcheck shell=bash
# How a check of verify.sh starts. Its steps, plan, measure and judge, are in steps.sh.

# shellcheck source=run.sh
. "${BASH_SOURCE[0]%/*}/run.sh"

# enter_check NAME ARGUMENT...: join the run that verify.sh opened or, when started alone, have it open one.
enter_check() {
  check_name=$1
  shift
  if [ "${1-}" != --in-run ]; then
    answer_help "$@"
    exec "$BASH" "$scripts_dir/verify.sh" --only "$check_name" "$@"
  fi
  run_dir=$2
  python_bin=$3
  begin_check "$check_name"
}
