"""A counterexample's folder: the files before and after, and a script that measures both again."""

from __future__ import annotations

import os
import shlex
import time
from typing import Any, Iterator, Mapping

from helpers.base.run import SKILL, Run
from helpers.base.textfiles import read_bytes
from helpers.inputs.corpus.artifacts import everything
from helpers.inputs.settings.table import flag_of
from helpers.inputs.shared_paths import shared_paths
from helpers.reports.document import Finding
from helpers.reports.text import example_title, one_line
from helpers.trees.patches import File, decode

SCRIPT = "reproduce.sh"
CALL = "call.json"  # for a counterexample of behaviour: what reproduce.sh replays
PATCH = "change.patch"
SIDES = ("before", "after")
_HOME = "copies/artifact"  # as deep as the copies of a run, for a metric that sees its folder
_FLAGS = ("metric_cmd", "metric_extract", "metric_exit_ok", "metric_timeout")


def example_files(run: Run, check: str, finding: Finding) -> dict[str, File]:
    example, home = finding["counterexample"], run.path(check, "examples", finding["probe"])
    name = example.get("name") or "input"
    if not os.path.exists(f"{home}.after"):
        texts = {side: example[side] for side in SIDES if example.get(side) is not None}
        return {f"{side}/{os.path.basename(name)}": File(_encoded(text)) for side, text in texts.items()}
    script = _replay(finding) if "replay" in example else _script(run, finding, name)
    files = {SCRIPT: File(_encoded("\n".join(script) + "\n"), executable=True)}
    if run.load(f"{home}.{CALL}"):
        files[CALL] = File(read_bytes(f"{home}.{CALL}"))
    if example["patch"]:
        files[PATCH] = File(_encoded(example["patch"]))
    for side in SIDES:
        tree = decode(read_bytes(f"{home}.{side}"))
        inside = f"{side}/{name}/" if example.get("folder") else f"{side}/"
        files[inside] = File()
        files.update({inside + inner: tree.file(inner) or File() for inner in tree.sizes()})
    return files


def _opening(finding: Finding, usage: str) -> Iterator[str]:
    yield "#!/usr/bin/env bash"
    yield f"# {one_line(finding['probe'], 100)}: {example_title(finding)}"
    yield f"# Measures it again. {usage}"
    yield """here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)"""
    yield f"cd {shlex.quote(os.getcwd())} || echo 'so the commands run from the current folder' >&2"


def _replay(finding: Finding) -> Iterator[str]:
    """A project's counterexample holds only the files that differ, which are laid over a new copy of it."""
    yield from _opening(finding, "It runs on a copy of today's project: try a mended one with --guard 'CMD'.")
    arguments = " ".join(map(shlex.quote, finding["counterexample"]["replay"]))
    script = shlex.quote(os.path.join(SKILL, "scripts", "check-evaluator.sh"))
    yield f"export HARNESS_ROOT={shlex.quote(finding['counterexample']['root'])}"
    yield f'exec bash {script} --replay "$here" {arguments} "$@"'


def _encoded(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return text.encode("utf-8", "backslashreplace")


def _script(run: Run, finding: Finding, name: str) -> Iterator[str]:
    given = finding["counterexample"].get("circumstances") or {}
    # run-metric.sh chooses its copy's name, place and time, so the script makes the copy when they matter.
    staged = any(key in given.get(side, {}) for side in SIDES for key in ("name", "folder", "mtime", "cwd"))
    values = {key: run.settings[key] for key in _FLAGS if run.settings[key] is not None}
    values["metric_exit_ok"] = ",".join(map(str, values["metric_exit_ok"]))
    project = shlex.quote(run.settings["corpus_dir"]) if run.settings["corpus_unit"] == "project" else ""
    values.update({"corpus_unit": "project"} if project else {})
    if project and run.settings["shared_paths"]:
        values["shared_paths"] = ",".join(shared_paths(run, run.settings["corpus_dir"]))
    flags = " ".join(f"{flag_of(key)} {shlex.quote(str(value))}" for key, value in values.items())
    yield from _opening(
        finding, "Arguments go to run-metric.sh: try a mended metric with --metric-cmd 'CMD'."
    )
    yield f"export PYTHONHASHSEED={shlex.quote(os.environ.get('PYTHONHASHSEED') or '0')}"
    yield "score() {"
    yield f"  bash {shlex.quote(os.path.join(SKILL, 'scripts', 'run-metric.sh'))} \\"
    yield f'    {flags} --metric-in-place={str(staged).lower()} "$@" || echo "no score"'
    yield "}"
    if staged:
        yield 'work=$(mktemp -d "${TMPDIR:-/tmp}/counterexample.XXXXXX") || exit 2'
        yield """trap 'rm -rf "$work"' EXIT"""
    dated = any("mtime" in each for each in given.values())
    usual = _own_time(run, finding["subject"]) if dated else {}
    for side in SIDES:
        first, own = (f'"$here"/{shlex.quote(f"{each}/{name}")}' for each in ("before", side))
        # Of a project, the sides hold only the files that differ from it.
        source = f"{project} {first} {own}" if project and not staged else project or own
        steps = _steps(source, name, {**usual, **given.get(side, {})}, staged)
        yield from (f"printf '{side}: '", "(", *("  " + step for step in steps), ")")


def _own_time(run: Run, subject: str) -> dict[str, float]:
    """The control had the artifact's modification time, which its saved copy has lost."""
    paths = (artifact.path for artifact in everything(run) if artifact.subject == subject)
    return next(({"mtime": os.path.getmtime(path)} for path in paths), {})


def _steps(source: str, name: str, given: Mapping[str, Any], staged: bool) -> Iterator[str]:
    for key in sorted(given.keys() - {"env", "name", "folder", "mtime", "cwd", "later"}):
        yield f"# In the run only, not here: {one_line(f'{key} = {given[key]}', 200)}"
    if given.get("later"):
        yield f"sleep {shlex.quote(str(given['later']))}"
    path = source
    if staged:
        inner = os.path.normpath(os.path.join(_HOME, given.get("folder", ""), given.get("name", name)))
        path = f'"$work"/{shlex.quote(inner)}'
        yield f'rm -rf "$work/copies" && mkdir -p "$work"/{shlex.quote(os.path.dirname(inner))} "$work/empty"'
        yield f"cp -pR {source} {path}"
    if given.get("mtime"):
        stamp = time.strftime("%Y%m%d%H%M.%S", time.gmtime(float(given["mtime"])))
        yield f"TZ=UTC0 find {path} -exec touch -t {stamp} {{}} +"
    if given.get("cwd"):
        yield 'cd "$work/empty" || exit 2'
    for variable, value in given.get("env", {}).items():
        yield f"export {shlex.quote(f'{variable}={value}')}"
    yield f'score "$@" -- {path}'
