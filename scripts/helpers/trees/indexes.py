"""Make the index and HEAD of a copy agree with its files, for commands that ask git about them."""

from __future__ import annotations

import os
from typing import Collection, Iterable, Mapping

from helpers.trees.git import Repository
from helpers.trees.revisions import Checkout, Revision


def home_of(name: str, homes: Iterable[str]) -> str:
    """The innermost repository that a file lies in."""
    return max((home for home in homes if name.startswith(home)), key=len)


def stand_at(checkout: Checkout, revision: Revision, absent: Collection[str]) -> None:
    """Set the snapshot's index and HEAD to the revision, leaving out the `absent` files."""
    for home, commit in revision.commits.items():
        if checkout.is_checked_out(home):
            repository = checkout.repositories[home]
            repository.trouble("config", "--worktree", "core.sparseCheckout", "false")
            repository.text("read-tree", commit)
            own = [name[len(home) :] for name in absent if revision.files[name].home == home]
            repository.names("update-index", "--force-remove", "--stdin", fed=own)
            if repository.commit_named("HEAD") != commit:
                repository.text("update-ref", "--no-deref", "HEAD", commit)


def commits_by_tree(checkout: Checkout, base: Revision, head: Revision | None) -> dict[str, dict[str, str]]:
    """For each repository, the commits after the base and up to the head, by the ids of their trees."""
    found: dict[str, dict[str, str]] = {home: {} for home in base.commits if checkout.is_checked_out(home)}
    for home, commit in head.commits.items() if head else ():
        if home in found:
            reach = [commit, "^" + base.commits[home]] if not home else ["-1", commit]
            lines = checkout.repositories[home].text("rev-list", "--reverse", "--format=%T", *reach, "--")
            found[home] = dict(zip(lines.split()[2::3], lines.split()[1::3]))
    return found


def stage(copy: str, names: Collection[str], commits: Mapping[str, Mapping[str, str]]) -> None:
    """Add a patch's names to the index. Where that gives a known commit's files, HEAD moves to it."""
    pending = list(names)
    for home in sorted(commits, key=len, reverse=True):
        own = [name[len(home) :] for name in pending if name.startswith(home)]
        pending = [name for name in pending if not name.startswith(home)]
        folder = os.path.join(copy, home)
        if own and os.path.exists(os.path.join(folder, ".git")):
            repository = Repository(folder, os.path.join(folder, ".git"), writes=True)
            # A git filter may fail on a damaged file. That is ignored here, as the goal's commands should
            # find the damage.
            repository.trouble("update-index", "--add", "--remove", "--replace", "--stdin", fed=own)
            commit = commits[home] and commits[home].get(repository.text("write-tree", "--missing-ok"))
            if commit:
                repository.text("update-ref", "--no-deref", "HEAD", commit)
                pending.append(home.rstrip("/"))
