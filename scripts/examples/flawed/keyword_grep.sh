#!/bin/sh
# Counts decisions by their keywords.
# Fault: it finds them in comments too.
tr -cs 'A-Za-z0-9_' '\n' <"$1" | grep -cxE 'if|elif|for|while|except|and|or' || true
