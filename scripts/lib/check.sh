# shellcheck shell=bash
# What the check scripts are written in.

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
  check_dir=$run_dir/$check_name
  mkdir -p "$check_dir"
}

# conclude JUDGE TABLE...: add the findings that a judge draws from these tables of the check.
conclude() {
  local name files=()
  for name in "${@:2}"; do files+=("$check_dir/$name.tsv"); done
  judge "$1" ${files[@]+"${files[@]}"} >>"$check_dir/findings.tsv"
}
