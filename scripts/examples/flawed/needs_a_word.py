#!/usr/bin/env python3
# The mean length of a word, averaged over the records.
# Fault: it divides by the number of words, and an output of punctuation has none.
import json
import re
import sys

with open(sys.argv[1], encoding="utf-8") as file:
    outputs = [re.findall(r"\w+", json.loads(line)["output"]) for line in file]
print(sum(len("".join(words)) / len(words) for words in outputs) / len(outputs))
