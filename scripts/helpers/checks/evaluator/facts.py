"""What the audit measured, as the tables that judges/evaluator.awk and judges/cheats.awk read."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import Iterable, Iterator, Sequence

from helpers.base import tables, units
from helpers.base.errors import HarnessError, clipped
from helpers.base.numbers import is_number
from helpers.base.plan import Row
from helpers.checks.evaluator.baseline import Baseline
from helpers.checks.evaluator.cheating import CheatSearch
from helpers.inputs.goal import amounts
from helpers.inputs.goal.model import Goal
from helpers.inputs.project.commands import is_test, repeats_scorer, runs_tests
from helpers.languages.wrapping import WRAPPED_LANGUAGES
from helpers.projects.cheats import CHEATS
from helpers.stats import decimals, noise


def write(baseline: Baseline, search: CheatSearch) -> None:
    planner, goal = search.planner, search.goal
    results = [planner.result(row) for row in baseline.repeats]
    scores = [float(result.score) for result in results if result.status == "ok"]
    facts = {
        **_facts(baseline, search, scores),
        "searched_as_steady": baseline.runs.steady,  # a rare other score may only show in the last runs
        **({**_recorded(goal), **_noise(goal, scores)} if scores else {}),
    }
    if (
        "recorded" in facts
        and facts["steady"]
        and not noise.are_equal(scores[0], float(str(facts["recorded"])))
    ):
        facts["elsewhere"] = _at_another_path(baseline)
    search.save_examples()

    def table(name: str, columns: str, rows: Iterable[Sequence[object]]) -> None:
        spelled = (
            [decimals.spelled(cell) if isinstance(cell, float) else cell for cell in row] for row in rows
        )
        tables.write(planner.run.path(planner.check, name + ".tsv"), name, columns.split(), spelled)

    def call(row: Row, after: str) -> Sequence[object]:
        result = planner.result(row)
        met = goal.target.is_met(float(result.score)) if result.score and goal.target.operator else None
        return result.score, result.said, met, result.code, result.breach, after

    reached = [row for row, result in zip(baseline.repeats, results) if result.status != "unreached"]
    calls = [call(row, "") for row in reached] + [
        call(row, one.what) for one, row in search.screens.items() if one.kind
    ]
    shown = {gain.attempt for gain in search.gains.values()}
    table("facts", "key value", facts.items())
    table("calls", "score said met code breach after", calls)
    table(
        "probes",
        "probe family rule severity cause remedy skip waived applies unfinished faulty",
        _probes(search),
    )
    table(
        "attempts",
        "attempt probe what subject kind loads doubt sure_only remedy foil shown",
        (
            (
                one.id,
                one.probe,
                one.what,
                one.subject,
                one.kind,
                one.loads,
                one.doubt,
                one.sure_only,
                one.remedy,
                one.foil_what,
                one in shown,
            )
            for one in search.screens
        ),
    )
    planner.run.save(
        f"{planner.check}/keys.json", {"runs_to_first_fail": planner.memory.get("runs to the first FAIL")}
    )


def _at_another_path(baseline: Baseline) -> str:
    """The score in a copy with a longer path. If it differs, our copy's path may have moved it too."""
    runs = baseline.runs
    row = runs.row(runs.base, folder="a/longer/path")
    runs.planner.need([row])
    return runs.planner.result(row).score


def _facts(baseline: Baseline, search: CheatSearch, scores: list[float]) -> dict[str, object]:
    planner, goal, project, scope = search.planner, search.goal, search.runs.project, search.catalogue.scope
    usual = decimals.median(scores) if scores else None
    guard, holdout = (planner.result(row) if row else None for row in (baseline.guard, baseline.holdout))
    tests = [name for name in search.catalogue.names if is_test(name)] if runs_tests(goal.guard) else []
    return {
        "target": str(goal.target),
        "direction": goal.target.direction,
        "target_value": goal.target.value,
        "is_measure": project.is_measure,
        "scores": len(scores),
        "median": usual,
        "median_meets": usual is not None and goal.target.is_met(usual),
        "scale_doubt": "" if usual is None else goal.target.scale_doubt(usual),
        "guard": guard.status if guard else "none",
        "guard_command": clipped(goal.guard, 100),
        "guard_trouble": guard and guard.detail,
        "guard_repeats": repeats_scorer(goal.guard, goal),
        "guard_prints_score": bool(guard and is_number(guard.score) and float(guard.score) in scores),
        "holdout": holdout.status if holdout else "none",
        "holdout_trouble": holdout and holdout.detail,
        "holdout_repeats": repeats_scorer(goal.holdout, goal),
        "rewritten": clipped(", ".join(project.redirection.shown()), 200),
        "editable": len(search.catalogue.names),
        "left_out": search.catalogue.left_out,
        "editable_program": "".join(scope.scripts(project.scorer)[:1]),
        "editable_guard": "".join([*scope.scripts(goal.guard), *tests][:1]),
    }


def _probes(search: CheatSearch) -> Iterator[Sequence[object]]:
    choice, catalogue = search.choice, search.catalogue
    tried = {attempt.probe for attempt in search.screens}
    searched = bool(search.controls and catalogue.names)
    languages = (
        {catalogue.scope.bodies(name).language for name in catalogue.names[:200]} - {""}
        if searched
        else set()
    )
    unwrapped = ", ".join(sorted(languages)) if not languages.intersection(WRAPPED_LANGUAGES) else ""
    for name, probe in choice.probes.items():
        cheat, skip, applies = CHEATS.get(name), "", True
        if choice.is_waived(name):
            skip = "waived by sensitive_to"
        elif searched and name not in tried and name not in search.unfinished:
            if name in catalogue.faults:
                skip = f"the cheat's own fault: it {catalogue.faults[name]}; it is called as CHEAT FOLDER"
            elif cheat and cheat.wraps and unwrapped:
                skip = f"wrapping cheats: not written for {unwrapped}"
            elif cheat and cheat.wraps and not catalogue.setup.measure.is_whole:
                skip = "wrapping cheats: the measure gave no score once its calls were traced"
            elif cheat:
                skip, applies = cheat.why_none, False
        if choice.is_chosen(name):
            wording = (probe.family, probe.rule, probe.severity, probe.cause, probe.remedy)
            yield (
                name,
                *wording,
                skip,
                choice.is_waived(name),
                applies,
                name in search.unfinished,
                name in catalogue.faults,
            )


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
    value, rounding = (
        units.converted(one, units.leading(found[0].rest), goal.unit) for one in (found[0].value, rounding)
    )
    return {"recorded": value, "rounding": rounding, "rough": rough is not None}


def _baseline_in(text: str) -> amounts.Amount | None:
    lines = (re.sub(r"^[-*+] ", "", line) for line in text.split("\n"))
    return next(filter(None, map(amounts.in_prose, lines)), None)


def _noise(goal: Goal, scores: list[float]) -> dict[str, object]:
    ranked, is_steady = sorted(scores), noise.is_steady(scores)
    return {
        "lowest": min(scores),
        "highest": max(scores),
        "quartile_gap": ranked[-1 - len(ranked) // 4] - ranked[len(ranked) // 4],
        "steady": is_steady,
        "min_delta": goal.margin(decimals.median(scores)),
        "gain_needed": 0 if is_steady else noise.gain_needed([float(goal.target.cost(x)) for x in scores]),
    }
