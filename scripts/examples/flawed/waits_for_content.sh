#!/bin/sh
# Counts lines, once the file has been written.
# Fault: it takes an empty file for one that is still on its way, and waits for ever.
until [ -s "$1" ]; do sleep 1; done
wc -l <"$1"
