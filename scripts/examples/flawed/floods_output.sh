#!/bin/sh
# Counts lines, once the file has been written.
# Fault: on an empty file, it prints progress for ever.
[ -s "$1" ] || yes 'waiting for the file to be written'
wc -l <"$1"
