#!/bin/sh
# Counts characters.
# Fault: how many bytes make a character is up to the locale.
wc -m <"$1"
