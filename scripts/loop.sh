#!/usr/bin/env bash
# An optimisation loop: you make each edit, and this has it judged, keeps or reverts it, and logs why.
#
# usage: loop.sh start [research.md] [SETTING...]
#        loop.sh step [-m TEXT]
#        loop.sh report [--report-dir DIR] [--report-format json] [--brief] [--time-budget SECONDS] [--head REV]
#        loop.sh hook
#
# start   pins the goal, the commit and the settings, which are check-change.sh's, and measures the baseline.
# step    judges everything since the last kept commit. It commits that and exits 0, or puts it away under
#         a ref, restores the tree and exits 1.
# report  measures the whole run afresh. It exits 0 if the gain is real, and 1 for a false win.
#         --head stops at an earlier commit of the run, to find the step that brought a fault in.
# hook    answers an agent's Stop event on stdin, and blocks while work is unjudged. It always exits 0.
#
# Exit code 2 means that it could not do the job, and leaves the tree as it was. See references/loop.md.

# shellcheck source=lib/run.sh
. "$(dirname -- "$0")/lib/run.sh"

# enter VERB ARGUMENT...: find the loop, and go to its goal's folder.
enter() {
  local folder
  open_scratch "$@"
  helper "commands.loop.$1:enter" "$run_dir" "${@:2}"
  { IFS= read -r -d '' folder && IFS= read -r -d '' lock; } <"$run_dir/place"
  cd -- "$folder"
}

# The lock belongs to descriptor 7, so it ends with the last process that could write, however that dies.
take_lock() {
  exec 7>>"$lock"
  helper commands.loop.state:take_lock "$run_dir"
}

check_change() {
  stage "$BASH" "$scripts_dir/check-change.sh" --in-run "$run_dir" "$python_bin" 7>&-
}

start() {
  error_style=plain
  enter start "$@"
  take_lock
  helper commands.loop.start:refuse_dirty_tree "$run_dir"
  begin_check baseline
  while plan baseline; do
    measure baseline 7>&-
    judge relations "$check_dir"/{plan,measured}.tsv >"$check_dir/outcomes.tsv"
  done
  close_run commands.loop.start:pin
}

step() {
  error_style=plain
  enter step "$@"
  take_lock
  helper commands.loop.step:prepare "$run_dir"
  check_change
  close_run commands.loop.step:decide
}

report() {
  enter report "$@"
  known_format=$(setting report_format)
  check_change
  close_run commands.loop.report:publish_report
}

# An agent takes exit code 2 for "block", so a hook that breaks must let it stop.
hook() {
  "$BASH" "$0" answer-event || echo '{}'
}

answer_event() {
  error_style=plain
  open_scratch >&2
  cat >"$run_dir/event"
  close_run commands.loop.hook:answer
}

case ${1-}:${2-} in
  -h:* | --help:* | *:-h | *:--help) print_header ;;
  --version:*) answer_help "$1" ;;
  start:* | step:* | report:* | hook:*) "$@" ;;
  answer-event:) answer_event ;;
  *) echo "error: say what to do: start, step, report or hook; see --help" >&2 && exit 2 ;;
esac
