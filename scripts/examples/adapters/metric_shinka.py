#!/usr/bin/env python3
"""The score that ShinkaEvolve gives a program, from the task's own evaluation script.

usage: metric_shinka.py EVALUATE.py [ARGUMENT...] PROGRAM|--batch

Higher is better. The script is run with `--program_path` and `--results_dir`, after your ARGUMENTs. The score
is `combined_score` in the metrics.json that it writes. A program that correct.json does not call correct gets
no score, as it can never be ShinkaEvolve's best. What the script prints goes to stderr.

Run it with the Python that has the script's own packages.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from typing import Any

sys.dont_write_bytecode = True  # the next import must leave no __pycache__ in the bundle
import adapter  # noqa: E402


def result_in(folder: str, name: str, key: str) -> dict[str, Any]:
    try:
        with open(os.path.join(folder, name), "rb") as file:
            result = json.load(file)
    except (OSError, ValueError):
        result = None
    if not isinstance(result, dict) or key not in result:
        raise adapter.Unscorable(f"the script wrote no {name} with `{key}` in its --results_dir")
    return result


def load(arguments: list[str]) -> adapter.Score:
    if not arguments:
        adapter.refuse(__doc__)

    def score(program: str) -> float:
        os.stat(program)  # a script may give a missing program a score of 0
        with tempfile.TemporaryDirectory(prefix="shinka-") as results:
            places = ["--program_path", os.path.abspath(program), "--results_dir", results]
            command = [sys.executable, "-B", *arguments, *places]
            subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False)
            verdict = result_in(results, "correct.json", "correct")
            if not verdict["correct"]:
                raise adapter.Unscorable(f"the script calls it incorrect: {verdict.get('error')}")
            return float(result_in(results, "metrics.json", "combined_score")["combined_score"])

    return score


if __name__ == "__main__":
    adapter.main(__doc__, load, takes_options=True)
