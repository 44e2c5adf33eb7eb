"""evaluate.py: score the project against its goal, on one line that a loop can act on."""

from __future__ import annotations

import json
import os
from types import SimpleNamespace

from helpers.base import units
from helpers.base.errors import HarnessError, clipped
from helpers.commands.command_line import TIMEOUT_FLAGS, parse, tell, timeout_of
from helpers.commands.goal import example, template
from helpers.inputs.goal import amounts
from helpers.inputs.goal.choice import goal_at
from helpers.inputs.goal.loops import goal_file_in
from helpers.inputs.goal.model import EVALUATING, Goal
from helpers.inputs.goal.reader import DEFAULT_NAME
from helpers.inputs.goal.sign import handed_back
from helpers.inputs.goal.target import Target, read_target
from helpers.inputs.settings.table import GOAL_SETTINGS, Setting
from helpers.runner import scoring
from helpers.runner.failed_tests import guard_trouble
from helpers.stats import decimals

# Tools change their unit in steps of 1,000, so a tenfold loss in the next unit looks like a hundredfold gain.
_SUSPECT_GAIN = 100
_GOAL_FLAGS = {
    key: GOAL_SETTINGS[key]
    for key in ("measure", "evaluator_cmd", "guard", "direction", "target", "extract", "limit")
}
_FLAGS = {
    "against": Setting(
        amounts.with_unit,
        None,
        'a score; adds "keep": whether this run beats it',
    ),
    **_GOAL_FLAGS,
    **TIMEOUT_FLAGS,
}


def main(description: str | None) -> int:
    options = parse(description, f"[{DEFAULT_NAME}] [FLAG...]", 1, _FLAGS)
    timeout = timeout_of(options)
    goal = _goal(options)
    against, unit = options.against or (None, "")
    against = None if against is None else handed_back(goal, against, "--against")

    simulated = example.is_example(goal) and not (goal.measure or goal.evaluator or goal.limits)
    reading = scoring.Reading(template.measure()) if simulated else scoring.measure(goal, timeout)
    assert reading.score is not None
    score, own_unit = reading.score, reading.form.unit or goal.unit
    if scoring.has_loose_unit(goal, reading.form):
        if units.are_alike(unit, own_unit):
            score, own_unit = units.converted(score, own_unit, unit), unit
        else:
            _doubt_unit(goal, score, own_unit, against)
    against = against and units.converted(against, unit, own_unit)
    if reading.said is False:
        tell(
            'the score meets the target, but the evaluator says "pass": false, which counts as a failed guard'
        )
    sound = all([_guard_passes(goal, timeout), _keeps_limits(goal, reading), reading.said is not False])
    tell(goal.target.scale_doubt(score))
    if not goal.target.operator:
        tell(f'{goal.path} has no target, so "pass" is always false; --against says whether to keep a change')

    shown = (
        significant(score, goal.target) if reading.form.unit else template.rounded(score, goal.target.is_met)
    )
    line = {"pass": sound and goal.target.is_met(score), "score": shown}
    if against is not None:
        # A loop hands back the score that we printed, so rounding alone must not look like a gain.
        better = goal.target.gain(against, score) > decimals.exact(goal.margin(against)) and shown != against
        line["keep"] = sound and better
    print(json.dumps(line))
    return 0 if line["pass"] else 1


def _doubt_unit(goal: Goal, score: float, unit: str, against: float | None) -> None:
    """Warn that the score's unit could change unnoticed, or refuse a gain that looks like such a change."""
    remedy = (
        f"write a unit in the Target or the Baseline, as in `- Baseline: {decimals.spelled(score)} {unit}`"
    )
    if (
        against
        and goal.target.gain(against, score) > 0
        and not 1 / _SUSPECT_GAIN < score / against < _SUSPECT_GAIN
    ):
        raise HarnessError(
            f"the score is in {unit}, and so far from --against that it may be in another unit; give "
            f"--against with its unit, or {remedy}"
        )
    tell(f"the score is printed in {unit}, and a change of that unit would go unnoticed; {remedy}")


def _keeps_limits(goal: Goal, reading: scoring.Reading) -> bool:
    kept = True
    for limit in goal.limits:
        figure, unit = reading.figures[limit.name], reading.form.figures[limit.name][0]
        if limit.unit == "%":
            tell(f"the Limit `{limit}` was not checked, as there is no base here; check-change.sh checks it")
        elif not limit.allows(figure, unit):
            tell(f"{limit.name} is {decimals.spelled(figure)}, past the Limit `{limit}`")
            kept = False
    return kept


def _goal(options: SimpleNamespace) -> Goal:
    options.limit = ",".join(options.limit or ())
    if not options.operands and not goal_file_in("") and not any(map(vars(options).get, _GOAL_FLAGS)):
        tell(f"there is no {DEFAULT_NAME} here; write one with gen_research_md.py")
        answers = example.ANSWERS
        return Goal(DEFAULT_NAME, answers["goal"], answers["metric"], read_target(answers["target"]))
    goal = goal_at("".join(options.operands), vars(options))
    if os.environ.get(EVALUATING) == os.path.realpath(goal.path):
        raise HarnessError(
            f"{goal.path} calls evaluate.py on itself; give it a Measure, and a Guard of its own"
        )
    return goal


def _guard_passes(goal: Goal, timeout: float) -> bool:
    if goal.guard_prose:
        tell(f"no guard was run: the Guard in {goal.path} is prose; give it a command, in backticks")
    if not goal.guard:
        return True
    done = scoring.run_command(goal, goal.guard, timeout)
    if not scoring.succeeded(done):
        tell(f"the guard failed: `{clipped(goal.guard, 120)}` {guard_trouble(done)}")
    return scoring.succeeded(done)


def significant(score: float, target: Target) -> float:
    """The score as it is printed. Under 1 it keeps six digits, as four decimals are too few for a timing."""
    if abs(score) >= 1:
        return template.rounded(score, target.is_met)
    short = float(f"{score:.6g}") + 0.0
    return short if target.is_met(short) == target.is_met(score) else score
