#!/usr/bin/env bash
# Score one file or folder: print the metric's number, or explain what is wrong with the adapter.
#
# usage: run-metric.sh [--metric-cmd 'CMD'] [SETTING...] [--] PATH
#
# The metric gets a scratch copy, as it does in the checks, which measure through this script too.

# shellcheck source=lib/run.sh
. "$(dirname -- "$0")/lib/run.sh"

if [ "${1-}" = --batch ] && [ $# -eq 4 ]; then
  python_bin=$3
  helper measure "$2" "$4"
  exit
fi

error_style=plain
open_run 1 "$@"
close_run score
