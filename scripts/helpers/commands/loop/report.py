"""`loop.sh report`: the judge's report on the whole stretch, with the loop's attempts beside it.

The verdict rests on the pinned start, on HEAD and on fresh runs. The attempts are only shown.
"""

from __future__ import annotations

import os
import shlex
from typing import Any, Iterator, Mapping

from helpers.base import tables
from helpers.base.errors import HarnessError, clipped
from helpers.base.run import Run
from helpers.commands.loop.standing import shown, standing
from helpers.commands.loop.state import Loop, Stretch, request_run, started_loop
from helpers.commands.loop.unjudged import beyond_notes, work_since
from helpers.commands.loop.writable import WritableRepository
from helpers.inputs.project.snapshot import project_at, snapshot_place
from helpers.inputs.settings.flags import split, value_of
from helpers.inputs.settings.table import SETTINGS, flag_of
from helpers.reports import files, model, summary
from helpers.reports.render import render
from helpers.trees.walking import is_within

_FLAGS = {key: SETTINGS[key] for key in ("report_dir", "report_format", "brief", "time_budget", "head")}
_DECISIONS = {"baseline": "start", "keep": "kept", "discard": "reverted"}


def enter(run: Run, *arguments: str) -> None:
    flags, operands = split(arguments, _FLAGS)
    if operands:
        raise HarnessError(f"unexpected argument {operands[0]!r}; the goal is the one that start pinned")
    given = {key: value_of(flag_of(key), texts[-1], _FLAGS[key].reader) for key, texts in flags.items()}
    if "report_dir" in given:
        given["report_dir"] = os.path.abspath(os.path.expanduser(given["report_dir"]))
    loop = started_loop()
    git, stretch = WritableRepository(loop.root), loop.stretch
    start, latest = stretch.steps[0].commit, git.text("rev-parse", "HEAD")
    head = git.commit_named(given.get("head") or latest)
    if not head or (head != latest and (head == start or not git.is_ancestor(start, head))):
        raise HarnessError(f"--head must name a commit after the start, {start[:7]}; the log lists them")
    # A budget that suits one step in an agent's call is too small for a whole run.
    settings = {"base": start, "time_budget": None, **given, "head": head}
    request_run(run, stretch.request, settings, pinned=stretch.ignored_at_start)
    if "report_dir" in given:
        files.check_destination(run, None)
        _keep_out_of_commits(git, os.path.realpath(given["report_dir"]))
    _write_attempts(run, loop, git)
    if not git.is_ancestor(start, head):
        raise HarnessError(f"the start, {start[:7]}, is not in HEAD's history; check out the loop's branch")
    unjudged = beyond_notes(loop, work_since(run, git, stretch.goal, latest))
    if head == start:
        hint = "; run `loop.sh step` on the work that is waiting" if unjudged else ""
        raise HarnessError(f"nothing has been kept since the start, so there is no gain to measure{hint}")
    if unjudged:
        run.note(f"this work is not committed, and is left out: {clipped(', '.join(unjudged), 200)}")
    if head != latest:
        run.note(f"the commits after {head[:7]} are left out, as --head asks")
    elif head != stretch.kept.commit:
        run.note(f"HEAD is not the last commit that a step kept, which is {stretch.kept.commit[:7]}")
    loop.tell_bash(run, stretch.goal.home)


def _keep_out_of_commits(git: WritableRepository, folder: str) -> None:
    """Exclude a report inside the project from git, or the next step would judge it as part of a change."""
    if is_within(folder, git.folder):
        paths = (os.path.join(folder, name) for name in (*files.FORMATS, files.EXAMPLES))
        git.exclude([os.path.relpath(path, git.folder) for path in paths])


