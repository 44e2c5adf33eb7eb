"""Decide which commits are fixes, and trace the files that they touch back to the snapshot."""

from __future__ import annotations

import re
from collections import Counter
from typing import Dict, NamedTuple, Sequence

from helpers.trees.git import Commit

FIX = r"\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bugs?|defects?|regression|crash(?:es)?)\b"
COSMETIC = (
    r"^(?:docs?|style|chore|tests?|ci|build)(?:\([^)]*\))?!?:"
    r"|\b(?:typos?|spelling|misspell\w*|grammar|wording|docs?|docstrings?|documentation|comments?|readme"
    r"|doctests?|changelog|white ?space|indentation|formatting|reformat\w*|(?:code|coding) style|cosmetic"
    r"|lint\w*|pep ?8|flake8|pyflakes|pylint|pydocstyle|isort|eslint|prettier|clippy|gofmt|rustfmt"
    r"|mypy|typing|type (?:hints?|annotations?))\b|\bfix\w* style$|\bstyle fix"
)
# GitHub's and GitLab's words that close an issue, before #7, owner/name#7, GH-7, or the address.
_CLOSES = re.compile(
    r"(?i)\b(?:fix(?:e[sd]|ing)?|clos(?:e[sd]?|ing)|resolv(?:e[sd]?|ing)):? +(?:(?:issue|bug) +)?"
    r"[(\[]?(?:\S*#|gh-|(?-i:(?!UTF|ISO|SHA)[A-Z]{2,})-|\S+/issues/)[0-9]|(?m:^\W*fix(?:e[sd])?:? +\S*[0-9])"
)
# Prose mentions bugs too freely. But a squashed commit keeps its parts' subjects, as bullets or paragraphs.
_PART = re.compile(r"(?im)^ *[*-] +(.*)|\n\n *((?:bug ?|hot)?fix(?:e[sd])?\b.*)")
_OF_THE_BRANCH = re.compile(r"(?i)\b(?:tests?|ci|build|review|merge|rebase|conflicts?)\b|^\W*fix\w*\W*$")
_FEATURE = re.compile(r"(?i)feat(?:ure)?(?:\([^)]*\))?!?:")
Origins = Dict[str, str]  # a file's path in some commit: its path in the snapshot


class Rules(NamedTuple):
    fix: re.Pattern[str] | None  # None for the default, FIX
    cosmetic: re.Pattern[str] | None  # None leaves nothing out
    max_files: int  # 0 for no limit
    merges: bool
    renames: bool


class Traced(NamedTuple):
    fixes: dict[str, list[str]]  # for each file of the snapshot, the fixes that touched it
    kinds: Counter[str]  # of the commits: other, merge, cosmetic, sweeping, fix
    last_seen: Origins


def _body_says_fix(message: str, cosmetic: re.Pattern[str] | None) -> bool:
    """Whether a commit's body says that it fixes a bug.

    A feature does not count, though it may close issues, and nor does a branch's fix of its own mistakes.
    """
    parts = ("".join(groups) for groups in _PART.findall(message))
    own = (
        part for part in parts if not _OF_THE_BRANCH.search(part) and not (cosmetic and cosmetic.search(part))
    )
    return not _FEATURE.match(message) and (
        bool(_CLOSES.search(message)) or any(re.search(FIX, part, re.IGNORECASE) for part in own)
    )


def kind_of(commit: Commit, rules: Rules) -> str:
    message = commit.message.strip().replace("\r\n", "\n")
    subject = message.partition("\n")[0]
    if rules.fix:
        says_fix = bool(rules.fix.search(commit.message))
    else:
        says_fix = bool(re.search(FIX, subject, re.IGNORECASE)) or _body_says_fix(message, rules.cosmetic)
    if not says_fix:
        return "other"
    if len(commit.parents) > 1 and not rules.merges:
        return "merge"
    if rules.cosmetic and rules.cosmetic.search(subject):
        return "cosmetic"
    return "sweeping" if 0 < rules.max_files < len(commit.changes) else "fix"


def trace(commits: Sequence[Commit], paths: Sequence[str], rules: Rules) -> Traced:
    """Find the fixes of each file. Renames are followed on each branch, as another may be fixing the file."""
    snapshot = {path: path for path in paths}
    fixes: dict[str, list[str]] = {path: [] for path in paths}
    kinds: Counter[str] = Counter()
    children = Counter(parent for commit in commits for parent in commit.parents)
    after: dict[str, Origins] = {}
    origins = snapshot
    for commit in commits:
        # A history that was merged in from elsewhere starts with none of the snapshot's files.
        before, *merged = [after.get(parent, snapshot) for parent in commit.parents] or [{}]
        kind = kind_of(commit, rules)
        kinds[kind] += 1
        for change in commit.changes if kind == "fix" else []:
            if change.edited and not change.added and change.old in before:
                fixes[before[change.old]].append(commit.id)
        origins = after[commit.id] = _moved(commit, before, merged) if rules.renames else before
        children.subtract(commit.parents)
        for parent in commit.parents:
            if not children[parent]:
                after.pop(parent, None)
    return Traced(fixes, kinds, origins)


def _moved(commit: Commit, before: Origins, merged: list[Origins]) -> Origins:
    """The origins after a commit. A deleted file keeps its entry, in case the deletion is reverted."""
    renamed = [change for change in commit.changes if change.old != change.new]
    updates = {change.old: "" for change in renamed}
    updates.update((change.new, before.get(change.old, "")) for change in renamed)
    # Prefer the merged branch's record: it followed each rename, while the merge shows only their sum.
    arrived = [change.new for change in commit.changes if change.added or change.old != change.new]
    updates.update((path, branch[path]) for branch in merged for path in arrived if path in branch)
    if all(before.get(path, "") == origin for path, origin in updates.items()):
        return before
    return {path: origin for path, origin in {**before, **updates}.items() if origin}
