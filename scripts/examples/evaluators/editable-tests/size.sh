#!/bin/sh
awk 'NF { lines++ } END { print lines + 0 }' roman.py
