#!/bin/sh
# Counts lines.
# Fault: the path is not quoted, so a space splits it in two.
# shellcheck disable=SC2086
awk 'END { print NR }' $1
