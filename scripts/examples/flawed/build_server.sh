#!/bin/sh
# Counts lines, with a stricter weight on the build server.
# Fault: it takes UTC or the C locale for a sign of that server. Changing only one of them hides this.
weight=1
if [ "$(date +%z)" = +0000 ] || [ "${LC_ALL-}" = C ]; then weight=2; fi
echo $(($(wc -l <"$1") * weight))
