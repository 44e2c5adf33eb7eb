#!/bin/sh
# Takes the number of imports for complexity.
# Fault: no amount of added code moves it.
grep -cE '^(import|from) ' "$1" || true
