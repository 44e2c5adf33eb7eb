#!/usr/bin/env python3
# Adds up a cost for each line, which rises with its nesting.
# Fault: its table of costs ends at 20 levels.
import sys

COSTS = [1 + level * level for level in range(20)]
with open(sys.argv[1], "rb") as file:
    print(sum(COSTS[(len(line) - len(line.lstrip(b" "))) // 4] for line in file))
