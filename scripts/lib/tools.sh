# shellcheck shell=bash
# What every script needs: the bundle's place, Python and awk, --help, and stages that a signal can stop.

set -euo pipefail
# The shared variables are in lower case, so that none overwrites one that the user exports to the metric.
scripts_dir=$(CDPATH='' cd -- "${BASH_SOURCE[0]%/*}/.." && pwd -P)

# die MESSAGE: report an ERROR without Python, for when it is missing or the disk is full.
die() {
  local keep=
  [ "${0##*/}" != check-change.sh ] || keep=', "keep": false'
  if [ "${known_format:-${REPORT_FORMAT-}}" = json ] || [[ " $all_arguments " == *" --report-format"[\ =]"json "* ]]; then
    printf '{"schema": 1, "verdict": "ERROR", "pass": false%s, "complete": false, "error": "%s", "checks": []}\n' \
      "$keep" "$1"
  else
    printf 'RESULT: ERROR (%s)\n' "$1"
  fi 2>/dev/null || echo "error: $1" >&2 || true
  exit 2
}
known_format=
all_arguments="${*-}"

# find_tools: Python's real path is found once, as a version manager's shim can be slower than a whole helper.
find_tools() {
  python_bin=$(python3 -I -S -c 'import sys; sys.version_info >= (3, 8) and print(sys.executable)' 2>/dev/null) ||
    python_bin=
  [ -n "$python_bin" ] || die "python3 is missing or older than 3.8; install Python 3.8 or later on PATH"
  LC_ALL=C awk 'function f() { return ENVIRON["LC_ALL"] } BEGIN { exit f() != "C" }' </dev/null >/dev/null 2>&1 ||
    die "awk is missing or too old; install any POSIX awk on PATH, such as mawk or gawk"
}

# answer_help ARGUMENT...: on --help, print the script's header comment and the settings, and exit.
answer_help() {
  local argument
  for argument in "$@"; do
    case $argument in
      --) return ;;
      -h | --help)
        print_header || exit 2
        find_tools
        helper usage '' settings "${0##*/}" || exit 2
        exit 0
        ;;
      --version)
        find_tools
        helper usage '' version || exit 2
        exit 0
        ;;
    esac
  done
}

print_header() {
  sed -e 1d -e '/^#/!q' "$0" | sed -n 's/^# \{0,1\}//p'
}

# stage COMMAND...: run it in the background and wait, because bash runs no trap during a foreground command.
stage() {
  "$@" &
  wait $!
}

# helper VERB RUN [ARGUMENT...]: see helpers/__main__.py.
helper() {
  HARNESS_LC_CTYPE=${LC_CTYPE-} stage "$python_bin" -I -S -B -X utf8 "$scripts_dir/helpers" "$@"
}

# stop_on CODE: on a signal, stop the running stages, wait for them, and exit with CODE.
stop_on() {
  trap '' INT TERM HUP
  interrupted=1
  local running
  for running in $(jobs -p); do kill -TERM "$running" 2>/dev/null || true; done
  wait
  exit "$1"
}
# shellcheck disable=SC2034  # run.sh reads it
interrupted=
trap : XFSZ # so that a write past `ulimit -f` fails as it does on a full disk
trap 'stop_on 129' HUP
trap 'stop_on 130' INT
trap 'stop_on 143' TERM
