#!/bin/sh
# Counts lines, and remembers each count in $METRIC_STATE.
# Fault: the cache is keyed by the path, so an edited file keeps its old score.
entry=${METRIC_STATE:?set it to a scratch folder}/$(printf %s "$1" | cksum | tr ' ' -)
[ -f "$entry" ] || wc -l <"$1" >"$entry"
cat "$entry"
