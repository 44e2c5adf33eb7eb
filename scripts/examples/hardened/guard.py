"""The Guard: the cases that a random input is unlikely to hold. They too run in a child process."""

from score import score

for case in ([], [0, -1, 0, 10**20, -1]):
    score(case)
