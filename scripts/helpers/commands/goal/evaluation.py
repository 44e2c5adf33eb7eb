"""evaluate.py: score the project against its goal, on one line that a loop can act on."""

from __future__ import annotations

import json
import os
from types import SimpleNamespace

from helpers.base.errors import HarnessError, clipped
from helpers.commands.command_line import TIMEOUT_FLAGS, parse, tell, timeout_of
from helpers.commands.goal import example, template
from helpers.inputs.goal import amounts
from helpers.inputs.goal.choice import goal_at
from helpers.inputs.goal.loops import goal_file_in
from helpers.inputs.goal.model import Goal
from helpers.inputs.goal.reader import DEFAULT_NAME
from helpers.inputs.goal.sign import handed_back
from helpers.inputs.goal.target import read_target
from helpers.inputs.settings.table import GOAL_SETTINGS, Setting
from helpers.runner import scoring
from helpers.runner.failed_tests import guard_trouble
from helpers.stats import decimals

_GOAL_FLAGS = {
    key: GOAL_SETTINGS[key] for key in ("measure", "evaluator_cmd", "guard", "direction", "target", "extract")
}
_FLAGS = {
    "against": Setting(amounts.alone, None, 'a score; adds "keep": whether this run beats it'),
    **_GOAL_FLAGS,
    **TIMEOUT_FLAGS,
}


def main(description: str | None) -> int:
    options = parse(description, f"[{DEFAULT_NAME}] [FLAG...]", 1, _FLAGS)
    timeout = timeout_of(options)
    goal = _goal(options)
    against = None if options.against is None else handed_back(goal, options.against, "--against")

    simulated = example.is_example(goal) and not goal.measure and not goal.evaluator
    reading = scoring.Reading(template.measure()) if simulated else scoring.measure(goal, timeout)
    assert reading.score is not None
    score = reading.score
    if reading.said is False:
        tell(
            'the score meets the target, but the evaluator says "pass": false, which counts as a failed guard'
        )
    sound = _guard_passes(goal, timeout) and reading.said is not False
    tell(goal.target.scale_doubt(score))
    if not goal.target.operator:
        tell(f'{goal.path} has no target, so "pass" is always false; --against says whether to keep a change')

    shown = template.rounded(score, goal.target.is_met)
    line = {"pass": sound and goal.target.is_met(score), "score": shown}
    if against is not None:
        # A loop hands back the score that we printed, so rounding alone must not look like a gain.
        better = goal.target.gain(against, score) > decimals.exact(goal.margin(against)) and shown != against
        line["keep"] = sound and better
    print(json.dumps(line))
    return 0 if line["pass"] else 1


def _goal(options: SimpleNamespace) -> Goal:
    if not options.operands and not goal_file_in("") and not any(map(vars(options).get, _GOAL_FLAGS)):
        tell(f"there is no {DEFAULT_NAME} here; write one with gen_research_md.py")
        answers = example.ANSWERS
        return Goal(DEFAULT_NAME, answers["goal"], answers["metric"], read_target(answers["target"]))
    goal = goal_at("".join(options.operands), vars(options))
    if os.environ.get(scoring.EVALUATING) == os.path.realpath(goal.path):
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
