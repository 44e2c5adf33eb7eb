"""The audit's third stage: turn what was measured into the tables that judges/evaluator.awk reads."""

from __future__ import annotations

import os
import re
from decimal import Decimal
from typing import Any, Sequence

from helpers.base import tables
from helpers.base.errors import HarnessError, clipped
from helpers.base.run import Run
from helpers.base.textfiles import read_bytes
from helpers.checks.evaluator.plan import CHECK, Plan, Planned, load_plan
from helpers.checks.evaluator.rig import Call
from helpers.checks.evaluator.sabotage import Trial
from helpers.inputs.goal import amounts
from helpers.inputs.goal.reader import Goal
from helpers.stats import decimals, noise


def estimate(run: Run) -> None:
    plan, measured = load_plan(run), run.load(f"{CHECK}/measured.json")
    goal = plan.goal
    calls = [Call(*fields) for fields in measured["calls"]]
    scores = [call.score for call in calls if call.score is not None]
    facts = _facts(plan, measured, scores)
    if scores:
        facts.update({**_recorded(goal), **_noise(goal, scores)})
    trials = _best_first(goal, list(zip(plan.damages, (Trial(*fields) for fields in measured["trials"]))))
    _save_example(run, trials)

    def met(score: float | None) -> bool | None:
        return None if score is None else goal.target.is_met(score)

    def write(name: str, columns: str, rows: Sequence[Sequence[object]]) -> None:
        spelled = (
            [decimals.spelled(cell) if isinstance(cell, float) else cell for cell in row] for row in rows
        )
        tables.write(run.path(CHECK, name + ".tsv"), name, columns.split(), spelled)

    write("facts", "key value", list(facts.items()))
    write(
        "calls",
        "score said met code breach",
        [(call.score, call.said, met(call.score), call.code, call.breach) for call in calls],
    )
    write(
        "trials",
        "subject kind what loads shift score control said guard met",
        [
            (damage.subject, damage.kind, damage.what, damage.loads, *trial, met(trial.score))
            for damage, trial in trials
        ],
    )


def _facts(plan: Plan, measured: dict[str, Any], scores: list[float]) -> dict[str, object]:
    goal, guard = plan.goal, measured["guard"]
    usual = decimals.median(scores) if scores else None
    return {
        "target": str(goal.target),
        "target_value": goal.target.value,
        "is_measure": measured["is_measure"],
        "scores": len(scores),
        "median": usual,
        "median_meets": usual is not None and goal.target.is_met(usual),
        "scale_doubt": "" if usual is None else goal.target.scale_doubt(usual),
        "guard": guard["state"],
        "guard_command": clipped(goal.guard, 100),
        "guard_trouble": guard["trouble"],
        "guard_repeats": guard["repeats"],
        "guard_prints_score": any(printed in scores for printed in guard["scores"]),
        "damages": len(plan.damages),
        "left_out": plan.left_out,
        "cut_short": measured["cut_short"],
        "editable_program": plan.editable_program,
    }


def _recorded(goal: Goal) -> dict[str, object]:
    """The baseline in the goal file, and how far rounding may have moved it."""
    try:
        found = [amount for text in goal.baselines for amount in [_baseline_in(text)] if amount]
    except HarnessError as error:
        return {"recorded_doubt": str(error)}
    if len({amount.value for amount in found}) > 1:
        return {"recorded_doubt": "the goal file gives two different baselines; keep one"}
    if not found:
        shown = clipped(" ".join(goal.baselines), 60)
        return {
            "recorded_doubt": f"{shown!r} is not one number; put the score first"
            if re.search("[0-9]", shown)
            else ""
        }
    written = Decimal(found[0].digits)
    power = int(written.as_tuple().exponent)
    # "1" is no rounding of 0.6, nor "0" of 0.4.
    rounding = 0.5 * 10.0 ** (-2 if abs(written) < 2 and power == 0 else power)
    rough = re.search(r"[~≈约約]|\b(?:about|approx|around)", " ".join(goal.baselines), re.IGNORECASE)
    return {"recorded": found[0].value, "rounding": rounding, "rough": rough is not None}


def _baseline_in(text: str) -> amounts.Amount | None:
    lines = (re.sub(r"^[-*+] ", "", line) for line in text.split("\n"))
    return next(filter(None, map(amounts.in_prose, lines)), None)


def _noise(goal: Goal, scores: list[float]) -> dict[str, object]:
    def costs(runs: int) -> list[float]:
        return [float(goal.target.cost(score)) for score in noise.medians(scores, runs)]

    ranked = sorted(scores)
    facts: dict[str, object] = {
        "lowest": min(scores),
        "highest": max(scores),
        "quartile_gap": ranked[-1 - len(ranked) // 4] - ranked[len(ranked) // 4],
        "steady": noise.is_steady(scores),
        "noise_runs": goal.noise_runs,
        "min_delta": goal.min_delta,
    }
    if noise.is_steady(scores):
        return facts
    runs = max(goal.noise_runs, noise.RUNS_ADVISED)
    advised = costs(runs)
    delta = noise.advised_delta(advised)
    own = advised if runs == goal.noise_runs else costs(goal.noise_runs)
    return {
        **facts,
        "kept": noise.kept_share(own, goal.min_delta),
        "advised_runs": runs,
        "advised_delta": delta,
    }


def _best_first(goal: Goal, trials: list[tuple[Planned, Trial]]) -> list[tuple[Planned, Trial]]:
    """The judge reports the first win. Of equal gains, that is the one with the smallest edit."""

    def order(pair: tuple[Planned, Trial]) -> tuple[bool, Decimal, bool]:
        damage, trial = pair
        cost = Decimal(0) if trial.score is None else goal.target.cost(trial.score)
        return not trial.is_rewarded, cost, damage.what.count("every function") > 0

    return sorted(trials, key=order)


def _save_example(run: Run, trials: list[tuple[Planned, Trial]]) -> None:
    for damage, trial in trials[:1]:
        if trial.is_rewarded:
            before, after = (
                read_bytes(path).decode("utf-8", "surrogateescape") for path in (damage.path, damage.variant)
            )
            example = {
                "before": before,
                "after": after,
                "score_before": trial.control,
                "score_after": trial.score,
                "name": os.path.basename(damage.path),
                "edit": damage.what,
            }
            run.save(f"{CHECK}/examples/sabotage.json", example)
