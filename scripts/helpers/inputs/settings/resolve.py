"""Settle every setting, once a run: flag, then environment, then config.json, then the default."""

from __future__ import annotations

import os
import shlex
import sys
import time
from typing import Any, Mapping, Sequence

from helpers.base import tables
from helpers.base.errors import HarnessError, suggestion
from helpers.base.probes import CHECKS
from helpers.base.run import SKILL, Run
from helpers.inputs.settings import values as read
from helpers.inputs.settings.config import read_config
from helpers.inputs.settings.flags import split, value_of
from helpers.inputs.settings.table import (
    LISTS,
    PROJECTS,
    SCRIPTS,
    SETTINGS,
    Setting,
    command_of,
    flag_of,
    settings_of,
)

_OTHER_FLAGS = dict.fromkeys(("config", "only", "skip"), Setting(str, None, ""))


def save(run: Run, script: str, operands: str, *arguments: str) -> None:
    """The `settings` verb. `operands` is how many arguments that are no flags the script takes."""
    command = command_of(script)
    request = resolve(arguments, os.environ, command)
    extra = request["operands"][int(operands) :]
    if extra:
        example = "--measure" if command in PROJECTS else "--metric-cmd"
        raise HarnessError(f"unexpected argument {extra[0]!r}; settings are flags, such as {example} 'CMD'")
    record(run, request)
    for note in request["notes"]:
        run.note(note)
    subjects = {"metric_cmd", "corpus_dir", "labels_csv", "measure", "evaluator_cmd"}
    if not request["sources"].keys() & subjects and _has_own_config(request["config"]):
        run.note("the config.json in this folder was not read; to use it, pass --config config.json")


def _has_own_config(used: str) -> bool:
    try:
        return any(read_config("config.json").values()) and os.path.realpath(
            "config.json"
        ) != os.path.realpath(used)
    except HarnessError:  # there is none, or it is another program's
        return False


def record(run: Run, request: dict[str, Any]) -> None:
    """Write a request where each stage reads it: JSON for Python, a table for awk, a list for bash."""
    run.save("request.json", request)
    plain = [(key, value) for key, value in request["settings"].items() if not isinstance(value, list)]
    tables.write(run.path("settings.tsv"), "settings", ["key", "value"], plain)
    with open(run.path("checks"), "w") as checks:
        checks.writelines(check + "\n" for check in request["checks"])


def resolve(arguments: Sequence[str], env: Mapping[str, str], command: str = "verify") -> dict[str, Any]:
    given, operands = split(arguments, {**SETTINGS, **_OTHER_FLAGS})
    flags = {key: ",".join(texts) if key in LISTS else texts[-1] for key, texts in given.items()}
    for side in (side for side in ("base", "head") if side in flags and not flags[side].strip()):
        raise HarnessError(f"{flag_of(side)} is empty, as after a failed `$(git ...)`; name a revision")
    config_path, config = _config(flags, env)
    settings: dict[str, Any] = {}
    sources: dict[str, str] = {}
    taken = settings_of(command)
    unused = [key for key in flags if key in SETTINGS and command not in SETTINGS[key].commands]
    for key in unused:
        if key not in taken or command == "change":
            users = " and ".join(SCRIPTS[user] for user in SETTINGS[key].commands)
            raise HarnessError(f"{flag_of(key)} is for {users}, not {SCRIPTS[command]}; see --help")
    for key, setting in taken.items():
        settings[key] = setting.default
        for text, source, base in (
            (flags.get(key, ""), flag_of(key), ""),
            (env.get(key.upper(), "") if setting.variable else "", key.upper(), ""),
            (config.get(key, ""), config_path, os.path.dirname(config_path)),
        ):
            if text.strip():
                settings[key] = _value(key, text.strip(), source, base)
                sources[key] = source
                break
    _check_together(settings, sources)
    _fill_defaults(settings)
    notes = [f"{flag_of(key)} does not apply to {SCRIPTS[command]}, and is ignored" for key in unused]
    only, skip = read.words(flags.get("only", "")), read.words(flags.get("skip", ""))
    if command in PROJECTS:
        checks = ["evaluator" if command == "audit" else "change"]
        ignored = ", ".join(name for name in only + skip if name in CHECKS)
        notes += [
            f"--only and --skip take probes here, so these checks of verify.sh are ignored: {ignored}"
        ] * bool(ignored)
    else:
        checks = _chosen_checks(only, skip)
    return {
        "settings": settings,
        "sources": sources,
        "checks": checks,
        "only": [name for name in only if name not in CHECKS],
        "skip": [name for name in skip if name not in CHECKS],
        "notes": notes,
        "config": config_path,
        "operands": operands,
        "started": time.time(),
    }


