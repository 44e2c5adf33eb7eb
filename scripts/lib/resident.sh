# shellcheck shell=bash
# The resident: one Python process for all the rounds of a run, as starting Python costs more than most steps.

resident=

# start_resident: from here on, `ask` goes to it. Where the disk has no named pipes, it starts a helper instead.
start_resident() {
  local requests=${run_dir:?}/requests answers=$run_dir/answers
  [ "${HARNESS_RESIDENT-}" != "$run_dir" ] || return 0
  stop_resident
  rm -f "$requests" "$answers"
  mkfifo "$requests" "$answers" 2>/dev/null || return 0
  HARNESS_LC_CTYPE=${LC_CTYPE-} "${python_bin:?}" -I -S -B -X utf8 "${scripts_dir:?}/helpers" \
    resident "$run_dir" 8<"$requests" 9>"$answers" &
  resident=$!
  exec 8>"$requests" 9<"$answers"
  export HARNESS_RESIDENT=$run_dir
}

stop_resident() {
  [ -n "$resident" ] || return 0
  unset HARNESS_RESIDENT
  exec 8>&-
  wait "$resident" 2>/dev/null || true
  exec 9<&-
  resident=
}

# ask VERB RUN CHECK: like `helper`, but through the resident if there is one. Returns 2 if that has died.
ask() {
  local code
  if [ "${HARNESS_RESIDENT-}" != "$2" ]; then
    helper "$@"
  else
    echo "$1 ${3-}" >&8
    read -r code <&9 || return 2
    return "$code"
  fi
}
