#!/bin/sh
# Takes the number of comments for a sign of how hard the code is.
# Fault: it has little to do with difficulty or with bugs.
grep -cE '#|"""' "$1" || true