def _write_attempts(run: Run, loop: Loop, git: WritableRepository) -> None:
    """Write a table of attempts for each stretch.

    The latest comes first, as it is the one that is measured.
    """
    stretches = list(enumerate(loop.stretches, 1))
    for number, stretch in stretches[:0:-1]:
        between = "; ".join(_differences(git, loop.stretches[number - 2], stretch)) or "nothing"
        run.note(f"stretch {number} began with a new start, which changed, unjudged: {clipped(between, 220)}")
    if stretches[1:]:
        run.note(
            f"only stretch {len(stretches)} is measured afresh; the others are shown as they were logged"
        )
    with open(run.path("sections.tsv"), "wb") as sections:
        for number, stretch in reversed(stretches):
            title = f"Attempts of stretch {number}" if stretches[1:] else "Attempts"
            rows = [
                (
                    at,
                    _DECISIONS[step.status],
                    shown(step.score, step.unit),
                    step.commit[:7],
                    step.description,
                    step.reason,
                )
                for at, step in enumerate(stretch.steps)
            ]
            tables.write(run.path("table"), title, ("step", "was", "score", "commit", "change", "why"), rows)
            with open(run.path("table"), "rb") as table:
                sections.write(table.read())
    scores = [(step.status, step.score) for step in loop.stretch.steps]
    tables.write(run.path("steps.tsv"), "steps", ("status", "score"), scores)


def _pins(stretch: Stretch) -> dict[str, object]:
    """The goal's fields and the settings that a stretch pinned, by the names that users know."""
    request = stretch.request
    settings = {**request["settings"], "only": request["only"], "skip": request["skip"]}
    return {**stretch.goal.fields, **{flag_of(key): value for key, value in settings.items()}}


def _differences(git: WritableRepository, old: Stretch, new: Stretch) -> Iterator[str]:
    before, after = _pins(old), _pins(new)
    names = [name for name in after if before.get(name) != after[name]]
    if names:
        yield ", ".join(names)
    if old.ignored != new.ignored_at_start:
        yield "the goal's ignored files"
    if git.commit_named(old.kept.commit):
        changed = git.names("diff-tree", "-r", "--name-only", old.kept.commit, new.steps[0].commit)
        yield from [", ".join(changed)] * bool(changed)


def publish_report(run: Run) -> int:
    loop = started_loop()
    statuses = [step.status for step in loop.stretch.steps]
    about = {"steps": f"{statuses.count('keep')} kept, {statuses.count('discard')} reverted"}
    report = model.build(run)
    for _, finding in summary.placed(report):
        if finding["probe"] == "gain" and finding["verdict"] != "SKIP":
            about["gain"] = finding["message"]
    if report["pass"]:
        goal = project_at(snapshot_place(run, loop.root)).goal
        about["now"] = standing(goal, str(report["score_head"]), report.get("score_unit", ""))
    run.save("about.json", {**run.load("about.json"), **about})
    run.save("change/keys.json", {**run.load("change/keys.json", {}), **_way_on(run, loop, report)})
    return render(run)


def _way_on(run: Run, loop: Loop, report: Mapping[str, Any]) -> dict[str, Any]:
    """The report's `next` and, after a FAIL, the `suspects`: the commits that changed the file at fault."""
    failures = [finding for _, finding in summary.placed(report) if finding["verdict"] == "FAIL"]
    if not failures:
        return {}
    git, start, head = WritableRepository(loop.root), run.settings["base"], run.settings["head"]

    def commits(*paths: str) -> list[str]:
        span = ("--first-parent", "--reverse", f"{start}..{head}")
        return git.text("--literal-pathspecs", "rev-list", *span, "--", *paths).split()

    suspects = commits(*filter(None, [failures[0]["subject"]])) or commits()
    last, script = suspects[-1], f"bash {shlex.quote(run.invocation.script)}"
    if suspects[1:]:
        command = (
            f"{script} report --brief --head {suspects[-2][:12]}  # if this passes, {last[:7]} is at fault"
        )
    else:
        command = (
            f"git revert --no-edit {last[:12]}  # then run `loop.sh start` again, with the same settings"
        )
    return {"suspects": [_described(loop.stretch, commit) for commit in reversed(suspects)], "next": command}


def _described(stretch: Stretch, commit: str) -> str:
    for number, step in enumerate(stretch.steps):
        if step.commit == commit:
            return f"step {number} ({', '.join(filter(None, [commit[:7], clipped(step.description, 60)]))})"
    return f"{commit[:7]} (committed by hand)"
