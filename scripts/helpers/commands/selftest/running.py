"""Run the cases, several at once, and write down what each should have found and what it found."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import time
from typing import Any, NamedTuple, Sequence

from helpers.base import tables
from helpers.base.errors import clipped
from helpers.base.run import Run
from helpers.commands.selftest.case import EXAMPLES, FIXTURES, Case
from helpers.commands.selftest.choice import chosen
from helpers.inputs.settings.resolve import resolve
from helpers.inputs.settings.table import SETTINGS
from helpers.trees.copying import write_tree
from helpers.trees.patches import Tree

_SECONDS_PER_CASE = 300
_COLUMNS = {
    "cases": ("case", "exit", "error", "any_warning", "may_skip"),
    "expected": ("case", "probe", "verdict", "text"),
    "checks": ("case", "check", "verdict"),
    "findings": ("case", "probe", "verdict", "message"),
}


class Running(NamedTuple):
    case: Case
    child: subprocess.Popen[bytes]
    began: float


def run_cases(run: Run, bash: str, *names: str) -> None:
    cases = chosen(names)
    run.save("empty.json", {})
    run.save("cases.json", [case.name for case in cases])
    _make_folders(run.path("folders"))
    cores = resolve(["--config", run.path("empty.json")], {})["settings"]["parallel_jobs"]
    waiting, codes = cases[::-1], {}
    running: list[Running] = []
    try:
        while waiting or running:
            while waiting and len(running) < cores:
                running.append(_start(run, bash, waiting.pop()))
            time.sleep(0.01)
            for started in list(running):
                if started.child.poll() is not None:
                    running.remove(started)
                    codes[started.case.name] = started.child.returncode
                    _show_progress(f"{len(codes)} of {len(cases)} cases")
                elif time.monotonic() - started.began > _SECONDS_PER_CASE:
                    _stop([started])
    finally:
        _stop(running)
        _show_progress("")
    _write_tables(run, cases, codes)


def _make_folders(root: str) -> None:
    """Three small projects, from the demo corpus."""
    corpus = os.path.join(FIXTURES, "corpus")
    for number, name in enumerate(sorted(name for name in os.listdir(corpus) if name.endswith(".py"))[:9]):
        project = os.path.join(root, f"project-{number % 3}")
        os.makedirs(project, exist_ok=True)
        shutil.copyfile(os.path.join(corpus, name), os.path.join(project, name))


def _start(run: Run, bash: str, case: Case) -> Running:
    """Each case has a folder of its own, to work in and to keep a metric's state in."""
    home = run.path("cases", case.name)
    os.makedirs(home)
    run.save(os.path.join(home, ".strict"), True)  # for the example that reads its working directory
    env = {name: value for name, value in os.environ.items() if name.lower() not in SETTINGS}
    env.update(
        PATH=os.path.dirname(sys.executable) + os.pathsep + env.get("PATH", os.defpath),
        TMPDIR=run.folder,
        HARNESS_CONFIG=run.path("empty.json"),
        HARNESS_BYTECODE=run.path("bytecode"),
        REPORT_FORMAT="json",
        PARALLEL_JOBS="1",
        METRIC_STATE=home,
        TZ="UTC",
        LC_ALL="C",
    )
    head = os.path.join(home, "head")
    if case.change:
        files = {name: text.encode() for name, text in case.change.items()}
        write_tree(Tree(os.path.join(EXAMPLES, case.example)).edited(files), head)
    with open(os.path.join(home, "stdout"), "wb") as out, open(os.path.join(home, "stderr"), "wb") as err:
        child = subprocess.Popen(
            [bash, *case.arguments(run.path("folders"))],
            cwd=head if case.change else home,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
            start_new_session=True,
        )
    return Running(case, child, time.monotonic())


def _stop(running: Sequence[Running]) -> None:
    """Stop cases with SIGTERM first, because a script that is killed cannot stop its metric's processes."""
    for started in running:
        started.child.terminate()
    for started in running:
        try:
            started.child.wait(10)
        except subprocess.TimeoutExpired:
            started.child.kill()
            started.child.wait()


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{text:30}\r", end="", file=sys.stderr, flush=True)


def _report(run: Run, case: Case, code: int) -> dict[str, Any]:
    try:
        with open(run.path("cases", case.name, "stdout"), "rb") as stdout:
            report: dict[str, Any] = json.load(stdout)
        return report
    except ValueError:
        with open(run.path("cases", case.name, "stderr"), encoding="utf-8", errors="replace") as stderr:
            said = clipped(" ".join(stderr.read().split()), 400) or "nothing"
        return {"error": f"no report, and exit code {code}; stderr said {said}", "checks": []}


def _write_tables(run: Run, cases: Sequence[Case], codes: dict[str, int]) -> None:
    rows: dict[str, list[Sequence[object]]] = {name: [] for name in _COLUMNS}
    for case in cases:
        name, report = case.name, _report(run, case, codes[case.name])
        any_warning = case.is_evaluator and not case.checks  # nearly every evaluator falls to some tampering
        rows["cases"].append((name, codes[name], report.get("error"), any_warning, case.may_skip))
        rows["expected"] += [(name, probe, verdict, "") for probe, verdict in case.clears.items()]
        rows["expected"] += [(name, probe, "FAIL", text) for probe, text in case.fails.items()]
        rows["expected"] += [(name, probe, "WARN", text) for probe, text in case.warns.items()]
        for check in report["checks"]:
            rows["checks"].append((name, check["name"], check["verdict"]))
            rows["findings"] += [(name, f["probe"], f["verdict"], f["message"]) for f in check["findings"]]
    for table, columns in _COLUMNS.items():
        tables.write(run.path(f"{table}.tsv"), table, columns, rows[table])
