"""`loop.sh start`: pin the goal, the settings and the commit."""

from __future__ import annotations

import os

from helpers.base.errors import HarnessError, clipped
from helpers.base.run import Run
from helpers.commands.loop import memory
from helpers.commands.loop.log import log_name, write_log
from helpers.commands.loop.standing import shown, standing
from helpers.commands.loop.state import Loop, PinnedGoal, Step, Stretch, request_run
from helpers.commands.loop.unjudged import goal_now, work_since
from helpers.commands.loop.work import Work
from helpers.commands.loop.writable import WritableRepository
from helpers.inputs.project.changes import located
from helpers.inputs.project.ignored_goal import ignored_goal_files
from helpers.inputs.project.snapshot import project_at, snapshot_place
from helpers.inputs.settings import resolve
from helpers.inputs.settings.table import SETTINGS, flag_of
from helpers.inputs.settings.values import as_typed
from helpers.inputs.shared_paths import shared_paths
from helpers.reports.render import publish
from helpers.reports.text import one_line
from helpers.trees.patches import ANY_SIZE, Tree, read_file

# The loop chooses the sides, and how each of its commands reports.
_OUR_CHOICE = ("base", "head", "log", "column", "allow_empty", "report_dir", "report_format")
_NOT_PINNED = (*_OUR_CHOICE, "brief", "keep_scratch")


def enter(run: Run, *arguments: str) -> None:
    resolve.save(run, "check-change.sh", "1", *arguments)
    asked = run.request
    for key in (key for key in _OUR_CHOICE if asked["sources"].get(key) == flag_of(key)):
        raise HarnessError(f"{flag_of(key)} is not for `loop.sh start`; leave it out")
    place, home, root = located(run)
    if not root:
        raise HarnessError(f"{home} is in no git repository; run `git init`, and commit the starting point")
    settings = {key: value for key, value in run.settings.items() if key not in _NOT_PINNED}
    given = [key for key in asked["sources"] if key in settings and "change" in SETTINGS[key].commands]
    pinned = {
        "settings": {**settings, "shared_paths": shared_paths(run, root)},
        "sources": {key: flag_of(key) for key in given},
        "operands": [] if os.path.isdir(place) else [os.path.basename(place)],
        **{key: asked[key] for key in ("only", "skip")},
    }
    run.save("start.json", [root, os.path.relpath(home, root), pinned])
    request_run(run, pinned, {}, checks=["baseline"])
    Loop(root).tell_bash(run, home)


def _clean(run: Run) -> tuple[Loop, PinnedGoal, Work]:
    root, home, pinned = run.load("start.json")
    loop, git, goal = Loop(root), WritableRepository(root), goal_now(root, home, pinned)
    head = git.commit_named("HEAD")
    if not head:
        raise HarnessError(f"{root} has no commit; commit the starting point first")
    work = work_since(run, git, goal, head)
    changed = work.changed() or git.names("diff-tree", "-r", "--name-only", head, work.staged)
    if changed:
        raise HarnessError(
            f"the working tree has changes that are not committed ({clipped(', '.join(changed), 200)}); "
            "commit them if they belong to the starting point, or else stash or ignore them"
        )
    work.refuse_other_repositories()
    log = log_name(goal)
    is_ours = any(log_name(stretch.goal) == log for stretch in loop.stretches)
    if log in git.files(head) or (os.path.lexists(os.path.join(root, log)) and not is_ours):
        raise HarnessError(f"{log} is another run's log, and this loop would write over it; rename it")
    return loop, goal, work


def refuse_dirty_tree(run: Run) -> None:
    run.save("head.json", _clean(run)[2].head)


def pin(run: Run) -> None:
    loop, goal, work = _clean(run)
    git, head = WritableRepository(loop.root), work.head
    if head != run.load("head.json"):
        raise HarnessError("HEAD moved while the baseline was being measured; start again")
    pinned, found = run.load("start.json")[2], run.load("baseline/found.json")
    project = project_at(snapshot_place(run, loop.root))
    files = {name: read_file(os.path.join(loop.root, name), ANY_SIZE) for name in ignored_goal_files(project)}
    ignored = Tree("", files).encode().decode()
    baseline = Step("baseline", head, found["score"], unit=found["unit"])
    known = memory.learnt(run, "base", memory.ignored_digest(loop.root, work.ignored))
    git.exclude([log_name(goal)])
    loop.save([*loop.stretches, Stretch(git.branch, pinned, goal, ignored, ignored, [baseline], known)])
    write_log(loop)
    spread = (
        f"the same in {found['runs']} runs" if known else f"the median of {found['runs']} runs that differ"
    )
    values = {**pinned["settings"], **pinned}
    keys = [*pinned["sources"], *(key for key in ("only", "skip") if pinned[key])]
    settings = [f"{key}={as_typed(values[key])}" for key in keys]
    again = f", as stretch {len(loop.stretches)} of this run" * (len(loop.stretches) > 1)
    lines = [
        f"STARTED at {head[:7]}{again}: the baseline is {shown(baseline.score, baseline.unit)} ({spread})",
        "pinned: " + ", ".join(["the goal", *settings, *files]),
        *["warning: the goal has no Guard; add `- Guard: COMMAND`, such as its tests, and start again"]
        * (not project.goal.guard),
        standing(project.goal, baseline.score, baseline.unit),
        f"next: make one change, then run `loop.sh step -m 'what you did'`; the log is {log_name(goal)}",
    ]
    publish(run, "\n".join(one_line(line, 600) for line in lines))
