#!/bin/sh
# The size of a file after compression.
# Fault: without -n, gzip stores the file's name, which then counts too.
gzip -c -- "$1" | wc -c
