"""What check-change.sh is asked about: a snapshot of the project at the base, and the patch to the head."""

from __future__ import annotations

import os
from typing import NamedTuple

from helpers.base.budget import reading_in_time
from helpers.base.errors import HarnessError, clipped
from helpers.base.run import Run
from helpers.inputs.goal.choice import goal_of
from helpers.inputs.goal.model import EVALUATING, Goal
from helpers.inputs.project.ignored_goal import pinned_files, refuse_ignored_goal
from helpers.inputs.project.records import without_records
from helpers.inputs.project.scope import Scope
from helpers.inputs.project.snapshot import Project, described, snapshot_place
from helpers.inputs.shared_paths import shared_paths
from helpers.trees import indexes, revisions
from helpers.trees.copying import write_patch
from helpers.trees.git import Repository
from helpers.trees.ignoring import ignored_in, lies_in
from helpers.trees.patches import Patch, read_file
from helpers.trees.products import CODE, is_installed, looks_built, stem_of
from helpers.trees.sides import GitSides, SidePatches, files_in, folder_sides
from helpers.trees.snapshots import Snapshot, repository_above
from helpers.trees.walking import CACHES, is_within


class Change(NamedTuple):
    project: Project  # its snapshot is the base, and its goal is the base's
    patch: Patch
    base: str  # a commit, or a folder
    head: str  # a commit, or "" for the working tree


def located(run: Run) -> tuple[str, str, str | None]:
    """The goal's file or folder, the real folder that holds it, and the top of its repository."""
    place = os.path.abspath(next(iter(run.request["operands"]), "."))
    if not os.path.exists(place):
        raise HarnessError(f"there is no goal file {place}; correct the path")
    home = os.path.realpath(place if os.path.isdir(place) else os.path.dirname(place))
    return place, home, home if os.path.exists(os.path.join(home, ".git")) else repository_above(home)


def open_change(run: Run) -> Change:
    place, home, top = located(run)
    if os.path.dirname(os.environ.get(EVALUATING, "")) == home:
        raise HarnessError(
            "one of the goal's own commands calls this script, which would never end; skip that call "
            f"where {EVALUATING} is set, as references/loop.md shows"
        )
    repository = Repository(top) if top else None
    base, head = run.settings["base"] or "HEAD", run.settings["head"] or ""
    if os.path.isdir(base) and not (repository and repository.commit_named(base)):
        if head:
            raise HarnessError(
                "--head takes a revision, and --base is a folder; give two revisions, or no --head"
            )
        root, base = os.getcwd() if is_within(home, os.getcwd()) else home, os.path.realpath(base)
        if base == root:
            raise HarnessError("--base is the project itself; name a copy of it from before the change")
        repository = None
    elif repository and top:
        root, head = top, head and _commit(repository, "--head", head)
        base = _fork(run, repository, base, head or _commit(repository, "--base", "HEAD"))
        if not head:
            revisions.refuse_unfinished(repository)
    else:
        raise HarnessError(
            f"{home} is in no git repository; commit the base there, or name a copy of it with --base FOLDER"
        )
    with reading_in_time(run):
        return _read(run, place, root, repository, base, head)


def _read(run: Run, place: str, root: str, repository: Repository | None, base: str, head: str) -> Change:
    copy, shared = snapshot_place(run, root), shared_paths(run, root)
    snapshot, skipped = Snapshot(root, copy, run.folder, shared), [*shared, run.real_folder]
    snapshot.take(lambda name: os.path.join(root, name) != base)
    commits = {}
    if repository:
        checkout = revisions.Checkout(copy)
        before, after = checkout.revision(base), checkout.revision(head) if head else None
        since = revisions.made_at(repository, base)
        sides = GitSides(root, checkout, before, since).to(after, files_in(root, skipped))
        # Bytecode could be trusted for a changed file of the same size, so no side has it.
        cached = {name for name in before.files if set(CACHES).intersection(name.split("/"))}
        sides.back.update(dict.fromkeys(cached))
        indexes.stand_at(checkout, before, cached)
        commits = indexes.commits_by_tree(checkout, before, after)
    else:
        sides = folder_sides(root, base, skipped, run.folder)
    _count_as_tracked(sides, pinned_files(run), root, is_working=not head)
    if run.settings["log"]:  # it may hold the goal's direction, and the user has vouched for it
        sides.back.pop(os.path.relpath(os.path.realpath(run.settings["log"]), root), None)
    snapshot.rewrite(sides.back)
    write_patch(dict.fromkeys(_built_for_one_side(copy, sides)), copy)
    goal = goal_in(run, copy, root, place)
    # A rule that the change may have written must not slip code into both sides.
    hidden = {name for name in sides.unsure if name.endswith(CODE) and not looks_built(copy, name)}
    hidden = {name for name in hidden if not any(name in one for one in (*goal.files, *_commands(goal)))}
    if hidden:
        snapshot.rewrite(dict.fromkeys(hidden))
        run.note(
            "this new code is ignored by a rule that the base lacks, so neither side has it: "
            + clipped(", ".join(sorted(hidden)), 200)
        )
    project = described(run, goal, goal.measure or goal.evaluator, root, sides.ignored, commits)
    if "baseline" not in run.request["checks"]:  # `loop.sh start` pins these files as they are
        refuse_ignored_goal(project, sides.is_unchanged)
    patch = _judged(run, project, sides.forward)
    return Change(project, patch if head else _committable(run, project, patch, sides), base, head)


