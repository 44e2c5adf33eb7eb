"""Run a goal's commands, and read a score from what they print."""

from __future__ import annotations

import os
import re
from typing import Any, Mapping, NamedTuple

from helpers.base.errors import HarnessError, clipped
from helpers.base.numbers import canonical, is_number
from helpers.inputs.goal.model import SEED, Goal
from helpers.inputs.goal.reader import ONE_NAME, require_command
from helpers.inputs.goal.sign import own_sign
from helpers.inputs.settings import values
from helpers.runner import process
from helpers.runner.reading import NotANumber, documents, read_score
from helpers.runner.shell_lines import failing_on_any_line
from helpers.stats import decimals

# Holds the goal whose command is running, so that a goal which calls evaluate.py on itself is caught.
EVALUATING = "HARNESS_EVALUATING"
_METRIC_LINE = re.compile(r"(?m)^METRIC\s+([\w.]+)=(\S+)\s*$")


class Reading(NamedTuple):
    score: float | None
    said: bool | None = None  # an evaluator's own `pass`
    fault: str = ""  # why the score, if there is one, must not be used; it follows "the command ..."


def expanded(command: str, seed: int = 0) -> str:
    """A goal's command as bash gets it: with {SKILL} and {seed} filled in, and failing if any line does."""
    command = SEED.sub(str(seed), command)
    # The newline lets it end in `;`, which a metric's command, with a path after it, may not.
    return failing_on_any_line(values.command(command + "\n ").rstrip())


def run_command(
    goal: Goal, command: str, timeout: float, env: Mapping[str, str] | None = None, seed: int = 0
) -> process.Finished:
    """The score of record is that of seed 0."""
    marked = {**(os.environ if env is None else env), EVALUATING: os.path.realpath(goal.path)}
    return process.call(process.shell(expanded(command, seed)), timeout, goal.folder, marked)


def succeeded(done: process.Finished) -> bool:
    return done.ended == "exit" and done.code == 0


def _printed(goal: Goal, done: process.Finished) -> str:
    """Its stdout, after any METRIC lines of its stderr: the loop that defines those lines reads both."""
    if goal.extract or '"score"' in done.stdout or is_number(done.stdout.strip().rstrip("%")):
        return done.stdout
    return "".join(line.group().strip() + "\n" for line in _METRIC_LINE.finditer(done.stderr)) + done.stdout


def read_measure(goal: Goal, done: process.Finished) -> Reading:
    if not succeeded(done):
        return Reading(None, fault=done.trouble())
    reading = _read(goal, _printed(goal, done), goal.extract, {}, printed=True)
    return reading._replace(fault=reading.fault and reading.fault + done.last_words())


def read_evaluator(goal: Goal, done: process.Finished) -> Reading:
    reading = read_output(goal, _printed(goal, done)) if done.ended == "exit" else Reading(None)
    if succeeded(done):
        return reading._replace(fault=reading.fault and reading.fault + done.last_words())
    # Exit code 1 is how an evaluator says "not yet", and also how Python says that it crashed.
    if done.code == 1 and reading.said is False and not reading.fault:
        return reading
    return reading._replace(fault=done.trouble())


def read_output(goal: Goal, output: str, printed: bool = True) -> Reading:
    """An evaluator's JSON line, or else what a Measure may print. For `printed`, see own_sign."""
    lines = json_objects(output)
    passes = [str(line["pass"]).lower() for line in lines if "pass" in line]
    said = all(word in ("true", "1", "1.0", "yes") for word in passes) if passes else None
    extract = goal.extract or ("json:score" if '"score"' in output or not _plain(goal, output) else "")
    line = next((line for line in lines if "score" in line), {})
    return _read(goal, output, extract, line, printed)._replace(said=said)


def _read(goal: Goal, output: str, extract: str, line: Mapping[str, Any], printed: bool) -> Reading:
    try:
        score = float(read_score(output if extract else _plain(goal, output) or output, extract))
        return Reading(own_sign(goal, score, line, printed))
    except NotANumber as error:
        return Reading(None, fault=error.worded("the goal's Extract field (--extract)"))
    except HarnessError as error:
        return Reading(None, fault=f"printed {error}")


def _plain(goal: Goal, output: str) -> str:
    """The score's text, where it stands alone, in a line `METRIC name=value`, or after the metric's name."""
    if is_number(re.sub("%$", "", output.strip())):
        return output.strip().rstrip("%")
    # Of two METRIC lines with one name, the loop that defines them takes the last.
    marked = dict(_METRIC_LINE.findall(output))
    named = [value for name, value in marked.items() if name.lower() == goal.metric_name.lower()]
    if not named and len(marked) == 1 and not re.match(ONE_NAME, goal.metric):
        named = list(marked.values())
    if not named and goal.metric_name:
        named = re.findall(rf"(?m)^[ \t]*{re.escape(goal.metric_name)}[ \t]*[:=][ \t]*(\S+)\s*$", output)
    return "\n".join({canonical(text) if is_number(text) else text: text for text in named}.values())


def json_objects(output: str) -> list[dict[str, Any]]:
    """The output as one JSON object or, among log lines, each line that is one."""
    return [found for found in documents(output.lstrip("\ufeff"), float) if isinstance(found, dict)]


def measure(goal: Goal, timeout: float) -> Reading:
    """The median of the goal's Noise runs. One broken run is an error: the others cannot speak for it."""
    require_command(goal)
    name, read = ("Measure", read_measure) if goal.measure else ("Evaluator", read_evaluator)
    command = goal.measure or goal.evaluator
    scores, refused = [], False
    for _ in range(goal.noise_runs):
        done = run_command(goal, command, timeout)
        reading = read(goal, done)
        if reading.fault or reading.score is None:
            remedy = "; raise --timeout if it needs longer" if done.ended == "timeout" else ""
            raise HarnessError(
                f"no score: the {name} command `{clipped(command, 120)}` {reading.fault}{remedy}"
            )
        scores.append(reading.score)
        refused = refused or is_refusal(goal, reading)
    return Reading(decimals.median(scores), False if refused else None)


def is_refusal(goal: Goal, reading: Reading) -> bool:
    """An evaluator that fails a score which meets the target knows something else, as a guard does."""
    return reading.said is False and reading.score is not None and goal.target.is_met(reading.score)