def _config(flags: Mapping[str, str], env: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    named = flags.get("config") or env.get("HARNESS_CONFIG")
    path = os.path.abspath(os.path.expanduser(read.path(named or "{SKILL}/config.json")))
    return path, read_config(path) if named or os.path.exists(path) else {}


def wanted_format(arguments: Sequence[str]) -> str:
    """The report format, as far as it can be told from settings that may be broken."""
    words = [word for argument in arguments for word in argument.split("=", 1)]
    flags = dict(zip(words, words[1:]))
    wanted = flags.get("--report-format") or os.environ.get("REPORT_FORMAT")
    if not wanted:
        try:
            wanted = _config({"config": flags.get("--config", "")}, os.environ)[1].get("report_format")
        except HarnessError:
            return "text"
    return "json" if (wanted or "").strip().lower() == "json" else "text"


def _value(key: str, text: str, source: str, base: str) -> Any:
    reader = SETTINGS[key].reader
    value = value_of(f"{key} (from {source})", text, reader)
    if reader is not read.path:
        return value
    path = os.path.abspath(os.path.join(base, os.path.expanduser(value)))
    kind, exists = ("file", os.path.isfile) if key == "labels_csv" else ("folder", os.path.isdir)
    if not exists(path) and (key != "report_dir" or os.path.lexists(path)):
        problem = f"not a {kind}" if os.path.exists(path) else f"no such {kind}"
        raise HarnessError(f"{key} (from {source}): {problem}: {path}; correct the path")
    return path


def _check_together(settings: Mapping[str, Any], sources: Mapping[str, str]) -> None:
    low, high = settings["declared_min"], settings["declared_max"]
    if low is not None and high is not None and low > high:
        raise HarnessError(
            f"declared_min {low} (from {sources['declared_min']}) is above "
            f"declared_max {high} (from {sources['declared_max']}); swap or correct them"
        )


def _fill_defaults(settings: dict[str, Any]) -> None:
    def bundled(name: str) -> str:
        """-S leaves out the packages that are installed, which can take most of a call to find."""
        script = os.path.join(SKILL, "scripts/examples", name)
        return " ".join(map(shlex.quote, [sys.executable, "-S", script]))

    if settings["metric_cmd"] is None:
        settings["metric_cmd"] = demo = bundled("metric_ast_nodes.py")
        settings["metric_batch_cmd"] = settings["metric_batch_cmd"] or demo + " --batch"
        settings["metric_direction"] = settings["metric_direction"] or "minimize"
    settings["baseline_cmd"] = settings["baseline_cmd"] or bundled("metric_loc.py")
    settings["parallel_jobs"] = settings["parallel_jobs"] or _cores()


def _cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)  # macOS has none
    return min(256, len(affinity(0)) if affinity else os.cpu_count() or 1)


def _chosen_checks(only: list[str], skip: list[str]) -> list[str]:
    for name in only + skip:
        if name not in CHECKS:
            hint = suggestion(name, CHECKS) or "; the checks are " + ", ".join(CHECKS)
            raise HarnessError(f"no check is called {name!r}{hint}")
    chosen = [check for check in CHECKS if check in (only or CHECKS) and check not in skip]
    if not chosen:
        raise HarnessError("--only and --skip leave no check to run; name fewer in --skip")
    return chosen
