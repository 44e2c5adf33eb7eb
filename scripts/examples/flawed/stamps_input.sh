#!/bin/sh
# Counts lines, and marks the file as measured.
# Fault: it changes its input.
wc -l <"$1"
echo '# measured' >>"$1"
