"""The command to run after this one, built from the user's own flags."""

from __future__ import annotations

import os
import shlex
from typing import Any, Mapping

from helpers.base.run import Run
from helpers.inputs.settings import values
from helpers.inputs.settings.flags import split
from helpers.inputs.settings.table import SETTINGS, Setting, command_of, flag_of

_MORE_TIME = 4  # times the budget that ran out
_FLAGS = {**SETTINGS, **dict.fromkeys(("config", "only", "skip"), Setting(str, None, "", ()))}


def next_command(run: Run, report: Mapping[str, Any]) -> str | None:
    """The command, with a comment on its purpose. None after an error, whose message has the remedy."""
    if not run.invocation.script or not report["checks"] or ("error" in report and not report["out_of_time"]):
        return None
    folder, script = os.path.split(run.invocation.script)
    flags, operands = split(run.invocation.arguments, _FLAGS)
    command = command_of(script)

    def line(script: str, purpose: str, **changes: list[str]) -> str:
        words = ["bash", os.path.join(folder, script), *operands]
        for key, texts in {**flags, **changes}.items():
            for text in texts:
                bare = _FLAGS[key].reader is values.switch and text == "on"
                words += [flag_of(key)] if bare else [flag_of(key), text]
        return f"{' '.join(map(shlex.quote, words))}  # {purpose}"

    failed = [check["name"] for check in report["checks"] if check["verdict"] == "FAIL"]
    if failed and command == "verify":
        return line(script, "after the fix", only=failed[:1], skip=[])
    if failed:
        return line(script, "after the fix" if command == "audit" else "after you revert or mend the change")
    if report["out_of_time"]:
        return line(
            script, "for what was left out", time_budget=[f"{_MORE_TIME * run.settings['time_budget']:.10g}"]
        )
    if report["not_run"] and not report["demo"]:
        return line(script, "for what was left out", only=[], skip=[])
    if command == "change":
        return line(script, "after the next change")
    if command == "audit":
        unfit: dict[str, list[str]] = {key: [] for key in flags if "change" not in _FLAGS[key].commands}
        unfit.pop("config", None)
        return line("check-change.sh", "after each change: is the win real?", **{**unfit, "sensitive_to": []})
    if report["demo"] or report["demo_metric"]:
        own = {"metric_cmd": ["CMD"] * report["demo_metric"], "corpus_dir": ["DIR"] * report["demo"]}
        return line(script, "on your own metric and files", **{key: own[key] for key in own if own[key]})
    if run.settings["metric_direction"] is None:
        return line(
            script,
            "can it be gamed? Use maximize if higher is better",
            metric_direction=["minimize"],
            only=["gaming"],
            skip=[],
        )
    flags.clear()
    return line(
        "check-evaluator.sh", "in the project, with its research.md: can the loop's setup be cheated?"
    )
