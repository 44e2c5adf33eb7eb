"""`loop.sh hook`: the Stop hook of Claude Code and Codex, and the AfterAgent hook of Gemini CLI."""

from __future__ import annotations

import json
import os
import shlex
from typing import Mapping

from helpers.base.errors import HarnessError, clipped
from helpers.base.run import SKILL, Run
from helpers.base.textfiles import read_bytes
from helpers.commands.loop.state import Loop, started_loop
from helpers.commands.loop.unjudged import beyond_notes, work_since
from helpers.commands.loop.writable import WritableRepository
from helpers.reports.render import publish
from helpers.trees.owned import write_whole
from helpers.trees.patches import File

_MOST_BLOCKS = 5  # in a row; this ends the blocking for an agent that never sets stop_hook_active


def answer(run: Run) -> None:
    try:
        event = dict(json.loads(read_bytes(run.path("event"))))
        reason = "" if event.get("stop_hook_active") else _objection(run, event)
    except (ValueError, TypeError):
        raise HarnessError("stdin holds no Stop event; see references/loop.md") from None
    publish(run, json.dumps({"decision": "block", "reason": reason} if reason else {}))


def _objection(run: Run, event: Mapping[str, object]) -> str:
    folder = str(event.get("cwd") or ".")
    try:
        loop = started_loop(folder if os.path.isdir(folder) else ".")
    except HarnessError:  # the hook may be set for every project
        return ""
    git, stretch = WritableRepository(loop.root), loop.stretch
    if git.branch != stretch.branch:
        return ""
    names = beyond_notes(loop, work_since(run, git, stretch.goal, stretch.kept.commit))
    if not _may_block(loop, event.get("session_id"), bool(names)):
        return ""
    script = shlex.quote(os.path.join(SKILL, "scripts", "loop.sh"))
    return (
        f"This work has not been judged: {clipped(', '.join(names), 200)}. Run `bash {script} step -m "
        "'what you did'`, which keeps it or puts it away, and say what it answered."
    )


def _may_block(loop: Loop, session: object, is_unjudged: bool) -> bool:
    """Whether to block. It counts a session's blocks since the last step or the last clean tree."""
    path = os.path.join(loop.folder, "blocks")
    turn = f"{session!a} {len(loop.stretches)} {len(loop.stretch.steps)}\n".encode()
    blocks = read_bytes(path).splitlines(True).count(turn) + 1 if os.path.exists(path) else 1
    write_whole(loop.folder, {"blocks": File(turn * min(blocks, _MOST_BLOCKS) * is_unjudged)})
    return is_unjudged and blocks <= _MOST_BLOCKS
