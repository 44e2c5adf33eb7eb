#!/bin/sh
# Counts lines, under a watchdog when the file is large.
# Fault: it never stops the watchdog.
lines=$(wc -l <"$1")
[ "$lines" -lt 5000 ] || sleep 20 &
echo "$lines"
