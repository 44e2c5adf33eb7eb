"""The `measure` verb: answer every row of a check's plan that has no measurement yet."""

from __future__ import annotations

import os
import sys
import time
from typing import Iterator

from helpers.base import signals, tables
from helpers.base.budget import OUT_OF_TIME, OutOfBudget, share_of
from helpers.base.errors import HarnessError
from helpers.base.plan import Measured, Row, read_measured, read_plan
from helpers.base.run import Run
from helpers.inputs.corpus.artifacts import MOST_COPIES, corpus_facts
from helpers.runner.calls import Caller, scored, stale
from helpers.runner.copies import circumstances_of
from helpers.runner.parallel import in_parallel
from helpers.runner.project_copy import copy_for
from helpers.runner.reading import NotANumber, read_score

# After this many time-outs in a run, a batch gives up at its next time-out.
PATIENCE = 3
_GAVE_UP = "not tried, because the metric kept timing out; fix the hang, or raise metric_timeout"
# A check's first batch, or a later one of at least _SWEEP_ROWS rows, may use only this part of the check's
# time. The rest is kept for finding what caused a difference.
_FIRST_BATCH = 0.7
_SWEEP_ROWS = 100
_SWEEPS = ("invariance", "monotonicity", "gaming")  # the checks in which the order of calls means nothing
_WORKER_FAULTS = 3  # after so many, only fresh processes are used
# A call that has started may run on to this multiple of its check's share, plus a few seconds.
_OVERRUN, _OVERRUN_SECONDS = 2.5, 2


def measure(run: Run, check: str) -> None:
    Batch(run, check).finish()