def _committable(run: Run, project: Project, patch: Patch, sides: SidePatches) -> Patch:
    """The patch without new files that the head's rules ignore, as no commit would hold them.

    One that is out of bounds stays, so that `bounds` can name it.
    """
    added = {name for name in patch if sides.back.get(name) is None}
    ignored = ignored_in(project.redirection.original, run.folder) if added else set()
    scope = Scope(project)
    dropped = {name for name in added if lies_in(name, ignored) and not scope.forbids(name)}
    return {name: file for name, file in patch.items() if name not in dropped}


def _built_for_one_side(copy: str, sides: SidePatches) -> list[str]:
    """The ignored products of sources that only one side has.

    No build of the other side would remove them, and a measure might count them.
    """
    lone = (n for n, file in sides.forward.items() if not file or not os.path.lexists(os.path.join(copy, n)))
    stems = {stem_of(name) for name in lone if name.endswith(CODE)}
    alike = (name for name in sides.ignored if stem_of(name) in stems)
    return [n for n in alike if looks_built(copy, n) and not is_installed(copy, os.path.dirname(n))]


def _commands(goal: Goal) -> tuple[str, ...]:
    return goal.measure, goal.evaluator, goal.guard, goal.holdout


def _count_as_tracked(sides: SidePatches, pinned: Patch, root: str, is_working: bool) -> None:
    """Treat the ignored files that a loop pinned as part of the base, and edits to them as the change's."""
    for name, file in pinned.items():
        sides.ignored.discard(name)
        sides.unsure.discard(name)
        sides.back[name], now = file, read_file(os.path.join(root, name))
        sides.forward.pop(name, None)
        if is_working and now != file:
            sides.forward[name] = now


def _judged(run: Run, project: Project, patch: Patch) -> Patch:
    """The patch without reports, logs and caches, which are no part of the change."""
    root = project.redirection.original
    ours = [os.path.realpath(path) for path in (run.settings["report_dir"], run.settings["log"]) if path]
    own = {n: f for n, f in patch.items() if not any(is_within(os.path.join(root, n), one) for one in ours)}
    return without_records(project, own)


def patch_to(run: Run, project: Project, base: str, commit: str) -> Patch:
    """From the base to another commit, as it is judged."""
    checkout = revisions.Checkout(project.snapshot)
    return _judged(run, project, checkout.between(checkout.revision(base), checkout.revision(commit)))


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
    # A clone has a branch of its own only for the one that it checked out.
    commit = repository.commit_named(revision) or repository.commit_named(f"refs/remotes/origin/{revision}")
    if not commit:
        remedy = (
            "commit the starting point first"
            if revision == "HEAD"
            else "name a commit, a branch or a tag that this clone has, or fetch it"
        )
        raise HarnessError(f"{flag}: {repository.folder} has no revision {revision!r}; {remedy}")
    return commit


def _fork(run: Run, repository: Repository, base: str, head: str) -> str:
    """The merge base. What the base's branch has gained since then is no part of the change."""
    commit = _commit(repository, "--base", base)
    fork = repository.merge_base(commit, head)
    if not fork and repository.shallow:
        raise HarnessError(
            f"this shallow clone lacks the commit at which the head left {base}; run `git fetch --unshallow`"
        )
    if fork and fork != commit:
        run.note(f"{base} has commits that the head lacks, so the base is their merge base, {fork[:7]}")
    return fork or commit
