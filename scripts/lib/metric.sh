# shellcheck shell=bash
# Put one metric through its checks, for verify.sh and compare.sh.

# shellcheck source=run.sh
. "${BASH_SOURCE[0]%/*}/run.sh"

# survey: find the corpus, and make sure that the metric gives a number at all.
survey() {
  start_resident
  ask survey "$run_dir"
  begin_check preflight
  while plan preflight; do
    measure preflight
    judge relations "$check_dir"/{plan,measured}.tsv >"$check_dir/outcomes.tsv"
  done
}

# run_checks: run each check once or, under a time budget, in several passes; see helpers/commands/schedule.py.
run_checks() {
  local name
  start_resident
  if [ -z "$(setting time_budget)" ]; then
    run_each "$run_dir/checks"
  else
    while another_round schedule "$run_dir"; do run_each "$run_dir/queue"; done
  fi
  stop_resident
  while read -r name; do
    [ ! -e "$run_dir/$name/findings.tsv" ] || accept_findings "$name"
  done <"$run_dir/checks"
}

# run_each LIST: each check in a process of its own, so that one that breaks does not stop the others.
run_each() {
  local name
  while read -r name; do
    stage "$BASH" "$scripts_dir/check-$name.sh" --in-run "$run_dir" "$python_bin" && continue
    rm -f "$run_dir/$name/findings.tsv"
    stop_resident # the shared Python process may be what broke, so start a new one
    start_resident
  done <"$1"
}
