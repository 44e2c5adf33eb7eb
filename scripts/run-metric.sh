#!/usr/bin/env bash
# Score one file or folder: print the metric's number, or explain what is wrong with the adapter.
#
# usage: run-metric.sh [--metric-cmd 'CMD'] [SETTING...] [--] PATH
#        run-metric.sh --corpus-unit project [SETTING...] [--] PROJECT [OUT IN]
#
# The metric gets a scratch copy, as it does in the checks, which measure through this script too.
# A project's copy loses the files that the folder OUT holds, and gets those of the folder IN.

# shellcheck source=lib/run.sh
. "$(dirname -- "$0")/lib/run.sh"

if [ "${1-}" = --batch ] && [ $# -eq 4 ]; then
  python_bin=$3
  ask measure "$2" "$4"
  exit
fi

error_style=plain
open_run 3 "$@"
close_run score
