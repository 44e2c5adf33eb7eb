"""Run a goal's commands, and read a score from what they print."""

from __future__ import annotations

import os
import re
from typing import Any, Mapping, NamedTuple, Sequence

from helpers.base import units
from helpers.base.errors import HarnessError, clipped
from helpers.base.numbers import canonical, is_number
from helpers.inputs.goal.model import EVALUATING, SEED, Goal
from helpers.inputs.goal.reader import ONE_NAME, require_command
from helpers.inputs.goal.sign import own_sign
from helpers.inputs.settings import values
from helpers.runner import process
from helpers.runner.figures import figures_of
from helpers.runner.reading import Incomparable, NotANumber, json_objects, read_printed
from helpers.runner.shell_lines import failing_on_any_line
from helpers.runner.surroundings import Printed, same_label
from helpers.stats import decimals

_METRIC_LINE = re.compile(r"(?m)^METRIC\s+([\w.]+)=(\S+)\s*$")


class Form(NamedTuple):
    """How a run printed its numbers. Later runs are read to match the first on unchanged code."""

    unit: str = ""
    label: str | None = None  # None matches any label, as a score of 0 is the same on every scale
    benchmarks: Sequence[str] = ()
    figures: Mapping[str, Sequence[str]] = {}  # each one's unit and label


_ANY_FORM = Form()


class Reading(NamedTuple):
    score: float | None
    said: bool | None = None  # an evaluator's own `pass`
    fault: str = ""  # why the score, if there is one, must not be used; it follows "the command ..."
    incomparable: bool = False  # whether the fault is that it cannot be set beside the base's
    form: Form = _ANY_FORM
    figures: Mapping[str, float] = {}


def expanded(command: str, seed: int = 0) -> str:
    """A goal's command as bash gets it: with {SKILL} and {seed} filled in, and failing if any line does."""
    command = SEED.sub(str(seed), command)
    # values.command refuses a final `;`, as a path follows a metric's command. The newline lets a goal's
    # command have one.
    return failing_on_any_line(values.command(command + "\n ").rstrip())


def run_command(
    goal: Goal, command: str, timeout: float, env: Mapping[str, str] | None = None, seed: int = 0
) -> process.Finished:
    """Run one of the goal's commands. Seed 0 gives the score that is reported."""
    marked = {**(os.environ if env is None else env), EVALUATING: os.path.realpath(goal.path)}
    return process.call(process.shell(expanded(command, seed)), timeout, goal.folder, marked)


def succeeded(done: process.Finished) -> bool:
    return done.ended == "exit" and done.code == 0


def _printed(goal: Goal, done: process.Finished) -> str:
    """The command's stdout, with any METRIC lines of its stderr before it. pi-autoresearch reads both."""
    if goal.extract or '"score"' in done.stdout or is_number(done.stdout.strip().rstrip("%")):
        return done.stdout
    return _marked(done.stderr) + done.stdout


def _marked(text: str) -> str:
    return "".join(line.group().strip() + "\n" for line in _METRIC_LINE.finditer(text))


def read_measure(goal: Goal, done: process.Finished, like: Form) -> Reading:
    if not succeeded(done):
        return Reading(None, fault=done.trouble())
    reading = _read(goal, _printed(goal, done), goal.extract, {}, True, like)
    reading = _with_figures(goal, reading, done, like)
    return reading._replace(fault=reading.fault and reading.fault + done.last_words())


def read_evaluator(goal: Goal, done: process.Finished, like: Form) -> Reading:
    reading = read_output(goal, _printed(goal, done), like) if done.ended == "exit" else Reading(None)
    reading = _with_figures(goal, reading, done, like)
    if succeeded(done):
        return reading._replace(fault=reading.fault and reading.fault + done.last_words())
    # Exit code 1 is how an evaluator says "not yet", and also how Python says that it crashed.
    if done.code == 1 and reading.said is False and not reading.fault:
        return reading
    return reading._replace(fault=done.trouble(), incomparable=False)


def read_output(goal: Goal, output: str, like: Form = _ANY_FORM, printed: bool = True) -> Reading:
    """An evaluator's JSON line, or else what a Measure may print. For `printed`, see own_sign."""
    lines = json_objects(output)
    passes = [str(line["pass"]).lower() for line in lines if "pass" in line]
    said = all(word in ("true", "1", "1.0", "yes") for word in passes) if passes else None
    extract = goal.extract or ("json:score" if '"score"' in output or not _plain(goal, output) else "")
    line = next((line for line in lines if "score" in line), {})
    return _read(goal, output, extract, line, printed, like)._replace(said=said)


