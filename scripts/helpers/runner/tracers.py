"""Start a command under the tracers of scripts/tracers, and sum up the answers that it gave."""

from __future__ import annotations

import hashlib
import json
import os
import shlex
from typing import Any, Mapping

from helpers.base.numbers import canonical
from helpers.base.plan import Measured, Row
from helpers.base.run import Run
from helpers.base.tables import json_lines
from helpers.runner import process
from helpers.runner.copies import circumstances_of
from helpers.trees.walking import remove
from helpers.values.plain import bytes_in, parts_of

# The parts of an answer that are compared. An error's text and the lines that were reached are not.
_MANY_ROWS = 20
_ANSWER = ("result", "raised", "after", "heard", "owner", "earlier", "missing")


def prepared(
    run: Run, row: Row, command: str, env: Mapping[str, str], copy: str
) -> tuple[str, dict[str, str]]:
    given, home = circumstances_of(row), os.path.join(run.real_folder, "tracers")
    pinned = {"PYTHONHASHSEED": str(given.get("hashing", 0))}
    remove(given.get("out") or _answers_path(run, row))
    if row.target != "replay":

        def joined(name: str, separator: str, ours: str) -> dict[str, str]:
            return {name: separator.join(filter(None, (env.get(name), ours)))}

        return command, {
            **pinned,
            **env,
            **joined("PYTHONPATH", os.pathsep, os.path.join(home, "python")),
            **joined("PYTHONWARNINGS", ",", "ignore::harness_tracer.Started"),
            **joined("NODE_OPTIONS", " ", "--require " + json.dumps(f"{home}/trace.cjs", ensure_ascii=False)),
            "HARNESS_ORDER": given["tracing"],
        }
    start, clean = given["start"], os.path.join(run.real_folder, "replays", row.id)
    os.makedirs(clean, exist_ok=True)
    words = [*start["command"], os.path.join(home, start["tracer"]), given["tracing"]]
    return "exec " + shlex.join(word.replace("{COPY}", copy) for word in words), {
        **env,
        **{name: value.replace("{COPY}", copy) for name, value in start["env"].items()},
        **pinned,
        "TMPDIR": clean,
        "HARNESS_ANSWERS": _answers_path(run, row),
    }


def _answers_path(run: Run, row: Row) -> str:
    return os.path.join(run.real_folder, "variants", row.id)


def answers_of(run: Run, row: Row, done: process.Finished, copy: str) -> Measured:
    """The result of a Compare or a replay. A replay's score is what its calls cost.

    If a case crashed the replay, the answers before that case still count.
    """
    path, given = _answers_path(run, row), circumstances_of(row)
    if row.target == "compare":
        text = done.stdout.replace(copy + "/", "")
        with open(path, "w", encoding="utf-8") as out:
            out.write(text)
        is_ok = done.ended == "exit" and not done.code
        detail = "" if is_ok else done.trouble()
        return Measured(status="ok" if is_ok else "crash", detail=detail, made=path, answers=_digest(text))
    lines = json_lines(path)
    if not lines:
        return Measured(status="crash", detail=done.trouble())
    opening, *replies = lines
    told = [[_told(answer) for answer in reply.get("answers", ())] or reply["void"] for reply in replies]
    unit = given.get("unit", "seconds")
    for reply in replies if unit == "bytes" else ():
        reply[unit] = bytes_in([answer.get("result") for answer in reply["answers"]])
    cost = repr(sum(reply.get(unit, 0) for reply in replies) + opening["loading"] * given.get("loading", 0))
    return Measured(
        "", "ok", cost, canonical(cost), made=path, answers=_digest([told, opening["interfaces"]])
    )


def digest_of_trace(path: str | None) -> str:
    """A call that only reads a table for the others gives no answer of its own."""
    lines = json_lines(path or "")
    calls = [line for line in lines if "step" in line or "amends" in line]
    loaders, has_read = set(), False
    for line in lines:
        rows = parts_of(line.get("result"))
        if has_read and "step" in line and len(rows) >= _MANY_ROWS and parts_of(rows[0]):
            loaders.add(line["name"])
        is_a_read = line["by"] != "measure" if "read" in line else "amends" in line and "file" in line
        has_read = "step" not in line and (has_read or is_a_read)
    own = [one for one in calls if one.get("name") not in loaders]
    calls = own if any("step" in line for line in own) else calls
    return _digest([[line.get("result"), line.get("raised")] for line in calls]) if path else ""


def _told(answer: Mapping[str, Any]) -> list[Any]:
    return [answer.get(part) for part in (*_ANSWER, *(one for one in answer if one.startswith("state ")))]


def _digest(value: object) -> str:
    return "a" + hashlib.blake2b(json.dumps(value).encode(), digest_size=8).hexdigest()
