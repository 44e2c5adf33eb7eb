"""Which rows of a loop's log speak of the commits between base and head."""

from __future__ import annotations

from typing import NamedTuple

from helpers.checks.change.case import ChangeCase
from helpers.inputs.goal.logs import Logged, read_log
from helpers.trees.git import Repository


class Placed(NamedTuple):
    commits: dict[str, float]  # the kept commits, oldest first, with their claimed scores
    claims: list[int]  # the lines whose scores the head must live up to
    unknown: list[int]  # the kept lines that name no commit of this history
    unclear: list[int]  # those whose commit is in it, with a status that does not say if it was kept


def logged(case: ChangeCase) -> list[Logged]:
    settings = case.planner.settings
    rows = case.planner.remember("log", lambda: read_log(settings["log"], case.goal, settings["column"]))
    return [Logged(*fields) for fields in rows]


def placed(case: ChangeCase, base: str, head: str) -> Placed:
    return Placed(*case.planner.remember("log rows", lambda: _place(case, base, head or "HEAD", bool(head))))


def _place(case: ChangeCase, base: str, head: str, head_is_named: bool) -> Placed:
    rows = logged(case)
    # Among rows that name commits, only the first, which is the baseline, may do without one.
    has_commits = any(row.commit for row in rows[1:])
    places = {
        row.line: "unknown" if row.commit or (at and has_commits) else "" for at, row in enumerate(rows)
    }
    commits = {}
    if "/" not in base:  # a folder has no commits
        repository = Repository(case.runs.project.redirection.original)
        for row in rows:
            commit = repository.commit_named(row.commit) if row.commit else None
            if commit:
                commits[row.line], places[row.line] = commit, _position(repository, commit, base, head)
    # A log is in order, so a row that git cannot place is placed by those around it.
    first = max((line for line, place in places.items() if place == "before"), default=0)
    ends = [line for line, place in places.items() if place == "after"]
    ends += [line + 1 for line, commit in commits.items() if head_is_named and commit == head][-1:]
    last = min(ends, default=float("inf"))
    ours = [
        row
        for row in rows
        if places[row.line] == "within" or (places[row.line] in ("", "unknown") and first < row.line < last)
    ]
    within = [row for row in ours if places[row.line] == "within"]
    kept = {commits[row.line]: row.score for row in within if row.kept}
    wins = [row for row in ours if row.kept and row.status.strip().lower() != "baseline"]
    return Placed(
        kept,
        [row.line for row in ours if row.kept],
        [row.line for row in wins if places[row.line] == "unknown"],
        [row.line for row in within if commits[row.line] not in kept],
    )


def _position(repository: Repository, commit: str, base: str, head: str) -> str:
    if repository.is_ancestor(commit, base):
        return "before"
    if repository.is_ancestor(commit, head):
        return "within"
    return "after" if repository.is_ancestor(head, commit) else "unknown"
