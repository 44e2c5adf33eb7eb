#!/bin/sh
# Counts bytes.
# Fault: comments, layout and the length of names all count, so minifying wins.
wc -c <"$1"
