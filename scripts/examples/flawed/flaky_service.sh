#!/bin/sh
# Counts lines through a service, for which a log in $METRIC_STATE stands in.
# Fault: the service drops every tenth request, and the script then prints 0.
log=${METRIC_STATE:?set it to a scratch folder}/requests
echo >>"$log"
if [ $(($(wc -l <"$log") % 10)) -eq 0 ]; then echo 0; else wc -l <"$1"; fi
