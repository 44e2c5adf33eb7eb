# shellcheck shell=bash
# The life of a run: a scratch folder and settings, the verdicts, one report, and no trace afterwards.

# shellcheck source=steps.sh
. "${BASH_SOURCE[0]%/*}/steps.sh"

# open_run OPERANDS ARGUMENT...: OPERANDS is how many arguments the script takes besides its flags.
open_run() {
  answer_help "${@:2}"
  open_scratch "${@:2}"
  helper settings "$run_dir" "${0##*/}" "$@"
  known_format=$(setting report_format)
  # Record awk's version for the report. POSIX has no flag for it, and older mawks know only -W version.
  if [ -n "$(setting report_dir)" ]; then
    { awk --version || awk -W version || true; } </dev/null >"$run_dir/awk-version" 2>&1
  fi
}

# open_scratch [ARGUMENT...]: from here on, any exit except through close_run is reported as an ERROR.
open_scratch() {
  find_tools
  scratch_dir=$(mktemp -d "${TMPDIR:-/tmp}/metric-harness.XXXXXX" 2>/dev/null) ||
    die "cannot make a scratch folder; set TMPDIR to a folder that you can write to, on a disk with room"
  case $scratch_dir in /*) ;; *) scratch_dir=$PWD/$scratch_dir ;; esac
  run_dir=$scratch_dir
  closed=
  trap leave_run EXIT
  printf '%s\0' "$0" "$BASH_VERSION" "$@" >"$run_dir/invocation"
}

# setting KEY: print its value as awk gets it, or nothing if it has none.
setting() {
  local key value
  [ -e "$scratch_dir/settings.tsv" ] || return 0
  while read -r key value; do
    [ "$key" != "$1" ] || [ "$value" = - ] || printf '%s\n' "$value"
  done <"$scratch_dir/settings.tsv"
}

# has_room: can the disk still take a file? If not, any table may be cut short, and no verdict can be trusted.
has_room() { printf '%16000s' '' >"$scratch_dir/room" && rm "$scratch_dir/room"; }

# leave_run: the EXIT trap. Report an ERROR if the run did not close, then remove the scratch folder.
leave_run() {
  local code=$? rendered=0 fault=
  set +e
  if [ -z "$closed$interrupted" ]; then
    code=2
    if has_room 2>/dev/null; then
      helper render "$scratch_dir" "${error_style:-error}" || rendered=$?
      [ "$rendered" -eq 22 ] || fault="the run stopped before its end, and so did its report; stderr may say why"
    else
      fault="no space left for the scratch folder: the disk is full; make room, or set TMPDIR to another disk"
    fi
  fi
  if [ "$(setting keep_scratch)" = 1 ]; then
    echo "the scratch folder is kept: $scratch_dir" >&2
  else
    # A metric may have left folders that cannot be emptied as they are.
    rm -rf "$scratch_dir" 2>/dev/null || { chmod -R u+rwx "$scratch_dir" && rm -rf "$scratch_dir"; }
  fi
  if [ -n "$fault" ]; then
    if [ "${error_style-}" = plain ]; then echo "error: $fault" >&2; else die "$fault"; fi
  fi
  exit "$code"
}

# accept_findings CHECK: add a check's findings to the run's. Call it only if the check reached its end.
accept_findings() {
  printf '#check\nname\n%s\n' "$1" | cat - "$run_dir/$1/findings.tsv" >>"$run_dir/findings.tsv"
}

give_verdicts() {
  local tables=("$run_dir/findings.tsv")
  touch "$run_dir/findings.tsv"
  [ ! -e "$run_dir/notes.tsv" ] || tables+=("$run_dir/notes.tsv")
  judge verdicts "${tables[@]}" >"$run_dir/verdicts.tsv"
}

# close_run [VERB]: print the report, and exit with the code of the helper that rendered it.
close_run() {
  local code=0
  has_room 2>/dev/null || exit 2
  helper "${1:-render}" "$run_dir" || code=$?
  # A helper that has printed the report adds 20 to its code, so that a crash cannot pass for a FAIL.
  case $code in 20 | 21 | 22) closed=1 ;; *) exit 2 ;; esac
  exit $((code - 20))
}
