"""What check-change.sh is asked about: a snapshot of the project at the base, and the patch to the head."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from helpers.base.errors import HarnessError
from helpers.base.run import Run
from helpers.inputs.goal.choice import goal_of
from helpers.inputs.goal.model import Goal
from helpers.inputs.project.snapshot import Project, described, snapshot_place
from helpers.trees import revisions
from helpers.trees.copying import write_patch
from helpers.trees.git import Repository
from helpers.trees.patches import Patch, Tree, read_file
from helpers.trees.snapshots import repository_above, take_snapshot
from helpers.trees.walking import CACHES, is_own, is_within, walk

# What running the commands leaves behind, where no .gitignore says so.
_LITTER = re.compile(rf"(?:^|/)(?:{'|'.join(map(re.escape, CACHES))})/|(?:^|/)(?:\.coverage|\.DS_Store)$")


class Change(NamedTuple):
    project: Project  # its snapshot is the base, and its goal is the base's
    patch: Patch
    base: str  # a commit, or a folder
    head: str  # a commit, or "" for the working tree


def open_change(run: Run) -> Change:
    place = os.path.abspath(next(iter(run.request["operands"]), "."))
    if not os.path.exists(place):
        raise HarnessError(f"there is no goal file {place}; correct the path")
    home = os.path.realpath(place if os.path.isdir(place) else os.path.dirname(place))
    top = home if os.path.exists(os.path.join(home, ".git")) else repository_above(home)
    repository = Repository(top) if top else None
    base, head = run.settings["base"] or "HEAD", run.settings["head"] or ""
    if os.path.isdir(base) and not (repository and repository.commit_named(base)):
        if head:
            raise HarnessError(
                "--head takes a revision, and --base is a folder; give two revisions, or no --head"
            )
        root, base = os.getcwd() if is_within(home, os.getcwd()) else home, os.path.realpath(base)
        back = _back_to_folder(root, base, run.folder)
    elif repository and top:
        root, base, head = (
            top,
            _commit(repository, "--base", base),
            head and _commit(repository, "--head", head),
        )
        if not head:
            revisions.refuse_unfinished(repository)
        back = revisions.back_to(repository, base, untracked=not head)
    else:
        raise HarnessError(
            f"{home} is in no git repository; commit the base there, or name a copy of it with --base FOLDER"
        )
    forward = (
        revisions.between(repository, base, head)
        if repository and head
        else {name: read_file(os.path.join(root, name)) for name in back}
    )
    ours = [
        os.path.realpath(path)
        for path in (run.folder, run.settings["report_dir"], run.settings["log"])
        if path
    ]
    idle = {
        name
        for name in (*back, *forward)
        if _LITTER.search(name) or any(is_within(os.path.join(root, name), one) for one in ours)
    }
    snapshot = snapshot_place(run, root)
    outside = take_snapshot(root, snapshot, run.folder, lambda name: os.path.join(root, name) != base)
    write_patch({name: file for name, file in back.items() if name not in idle}, snapshot)
    goal = goal_in(run, snapshot, root, place)
    project = described(goal, goal.measure or goal.evaluator, root, snapshot, outside)
    return Change(project, {name: file for name, file in forward.items() if name not in idle}, base, head)


def goal_in(run: Run, copy: str, root: str, place: str) -> Goal:
    """The goal that `place` names, as it stands in a copy of `root`."""
    home, operands, before = (
        place if os.path.isdir(place) else os.path.dirname(place),
        run.request["operands"],
        os.getcwd(),
    )
    there = os.path.normpath(os.path.join(copy, os.path.relpath(os.path.realpath(home), root)))
    os.chdir(home)
    run.request["operands"] = [] if home == place else [os.path.basename(place)]
    try:
        return goal_of(run, there)
    except HarnessError as error:
        cause = str(error).replace(copy + "/", "")
        raise HarnessError(
            f"{cause} (the goal is read from the base, so it must be committed, or be in that folder)"
        ) from None
    finally:
        os.chdir(before)
        run.request["operands"] = operands


def _commit(repository: Repository, flag: str, revision: str) -> str:
    commit = repository.commit_named(revision)
    if not commit:
        remedy = (
            "commit the starting point first"
            if revision == "HEAD"
            else "name a commit, a branch or a tag that this clone has"
        )
        raise HarnessError(f"{flag}: {repository.folder} has no revision {revision!r}; {remedy}")
    return commit


def _back_to_folder(root: str, base: str, scratch: str) -> Patch:
    if base == root:
        raise HarnessError("--base is the project itself; name a copy of it from before the change")

    def files(folder: str, other: str) -> Patch:
        def wanted(name: str, entry: os.DirEntry[str]) -> bool:
            hidden = (
                entry.name[0] == "."
                and entry.name not in (".git", *CACHES)
                and not os.path.exists(entry.path + "/pyvenv.cfg")
            )
            return (hidden or is_own(name, entry)) and entry.path not in (other, os.path.realpath(scratch))

        return {
            name: file for name, entry in walk(folder, wanted) for file in [read_file(entry.path)] if file
        }

    return Tree("", files(base, root)).patch_from(Tree("", files(root, base)))
