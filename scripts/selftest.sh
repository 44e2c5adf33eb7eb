#!/usr/bin/env bash
# Test the harness itself: each sound example metric must raise no alarm, and each flawed one must
# fail the probes named for it, for the intended reason, and no others.
#
# usage: selftest.sh [--list] [CASE...]
#
# With no CASE, every case runs. --list names them, with their examples.
# Your own settings, in the environment or in config.json, play no part.

# shellcheck source=lib/run.sh
. "$(dirname -- "$0")/lib/run.sh"

case " $* " in *" -h "* | *" --help "*) print_header && exit 0 ;; esac

open_scratch
touch "$run_dir/settings.tsv"
case " $* " in *" --list "*) close_run commands.selftest.report:list_cases ;; esac
helper commands.selftest.running:run_cases "$run_dir" "$BASH" "$@"
judge selftest "$run_dir"/{cases,expected,checks,findings}.tsv >"$run_dir/results.tsv"
close_run commands.selftest.report:render
