"""check_target.py: whether a score, or the best that a loop has kept, meets the target."""

from __future__ import annotations

import sys

from helpers.base import units
from helpers.base.errors import HarnessError, printable
from helpers.base.textfiles import decode
from helpers.commands.command_line import parse, tell
from helpers.inputs.goal import amounts, logs
from helpers.inputs.goal.choice import goal_at
from helpers.inputs.goal.model import Goal
from helpers.inputs.goal.reader import DEFAULT_NAME
from helpers.inputs.goal.sign import handed_back
from helpers.inputs.settings.table import GOAL_SETTINGS, Setting
from helpers.runner import scoring
from helpers.runner.process import OUTPUT_LIMIT
from helpers.runner.reading import json_objects
from helpers.stats import decimals

_FLAGS = {
    "score": Setting(amounts.with_unit, None, "judge this score instead"),
    "column": Setting(str, None, "the log's score column, where its header leaves doubt"),
    **{key: GOAL_SETTINGS[key] for key in ("target", "direction")},
}


def main(description: str | None) -> int:
    options = parse(description, f"[{DEFAULT_NAME}] [results.tsv | -] [FLAG...]", 2, _FLAGS)
    operands = options.operands if options.operands not in ([], ["-"]) else ["", *options.operands]
    log = next(iter(operands[1:]), None)
    if options.score is not None and log is not None:
        raise HarnessError(f"--score and {log} each give a score; use one of them")
    goal = goal_at(operands[0], vars(options))
    if not goal.target.operator:
        raise HarnessError(
            f"{goal.path} has no target, so none can be met; add `- Target: <= 8`, or give --target"
        )
    if options.score is not None:
        return _report(
            goal, handed_back(goal, units.converted(options.score[0], options.score[1], goal.unit), "--score")
        )
    return _from_stdin(goal) if log == "-" else _from_log(goal, log, options.column)


def _report(goal: Goal, score: float, origin: str = "") -> int:
    met = goal.target.is_met(score)
    tell(goal.target.scale_doubt(score))
    print(
        printable(
            f"{'MET' if met else 'NOT MET'}: score {decimals.spelled(score)}{origin}, target {goal.target}"
        )
    )
    return 0 if met else 1


def _from_stdin(goal: Goal) -> int:
    data = sys.stdin.buffer.read(OUTPUT_LIMIT + 1) if sys.stdin else b""
    if len(data) > OUTPUT_LIMIT:
        raise HarnessError(
            f"stdin is over the limit of {OUTPUT_LIMIT // 1_000_000} MB; pipe in the score's line"
        )
    text = decode(data, "stdin")
    # The goal's Extract is for its own command, and the line may come from evaluate.py instead.
    ours = any({"pass", "score"} <= set(found) for found in json_objects(text))
    reading = scoring.read_output(goal._replace(extract="") if ours else goal, text, printed=False)
    if reading.score is None:
        raise HarnessError(f"no score on stdin: the evaluator {reading.fault}")
    if scoring.is_refusal(goal, reading):
        score = decimals.spelled(reading.score)
        print(
            f'NOT MET: score {score} would do, but the evaluator says "pass": false, as after a failed guard'
        )
        return 1
    return _report(goal, reading.score)


def _from_log(goal: Goal, path: str | None, column: str | None) -> int:
    path = logs.default_log(goal) if path is None else path
    if not path:
        print(f"NOT MET: no score has been kept yet, as there is no {logs.DEFAULT_NAME}")
        return 1
    attempts = logs.read_log(path, goal, column)
    target = goal.target
    kept = [attempt for attempt in attempts if attempt.kept]
    if not any(target.is_met(attempt.score) for attempt in kept):
        for doubtful in (attempt for attempt in attempts if target.is_met(attempt.score)):
            raise HarnessError(
                f"{path}: line {doubtful.line} meets the target, but its status {doubtful.status!r} "
                "does not say whether it was kept; write keep or discard"
            )
    if not kept:
        print(printable(f"NOT MET: no score has been kept yet in {path}"))
        return 1
    best = min(kept, key=lambda attempt: (not target.is_met(attempt.score), target.cost(attempt.score)))
    return _report(goal, best.score, f" (the best kept, on line {best.line} of {path})")
