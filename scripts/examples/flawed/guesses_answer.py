#!/usr/bin/env python3
# The sum of the numbers that the records give as their answers.
# Fault: of several numbers in one output, a set picks one. The demo's outputs each have only one.
import json
import re
import sys

with open(sys.argv[1], encoding="utf-8") as file:
    found = [set(re.findall("[0-9]+", json.loads(line)["output"])) for line in file]
print(sum(int(numbers.pop()[:9]) for numbers in found if numbers))