def _middle(results: list[Measured]) -> Measured:
    """The median measurement. If a run was not reached, that run stands for them all."""
    scored = sorted((one for one in results if one.status == "ok"), key=lambda one: float(one.exact or 0))
    unreached = [one for one in results if one.status == "unreached"]
    return (unreached or scored[len(scored) // 2 :] or results)[0]


class Batch:
    def __init__(self, run: Run, check: str) -> None:
        self.run, self.check, self.caller = run, check, Caller(run, hints=check == "preflight")
        self.results = read_measured(run, check)
        self.share = share_of(run, check)
        self.rows = [row for row in read_plan(run, check) if row.id not in self.results]
        is_search = self.results and len(self.rows) < _SWEEP_ROWS
        is_last = is_search or check in ("validity", "preflight")
        self.last_start = self.share.ends if is_last else self.share.at(_FIRST_BATCH)
        self.is_project = "project" in corpus_facts(run)
        if self.is_project:
            self.rows = self._on_copies(corpus_facts(run).get("copies", run.settings["parallel_jobs"]))
        self.earlier = len(self.results)
        self.known = {fields.pop("key"): Measured(**fields) for fields in tables.read(run.path("known.tsv"))}
        self.already_known = len(self.known)
        self.timeouts = sum(result.status == "timeout" for result in self.known.values())
        self.gave_up = self.last_hung = False
        self.hung_edits: list[str] = []
        self.calls: list[str] = []  # appending is atomic, where += is not
        self.began = time.time()
        self.ended: dict[str, float] = {}
        self.worker_faults: list[str] = []
        self.progress = Progress(check, len(self.rows))

    def _key(self, row: Row) -> str:
        subject = "" if self.is_project else row.subject
        return ascii((row.target, subject, row.source, row.name, row.circumstances))

    def _on_copies(self, copies: int) -> list[Row]:
        """Spread the rows over a few reusable copies of the project, whose paths are equally long."""
        calls = [self._key(row) if row.mode == "shared" else row.id for row in self.rows]
        made = dict.fromkeys(
            call for call, row in zip(calls, self.rows) if row.mode not in ("alias", "alone")
        )
        turns = {call: turn % min(copies, MOST_COPIES) for turn, call in enumerate(made)}
        return [
            row if row.target == "in-place" else row._replace(subject=f"copy {turns.get(call, 0)}")
            for call, row in zip(calls, self.rows)
        ]

    def finish(self) -> None:
        jobs = self.run.settings["parallel_jobs"]
        try:
            for row in filter(self.caller.is_built_in, self.rows):
                self.results[row.id] = self._without_a_call(row) or self.caller.measure(row, 0)
            if self.run.settings["metric_batch_cmd"]:
                in_parallel(self._for_workers(), jobs, self._with_workers)
            # Under a budget, the plan has what matters most first.
            is_free = jobs > 1 and not self.run.settings["time_budget"] and self.check in _SWEEPS
            in_parallel(self._open("shared", "again", "fresh", "worker"), jobs, self._with_processes, is_free)
            in_parallel(self._open("alone"), 1, self._with_processes)
        finally:
            self.progress.clear()
        for row in self._open("alias"):
            self.results[row.id] = _middle([self.results[one] for one in row.repeats.split(",")])._replace(
                id=row.id
            )
        results = (self.results[row.id] for row in self.rows)
        tables.write(self.run.path(self.check, "measured.tsv"), "measured", Measured._fields, results, True)
        learnt = ((key, *result) for key, result in list(self.known.items())[self.already_known :])
        tables.write(self.run.path("known.tsv"), "known", ("key", *Measured._fields), learnt, append=True)
        self.run.count_calls(len(self.calls))
        for detail in {
            self.results[row.id].detail for row in self.rows if self.results[row.id].why == "saved"
        }:
            self.run.note(detail)
        if self.worker_faults and self.check == "preflight":
            raise HarnessError(
                f"{self.run.named('metric_batch_cmd')} {self.worker_faults[0]}; fix it, or unset it"
            )
        if self.worker_faults:
            self.run.note(
                "a worker of metric_batch_cmd died, hung or printed too much, so metric_cmd was used"
            )

    def _open(self, *modes: str) -> list[Row]:
        return [row for row in self.rows if row.mode in modes and row.id not in self.results]

    def _without_a_call(self, row: Row) -> Measured | None:
        """The row's result if it needs no call: it is known, would be pointless, or comes too late."""
        known = self.known.get(self._key(row))
        if known and (row.mode == "shared" or (known.status == "timeout" and not row.limit)):
            return known._replace(id=row.id)
        control = self.results.get(row.control)
        if control and control.status not in ("ok", "unreached") and row.relation != "finite":
            return Measured(row.id, "moot", detail=control.detail)
        if row.target == "transform" and self.hung_edits.count(row.circumstances) >= PATIENCE:
            return Measured(row.id, "moot")
        if self.last_hung and row.target == "guard" and circumstances_of(row).get("next"):
            return Measured(row.id, "moot", detail="was not run, as the command before it hung")
        if self.gave_up or signals.stopping:
            return Measured(row.id, detail=_GAVE_UP, why="hangs")
        if time.time() >= self.last_start:
            return Measured(row.id, detail=OUT_OF_TIME, why="budget")
        return None

    def _limit(self, row: Row) -> tuple[float, bool]:
        """The seconds that a call may take, and whether time_budget is what sets them."""
        limit = float(row.limit or self.run.settings["metric_timeout"])
        left = min(self.share.last, self.share.at(_OVERRUN) + _OVERRUN_SECONDS) - time.time()
        return min(limit, left), left < limit

    def _keep(self, row: Row, result: Measured) -> None:
        self.results[row.id] = result
        if result.status not in ("unreached", "moot") and not row.limit and row.mode != "worker":
            self.known.setdefault(self._key(row), result)

    def _with_processes(self, rows: Iterator[Row]) -> None:
        for row in rows:
            self._keep(row, self._without_a_call(row) or self._call(row))
            self.ended[row.id] = time.time()
            self.progress.show(len(self.results) - self.earlier)

    def _call(self, row: Row) -> Measured:
        given = circumstances_of(row)
        if "later" in given:
            moment = self.ended.get(row.control, self.began) + given["later"]
            if moment >= self.share.ends:
                return Measured(row.id, detail=OUT_OF_TIME, why="budget")
            time.sleep(max(0.0, moment - time.time()))
        limit, cut_short = self._limit(row)
        result = self.caller.measure(row, limit)
        self.last_hung = result.status == "timeout" and row.target == "measure" and not cut_short
        if row.target == "transform" and result.status == "timeout":
            self.hung_edits.append(row.circumstances)
        if row.target not in ("baseline", "transform", "compare", "replay"):
            self.calls += [row.id] * (2 if "after" in given else 1)
        if result.status == "timeout" and cut_short:
            return Measured(row.id, detail=OUT_OF_TIME, why="budget", wall=result.wall)
        if result.status == "timeout" and not row.limit:
            self.timeouts += 1
            self.gave_up = self.timeouts >= PATIENCE
        return result

    def _for_workers(self) -> list[Row]:
        """The rows for metric_batch_cmd: one for each distinct call. The others reuse these answers later."""
        plain = {
            self._key(row) if row.mode == "shared" else row.id: row
            for row in self._open("shared", "again", "worker")
            if row.target != "baseline" and not row.circumstances and "\n" not in row.name + row.source
        }
        return [row for row in plain.values() if not self._without_a_call(row)]

    def _with_workers(self, rows: Iterator[Row]) -> None:
        """Measure rows through a long-lived worker.

        Its answers count only if it ends with one line printed for each path. Otherwise fresh processes
        measure those rows again.
        """
        from helpers.runner.workers import OutOfStep, Worker

        while len(self.worker_faults) < _WORKER_FAULTS and not signals.stopping:
            worker = Worker(self.run.settings["metric_batch_cmd"], self.caller.env)
            answers: list[tuple[Row, Measured]] = []
            cut_short = False
            try:
                for row in rows:
                    if time.time() >= self.last_start:
                        break
                    began, (limit, cut_short) = time.time(), self._limit(row)
                    self.calls.append(row.id)
                    with copy_for(self.run, row) as copy:
                        line = worker.ask(copy.path, limit)
                        result = self._read(row, line)._replace(effects="modified" * copy.modified())
                        result = stale(row) if copy.is_stale() else result
                    if result.status == "ok" or row.mode == "worker":
                        answers.append((row, result._replace(wall=f"{time.time() - began:.4f}")))
                    self.progress.show(len(self.calls))
                worker.retire(2.0)
            except OutOfBudget:
                return
            except OutOfStep as fault:
                if cut_short and time.time() >= self.last_start:
                    return
                self.worker_faults.append(str(fault))
                continue
            finally:
                worker.stop()
            for row, result in answers:
                self._keep(row, result)
            return

    def _read(self, row: Row, line: str) -> Measured:
        problem = ""
        for extract in (self.run.settings["metric_extract"], None):
            try:
                return scored(row, read_score(line, extract))
            except NotANumber as error:
                problem = str(error)
        return Measured(row.id, "garbage", detail=problem)


class Progress:
    """A line of progress on stderr, if that is a terminal."""

    def __init__(self, label: str, total: int) -> None:
        self._label, self._total = label, total
        self._wanted = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._began = self._shown = time.monotonic()

    def show(self, done: int) -> None:
        now = time.monotonic()
        if self._wanted and done and now - self._shown > 0.1:
            self._shown = now
            left = (now - self._began) / done * (self._total - done)
            sys.stderr.write(f"\r\x1b[K{self._label}: {done} of {self._total} calls, about {left:.0f} s left")
            sys.stderr.flush()

    def clear(self) -> None:
        if self._shown > self._began:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()
