"""Measure one row in a fresh process."""

from __future__ import annotations

import json
import os
import re

from helpers.base.budget import OUT_OF_TIME, OutOfBudget
from helpers.base.numbers import canonical
from helpers.base.plan import Measured, Row
from helpers.base.run import Run
from helpers.base.textfiles import read_bytes
from helpers.runner import process
from helpers.runner.copies import circumstances_of
from helpers.runner.project_copy import copy_for
from helpers.runner.reading import NotANumber, read_score
from helpers.trees.copying import changes_in
from helpers.trees.patches import decode
from helpers.trees.walking import walk

_LOST = re.compile("(?i)no such file|not found|can(?:no|')t open")


def scored(row: Row, score: str) -> Measured:
    return Measured(row.id, "ok", score, canonical(score))


def stale(row: Row) -> Measured:
    return Measured(row.id, detail=f"{row.subject} was changed during the run; run it again", why="saved")


class Caller:
    def __init__(self, run: Run, hints: bool, pin_seed: bool = True) -> None:
        """With `hints`, an error suggests settings.

        Once the metric has given a number, that would mislead.
        """
        self.run, self.hints = run, hints
        # With one hash seed throughout, only the probe that varies it is blamed for what it changes.
        pinned = pin_seed and not os.environ.get("PYTHONHASHSEED")
        self.env = {**os.environ, "PYTHONHASHSEED": "0"} if pinned else dict(os.environ)
        self.grace = 1.0

    def is_built_in(self, row: Row) -> bool:
        return row.target == "baseline" and not self.run.is_set("baseline_cmd")

    def measure(self, row: Row, timeout: float) -> Measured:
        try:
            return self._measure(row, timeout)
        except OutOfBudget:
            return Measured(row.id, detail=OUT_OF_TIME, why="budget")

    def _measure(self, row: Row, timeout: float) -> Measured:
        if row.target in ("measure", "guard", "holdout", "compare", "replay", "edit"):
            from helpers.runner.goal_calls import call_for_goal

            return call_for_goal(self.run, row, timeout)
        if row.target == "transform":
            return transform(self.run, row, timeout)
        return self._count_lines(row) if self.is_built_in(row) else self.attempt(row, timeout)[0]

    def attempt(self, row: Row, timeout: float) -> tuple[Measured, process.Finished]:
        given = circumstances_of(row)
        if "after" in given:
            there = json.dumps({key: value for key, value in given.items() if key != "after"})
            self.attempt(row._replace(source=given["after"], target="", circumstances=there), timeout)
        command = self.run.settings["baseline_cmd" if row.target == "baseline" else "metric_cmd"]
        with copy_for(self.run, row) as copy:
            command, env = copy.adapted(command, {**self.env, **given.get("env", {})})
            finished = process.call(process.shell(command, copy.path), timeout, copy.cwd, env, self.grace)
            effects = ["modified"] * copy.modified() + ["strays"] * finished.strays
            if copy.is_stale():
                return stale(row), finished
        if finished.strays:
            self.grace = 0.02  # one stray proves the fault, and a full wait on every call would take minutes
        measured = self._read(row, finished, moved="cwd" in given)
        # Without the scratch folder, a message is shorter, and the same in every run.
        detail = measured.detail.replace(os.path.dirname(copy.path) + "/", "")
        times = {"cpu": f"{finished.cpu:.4f}", "wall": f"{finished.wall:.4f}", "code": str(finished.code)}
        return measured._replace(**times, effects=",".join(effects), detail=detail), finished

    def _read(self, row: Row, finished: process.Finished, moved: bool) -> Measured:
        settings, own = self.run.settings, row.target != "baseline"
        if finished.ended != "exit":
            return Measured(row.id, finished.ended, detail=finished.trouble())
        extract = ""
        try:
            score, problem = read_score(finished.stdout, settings["metric_extract"] if own else None), ""
        except NotANumber as error:
            score, problem = "", str(error) if self.hints else error.fact
            extract = error.extract if self.hints else ""
        if finished.code not in (settings["metric_exit_ok"] if own else [0]):
            detail = finished.trouble()
            fixable = own and finished.code > 0 and bool(score or extract)
            if fixable:
                detail += f"; if that is no error, set metric_exit_ok to 0,{finished.code}"
                detail += f"; it {problem}" if problem else ""
            return Measured(row.id, "crash", detail=detail, why="setting" * fixable)
        if problem:
            return Measured(
                row.id, "garbage", detail=problem + finished.last_words(), why="setting" * bool(extract)
            )
        # A pipeline whose script was not found still exits 0, with a number such as 0.
        if moved and _LOST.search(finished.stderr):
            return Measured(row.id, "crash", detail="missed a file" + finished.last_words())
        return scored(row, score)

    def _count_lines(self, row: Row) -> Measured:
        """The built-in baseline. examples/metric_loc.py gives the same count, as a command."""
        if self.run.settings["corpus_unit"] == "file":
            return scored(row, str(_lines_in(row.source)))
        with copy_for(self.run, row) as copy:
            files = (entry.path for _, entry in walk(copy.path, lambda _, entry: entry.name != ".git"))
            return scored(row, str(sum(map(_lines_in, filter(os.path.isfile, files)))))


def _lines_in(path: str) -> int:
    data = read_bytes(path)
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data.decode("utf-16", "replace").encode()
    return sum(map(bool, map(bytes.strip, data[3 * data.startswith(b"\xef\xbb\xbf") :].splitlines())))


def transform(run: Run, row: Row, timeout: float) -> Measured:
    kind = "file" if run.settings["corpus_unit"] == "file" else "folder"
    with copy_for(run, row) as copy:
        destination = os.path.join(copy.home, "destination", row.name)
        os.mkdir(os.path.dirname(destination))
        try:
            done = process.call([circumstances_of(row)["program"], copy.path, destination], timeout)
        except OSError as error:
            return Measured(
                row.id, "crash", detail=f"could not be started ({error.strerror}); check its #! line"
            )
        if done.ended != "exit" or done.code:
            status = "crash" if done.ended == "exit" else done.ended
            return Measured(row.id, status, detail=done.trouble().replace(copy.home + "/", ""))
        if not (os.path.isfile if kind == "file" else os.path.isdir)(destination):
            return Measured(row.id, "garbage", detail=f"wrote no {kind} at DESTINATION")
        if kind == "file":
            made = read_bytes(destination)
        else:
            tree = decode(read_bytes(row.source))
            patch = changes_in(destination, tree)
            made = tree.patched(patch).encode() if patch else read_bytes(row.source)
    with open(run.path("variants", row.id), "wb") as out:
        out.write(made)
    return Measured(row.id, "ok", made=out.name)