def _read(
    goal: Goal, output: str, extract: str, line: Mapping[str, Any], printed: bool, like: Form
) -> Reading:
    try:
        found = read_printed(output if extract else _plain(goal, output) or output, extract, like.benchmarks)
        unit = next((one for one in (like.unit, goal.unit) if units.are_alike(one, found.unit)), found.unit)
        score = _matched(found, like.unit, like.label, unit)
        form = Form(unit, found.label if score else None, found.benchmarks)
        return Reading(own_sign(goal, score, line, printed), form=form)
    except NotANumber as error:
        fault = error.worded("the goal's Extract field (--extract)")
        return Reading(None, fault=fault, incomparable=isinstance(error, Incomparable))
    except HarnessError as error:
        return Reading(None, fault=f"printed {error}")


def _matched(found: Printed, unit: str, label: str | None, wanted: str) -> float:
    """The number in the `wanted` unit. It must be comparable with one that had this unit and label."""
    value = units.converted(float(found.number), found.unit, wanted)
    if abs(value) == float("inf"):
        raise NotANumber(f"printed {found.number} {found.unit}, which is too large")
    same_kind = units.kind_of(unit) == units.kind_of(found.unit)
    if value and label is not None and not (same_kind and same_label(label, found.label)):
        now, before = (repr(text) if text else "no unit" for text in (found.unit + found.label, unit + label))
        raise Incomparable(
            f"printed {found.number} with {now}, where the first run had {before}, and one cannot be "
            "converted to the other",
            advice="; print the score in one fixed unit, or alone on its line",
        )
    return value


def _with_figures(goal: Goal, reading: Reading, done: process.Finished, like: Form) -> Reading:
    """Add the run's other figures, except those that cannot be compared with the base's.

    A benchmark tool's own statistics are left out too, unless a Limit names them.
    """
    if reading.score is None:
        return reading
    limited = [limit.name for limit in goal.limits]
    output = _marked(done.stderr) + done.stdout
    found = figures_of(done, output, limited, only_limited=bool(reading.form.benchmarks))
    figures, forms = {}, {}
    for name, figure in found.items():
        unit, label = like.figures.get(name) or (figure.unit, figure.label)
        try:
            figures[name] = _matched(figure, unit, label, unit)
        except NotANumber:
            continue
        forms[name] = (unit, label)
    return reading._replace(form=reading.form._replace(figures=forms), figures=figures)


def _plain(goal: Goal, output: str) -> str:
    """The score's text, where it stands alone, in a line `METRIC name=value`, or after the metric's name."""
    if is_number(re.sub("%$", "", output.strip())):
        return output.strip().rstrip("%")
    # If two METRIC lines have one name, pi-autoresearch takes the last.
    marked = dict(_METRIC_LINE.findall(output))
    named = [value for name, value in marked.items() if name.lower() == goal.metric_name.lower()]
    if not named and len(marked) == 1 and not re.match(ONE_NAME, goal.metric):
        named = list(marked.values())
    if not named and goal.metric_name:
        named = re.findall(rf"(?m)^[ \t]*{re.escape(goal.metric_name)}[ \t]*[:=][ \t]*(\S+)\s*$", output)
    return "\n".join({canonical(text) if is_number(text) else text: text for text in named}.values())


def measure(goal: Goal, timeout: float) -> Reading:
    """The median of the goal's Noise runs. If any run breaks, there is no score."""
    require_command(goal)
    name, read = ("Measure", read_measure) if goal.measure else ("Evaluator", read_evaluator)
    command = goal.measure or goal.evaluator
    readings: list[Reading] = []
    for _ in range(goal.noise_runs):
        done = run_command(goal, command, timeout)
        reading = read(goal, done, readings[0].form if readings else _ANY_FORM)
        if reading.fault or reading.score is None:
            remedy = "; raise --timeout if it needs longer" if done.ended == "timeout" else ""
            raise HarnessError(
                f"no score: the {name} command `{clipped(command, 120)}` {reading.fault}{remedy}"
            )
        for limit in (limit for limit in goal.limits if limit.name not in reading.figures):
            raise HarnessError(
                f"the Limit `{limit}` cannot be checked, as the {name} command does not print {limit.name}; "
                f"print a line `{limit.name}: NUMBER`"
            )
        readings.append(reading)
    return Reading(
        decimals.median([one.score for one in readings if one.score is not None]),
        False if any(is_refusal(goal, one) for one in readings) else None,
        form=readings[0].form,
        figures={it.name: decimals.median([one.figures[it.name] for one in readings]) for it in goal.limits},
    )


def has_loose_unit(goal: Goal, form: Form) -> bool:
    """Whether the score's unit could change unnoticed, because nothing in the goal fixes it."""
    in_pattern = re.search(rf"(?:(?<![\\\w|(])|(?<=\\s)){form.unit}(?![\w|)])", goal.extract)
    return bool(form.unit) and not (form.benchmarks or in_pattern or units.are_alike(form.unit, goal.unit))


def is_refusal(goal: Goal, reading: Reading) -> bool:
    """Whether the evaluator failed a score that meets the target, which counts as a failed guard."""
    return reading.said is False and reading.score is not None and goal.target.is_met(reading.score)
