#!/usr/bin/env bash
# A simulated timing: a second for each step, and up to 0.24 more by chance.
printf '%d.%03d\n' "$(grep -c . steps.txt)" $((RANDOM % 241))
