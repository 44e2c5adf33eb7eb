#!/bin/sh
# Counts the bytes of a working copy, which it keeps in $METRIC_STATE.
# Fault: it also counts the previous working copy, so the score depends on what was scored before.
state=${METRIC_STATE:?set it to a scratch folder}
touch "$state/current"
mv "$state/current" "$state/previous"
cat <"$1" >"$state/current"
cat "$state/previous" "$state/current" | wc -c
