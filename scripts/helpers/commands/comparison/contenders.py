"""Read compare.sh's operands, and give each metric a run of its own inside the comparison's."""

from __future__ import annotations

import os
import re
import shlex
import time
from typing import Any, NamedTuple

from helpers.base.errors import HarnessError, clipped, suggestion
from helpers.base.run import SKILL, Run
from helpers.inputs.settings.resolve import record, resolve
from helpers.inputs.settings.table import SETTINGS, flag_of

MAX_METRICS = 26  # one for each default name, A to Z
_LONGEST_NAME = 30
BASELINE = "baseline"
_CLOSING_SECONDS = 1.0  # for the paired tests and the report
# The rest is shared: metrics can only be compared on the same artifacts, labels and thresholds.
_OWN_SETTINGS = [
    key for key in SETTINGS if key.startswith(("metric_", "declared_", "sensitive_")) and key != "metric_cmd"
]
_DIRECTION = r"(?i:m(?:in|ax)imi[sz]e)"
_SETTING = r"""[a-z_]+=(?:'[^']*'|"[^"]*"|[^\s'"])*?"""
# No command starts with a word that ends in a colon, whereas NAME=CMD would read as `VAR=x cmd`.
_PREFIX = re.compile(rf"\s*((?:{_SETTING}|\w[\w.+-]*)(?:\s+(?:{_DIRECTION}|{_SETTING}))*):(?:\s+|\Z)")


class Contender(NamedTuple):
    name: str
    run: Run


def contenders(run: Run) -> list[Contender]:
    return [Contender(name, Run(run.path(folder))) for name, folder in run.load("contenders.json")]


def read_operand(operand: str, default_name: str) -> tuple[str, dict[str, str]]:
    """
    >>> read_operand("index maximize: ./index.sh", "A")
    ('index', {'metric_direction': 'maximize', 'metric_cmd': './index.sh'})
    """
    prefix = _PREFIX.match(operand)
    name, own = default_name, {}
    for word in shlex.split(prefix.group(1).replace("\\", "\0")) if prefix else []:
        key, equals, value = word.replace("\0", "\\").partition("=")
        if re.fullmatch(_DIRECTION, word):
            own["metric_direction"] = word
        elif not equals:
            name = word
        elif key in _OWN_SETTINGS:
            own[key] = value
        else:
            hint = (
                "; give it as a flag, for all of them" if key in SETTINGS else suggestion(key, _OWN_SETTINGS)
            )
            raise HarnessError(f"metric {name}: {key!r} is not a setting of one metric{hint}")
    own["metric_cmd"] = operand[prefix.end() if prefix else 0 :].strip()
    if not own["metric_cmd"]:
        raise HarnessError(f"metric {name} has no command; write it as 'CMD' or 'NAME: CMD'")
    if len(name) > _LONGEST_NAME:
        raise HarnessError(f"the name {clipped(name, 40)!r} is over {_LONGEST_NAME} characters; shorten it")
    return name, own


def open_runs(run: Run, *arguments: str) -> None:
    operands = run.request["operands"]
    if not 2 <= len(operands) <= MAX_METRICS:
        raise HarnessError(
            f"compare.sh takes 2 to {MAX_METRICS} commands, each in quotes, not {len(operands)}: "
            "compare.sh 'CMD A' 'CMD B'"
        )
    if run.request["sources"].get("metric_cmd") == flag_of("metric_cmd"):
        raise HarnessError("compare.sh takes no --metric-cmd; give each command as an argument of its own")
    shared = list(arguments[: arguments.index("--")] if "--" in arguments else arguments)
    requests: dict[str, dict[str, Any]] = {}
    for index, operand in enumerate(operands):
        name, own = read_operand(operand, chr(ord("A") + index))
        if name in (*requests, BASELINE):
            raise HarnessError(f"the name {name!r} is taken; give each metric another, as 'NAME: CMD'")
        requests[name] = _request(name, shared, own)
    _agree_on_accepted(run, list(requests.values()))
    if run.settings["report_dir"]:
        _check_destination(run)
    folders = {name: f"metric-{index:02}" for index, name in enumerate(requests)}
    for name, folder in folders.items():
        record(Run(run.path(folder)), requests[name])
        # Whatever stops one metric's run stops the comparison, and is reported by it.
        os.symlink(run.path("errors.tsv"), run.path(folder, "errors.tsv"))
    run.save("contenders.json", list(folders.items()))


def _request(name: str, shared: list[str], own: dict[str, str]) -> dict[str, Any]:
    try:
        request = resolve(shared + [f"{flag_of(key)}={value}" for key, value in own.items()], os.environ)
    except HarnessError as error:
        raise HarnessError(f"metric {name}: {error}") from None
    request["sources"].update(dict.fromkeys(own, f"metric {name}"))
    # A shared metric_batch_cmd is the long-lived form of some other metric.
    for key in {"report_dir", "metric_batch_cmd"} - own.keys():
        request["settings"][key] = None
        request["sources"].pop(key, None)
    request["settings"].update(require_complete=False, keep_scratch=False)  # these are the comparison's
    return request


def _agree_on_accepted(run: Run, requests: list[dict[str, Any]]) -> None:
    """The accepted column has one direction, even where the metrics have two."""
    directions = {request["settings"]["metric_direction"] or "minimize" for request in requests}
    if len(directions) > 1 and not run.settings["accepted_direction"]:
        assumed = run.settings["metric_direction"] if run.is_set("metric_direction") else "minimize"
        for request in requests:
            request["settings"]["accepted_direction"] = assumed


def _check_destination(run: Run) -> None:
    from helpers.reports.files import check_destination

    demo = None if run.settings["labels_csv"] else os.path.join(SKILL, "scripts", "fixtures", "corpus")
    check_destination(run, run.settings["corpus_dir"] or demo)


def start_clock(run: Run, folder: str) -> None:
    """Give the next metric an equal share of what is left of time_budget."""
    own = Run(folder)
    own.request["started"] = time.time()
    if run.settings["time_budget"] is not None:
        waiting = sum(not os.path.exists(other.run.path("verdicts.tsv")) for other in contenders(run))
        left = run.request["started"] + run.settings["time_budget"] - time.time()
        own.settings["time_budget"] = round(max(0.01, (left - _CLOSING_SECONDS) / waiting), 2)
    record(own, own.request)
