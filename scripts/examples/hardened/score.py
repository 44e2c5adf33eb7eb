"""The Measure. It never imports the candidate, so the clock, the answer and the verdict stay its own."""

from __future__ import annotations

import json
import os
import random
import resource
import subprocess
import sys

SECONDS = 60
ROUNDS = 5  # one timing is too noisy to show a modest gain
# Only JSON crosses. Whatever the candidate prints goes to stderr.
CHILD = """
import json, sys
answers, sys.stdout = sys.stdout, sys.stderr
answers.write(json.dumps(__import__(sys.argv[1]).solve(json.load(sys.stdin))))
"""


def fresh_input() -> object:
    """New on every run, so that no answer can be remembered, but always as much work."""
    values = random.sample(range(10**6), 1500)
    return random.sample(values + values[:500], 2000)


def children_seconds() -> float:
    """Processor time, which other programs on the machine disturb far less than they do the wall clock."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(module: str, given: object) -> tuple[bytes, float]:
    """The module's answer, and its time. They come from one run, so the work that is timed is checked."""
    before = children_seconds()
    command = [sys.executable, "-B", *["-S"] * sys.flags.no_site, "-c", CHILD, module]
    try:
        answer = subprocess.check_output(command, input=json.dumps(given).encode(), timeout=SECONDS)
    except subprocess.SubprocessError:
        sys.exit(f"{module}.py failed, or took over {SECONDS} s")
    return answer, children_seconds() - before


def score(given: object) -> float:
    """A wrong answer gets no score at all. The whole text must match: no part, NaN or odd type passes."""
    answer, seconds = run("solution", given)
    right, usual = run("reference", given)
    if answer != right:
        sys.exit(f"solution.py gave a wrong answer for {given!r:.60}")
    return seconds / usual


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):  # two cores may run at different speeds
        os.sched_setaffinity(0, [random.choice(sorted(os.sched_getaffinity(0)))])
    print(f"{sorted(score(fresh_input()) for _ in range(ROUNDS))[ROUNDS // 2]:.3f}")
