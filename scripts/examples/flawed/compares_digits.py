#!/usr/bin/env python3
# How many records end with the number that is their reference.
# Fault: it compares text, so 42.00 is not 42, and 742 is.
import json
import sys

with open(sys.argv[1], encoding="utf-8") as file:
    records = [json.loads(line) for line in file]
print(sum(record["output"].rstrip(" .").endswith(record["reference"]) for record in records))
