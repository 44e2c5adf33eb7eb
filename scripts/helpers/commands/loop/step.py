"""`loop.sh step`: act on the judge's verdict.

The working tree is written last, and the next step judges it against the last commit in the state. So a
step that is killed loses nothing: at worst, its change is judged again.
"""

from __future__ import annotations

import os
import re
from typing import Any, Mapping

from helpers.base import signals
from helpers.base.errors import HarnessError
from helpers.base.run import Run
from helpers.commands.loop import memory
from helpers.commands.loop.log import write_log
from helpers.commands.loop.standing import standing
from helpers.commands.loop.state import LOCK_DESCRIPTOR, Loop, Step, request_run, started_loop
from helpers.commands.loop.unjudged import beyond_notes, edited_pins, work_since
from helpers.commands.loop.work import Work
from helpers.commands.loop.writable import WritableRepository
from helpers.inputs.project.snapshot import project_at, snapshot_place
from helpers.reports import model, summary
from helpers.reports.render import publish
from helpers.reports.text import one_line
from helpers.trees.copying import write_patch
from helpers.trees.patches import ANY_SIZE, Tree, decode, read_file

_MOST_WARNINGS = 3


def enter(run: Run, *arguments: str) -> None:
    if arguments and arguments[:-1] not in (("-m",), ("--message",)):
        raise HarnessError("`loop.sh step` takes only -m 'TEXT'; its settings are those that start pinned")
    run.save("message.json", "".join(arguments[1:]).strip())
    loop = started_loop()
    loop.tell_bash(run, loop.stretch.goal.home)


def _read(run: Run, loop: Loop) -> tuple[WritableRepository, Work]:
    git, stretch = WritableRepository(loop.root), loop.stretch
    git.held = (LOCK_DESCRIPTOR,)
    kept = stretch.kept.commit
    if git.branch != stretch.branch:
        raise HarnessError(
            f"the loop was started on {stretch.branch or 'a detached HEAD'}, and HEAD has left it; go back "
            "there, or run `loop.sh start` to begin a new stretch here"
        )
    if not git.is_ancestor(kept, "HEAD"):
        raise HarnessError(
            f"the last kept commit is no longer in HEAD's history, as after an amend or a reset; run "
            f"`git reset --soft {kept[:12]}`, which leaves your files as they are, and step again"
        )
    return git, work_since(run, git, stretch.goal, kept)


def _fingerprint(loop: Loop, work: Work) -> list[str]:
    return [work.head, work.tree, _pins_now(loop)]


def _pins_now(loop: Loop) -> str:
    pins = decode(loop.stretch.ignored.encode())
    now = {name: read_file(os.path.join(loop.root, name), ANY_SIZE) for name in edited_pins(loop)}
    return Tree("", {**pins.patch, **now}).encode().decode()


def prepare(run: Run) -> None:
    loop = started_loop()
    stretch, work = loop.stretch, _read(run, loop)[1]
    write_log(loop)  # a step that was killed may not have
    work.refuse_other_repositories()
    if not beyond_notes(loop, work):
        raise HarnessError("there is no change to judge, beyond notes and logs; edit a file, and step again")
    run.save("before.json", _fingerprint(loop, work))
    digest = memory.ignored_digest(loop.root, work.ignored)
    known = {"pinned": stretch.ignored, "digest": digest, "remembered": memory.usable(stretch.memory, digest)}
    request_run(run, stretch.request, {"base": stretch.kept.commit}, **known)


def decide(run: Run) -> int:
    report = model.build(run)
    if "error" in report:
        raise HarnessError(one_line(report["error"], 1000))
    loop = started_loop()
    git, work = _read(run, loop)
    if _fingerprint(loop, work) != run.load("before.json"):
        raise HarnessError("the project changed while it was being judged; step again, and wait for it")
    signals.stopping = True  # from here on, a signal lets this step finish
    lines = (_keep if report["pass"] else _revert)(run, loop, git, work, report)
    goal, kept = project_at(snapshot_place(run, loop.root)).goal, loop.stretch.kept
    lines.append(standing(goal, kept.score, kept.unit))
    publish(run, "\n".join(one_line(line, 700) for line in lines if line))
    return 0 if report["pass"] else 1


def _findings(report: Mapping[str, Any], verdict: str) -> list[summary.Finding]:
    return [finding for _, finding in summary.placed(report) if finding["verdict"] == verdict]


def _score(report: Mapping[str, Any]) -> str:
    return "" if report["score_head"] is None else str(report["score_head"])


def _keep(run: Run, loop: Loop, git: WritableRepository, work: Work, report: Mapping[str, Any]) -> list[str]:
    message = run.load("message.json")
    gain = next(one["message"] for one in _findings(report, "PASS") if one["probe"] == "gain")
    warnings = [f"warning: {one['probe']}: {one['message']}" for one in _findings(report, "WARN")]
    commit = work.commit(f"{message or 'Keep a measured gain'}\n\n{one_line(gain, 400)}")
    git.text("reset", "--quiet", commit, "--")
    step = Step(
        "keep", commit, _score(report), message, "; ".join([gain, *warnings]), report.get("score_unit", "")
    )
    known = memory.learnt(run, "head", run.request["digest"])
    loop.save([*loop.stretches[:-1], loop.stretch._replace(ignored=_pins_now(loop)).with_step(step, known)])
    write_log(loop)
    untested = ", ".join(one["probe"] for one in _findings(report, "SKIP") if one["applies"])
    return [
        f"KEPT as {commit[:7]}: {gain}",
        *(f"behaviour: {one['message']}" for one in _findings(report, "PASS") if one["probe"] == "behaviour"),
        *warnings[:_MOST_WARNINGS],
        untested and f"not tested: {untested}",
    ]


def _revert(
    run: Run, loop: Loop, git: WritableRepository, work: Work, report: Mapping[str, Any]
) -> list[str]:
    message, failure, pins = run.load("message.json"), _findings(report, "FAIL")[0], edited_pins(loop)
    reason = f"{failure['probe']}: {failure['message']}"
    work.restore(dry_run=True)
    commit, ref, is_merge = work.put_away(
        f"{message or 'A reverted change'}\n\n{one_line(reason, 700)}", pins
    )
    git.text("reset", "--quiet", loop.stretch.kept.commit, "--")
    step = Step("discard", commit, _score(report), message, reason, report.get("score_unit", ""))
    known = loop.stretch.memory
    if report["score_base"] is not None:
        known = memory.after_revert(run, known, run.request["digest"])
    loop.save([*loop.stretches[:-1], loop.stretch.with_step(step, known)])
    write_log(loop)
    work.restore()
    write_patch(pins, loop.root)
    # A step takes no flags, so say which command does.
    remedy = re.sub(r"--sensitive-to [\w-]+", r"\g<0> to `loop.sh start`", failure["remedy"] or "")
    call = (failure["counterexample"] or {}).get("call") or ""
    return [
        f"REVERTED by {reason}",
        "" if call in reason else f"call: {call}",
        remedy and f"remedy: {remedy}",
        f"to get it back: git cherry-pick --no-commit {'-m1 ' * is_merge}{ref}",
    ]
