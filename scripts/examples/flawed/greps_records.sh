#!/bin/sh
# How many records have an output that equals their reference.
# Fault: it matches JSON with a pattern, which knows one order of keys and one spacing.
grep -c '"output": \("[^"]*"\), "reference": \1' "$1" || true
