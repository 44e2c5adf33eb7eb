"""gen_research_md.py: take five answers from flags or from stdin, and write the goal file."""

from __future__ import annotations

import datetime
import io
import os
import re
import select
import sys
from types import SimpleNamespace
from typing import cast

from helpers.base.errors import HarnessError, printable
from helpers.base.textfiles import decode
from helpers.commands.command_line import TIMEOUT_FLAGS, parse, tell, timeout_of
from helpers.commands.goal import example, writer
from helpers.commands.goal.evaluation import significant
from helpers.inputs.goal import comparison, limits
from helpers.inputs.goal.commands import is_blank
from helpers.inputs.goal.reader import DEFAULT_NAME, parse_goal, read_min_delta, read_noise_runs
from helpers.inputs.goal.target import read_direction, read_target
from helpers.inputs.settings import values
from helpers.inputs.settings.flags import value_of
from helpers.inputs.settings.table import Setting
from helpers.runner import scoring
from helpers.stats import decimals
from helpers.trees.owned import write_whole
from helpers.trees.patches import File

_EVALUATOR = "evaluate.py"
_QUESTIONS = {
    "goal": "what should get better",
    "metric": "the number that shows it",
    "target": "an operator and a number",
    "baseline": "the score today",
    "notes": "anything else that the optimiser should know",
}


def _typed(argument: str) -> str:
    """An argument as text, even where the locale left its bytes undecoded."""
    undecoded = re.search("[\udc80-\udcff]", argument)
    return (decode(os.fsencode(argument), "an argument") if undecoded else argument).strip()


def _min_delta(text: str) -> str:
    value, unit = read_min_delta(text) if text else (None, "")
    return "" if value is None else f"{decimals.spelled(value)} {unit}".replace(" %", "%").strip()


_FLAGS = {
    **{
        key: Setting(_typed, None, f"{meaning} (default: {example.ANSWERS[key]})")
        for key, meaning in _QUESTIONS.items()
    },
    "direction": Setting(lambda text: text and read_direction(text), "", "minimize or maximize"),
    "measure": Setting(_typed, "", "a command that prints one number; it also measures the baseline"),
    "extract": Setting(
        lambda text: text and values.extractor(text),
        "",
        "json:KEY.PATH, regex:PATTERN, or a tool such as hyperfine",
    ),
    "guard": Setting(_typed, "", "a command that must succeed for a score to count"),
    "holdout": Setting(_typed, "", "a command like --measure, on cases that the loop is never scored on"),
    "noise_runs": Setting(
        lambda text: text and str(read_noise_runs(text)), "", "evaluate.py takes the median of so many runs"
    ),
    "min_delta": Setting(_min_delta, "", "the gain that is too small to be worth keeping, such as 0.5 or 2%"),
    "behaviour": Setting(lambda text: text and values.behaviour(text), "", "same, or 'may change'"),
    "compare": Setting(_typed, "", "a command that prints the project's answers for a {seed} or an {input}"),
    "samples": Setting(_typed, [], "the files or patterns that {input} starts from"),
    "limit": Setting(limits.read_limits, [], "a bound on another figure, such as 'peak_mb <= 110%'"),
    "editable": Setting(_typed, [], "one or more files, folders or patterns that the optimiser may change"),
    "evaluator": Setting(values.present, False, f"a switch: also write a stand-alone {_EVALUATOR} to edit"),
    "output": Setting(str, DEFAULT_NAME, "the file to write"),
    "force": Setting(values.present, False, "a switch: replace existing files"),
    **TIMEOUT_FLAGS,
}


def main(description: str | None) -> int:
    # --editable takes any number of names, as from a shell's pattern.
    options = parse(description, "[FLAG...]", len(sys.argv) * ("--editable" in sys.argv), _FLAGS)
    path = os.path.abspath(os.path.expanduser(options.output))
    script = os.path.join(os.path.dirname(path), _EVALUATOR)
    _check_places([path, script] if options.evaluator else [path], options.force)
    fields, timeout = _fields(options), timeout_of(options)
    named = [*options.editable, *map(_typed, options.operands)]
    editable = [name for given in named for name in _file_names(given, os.path.dirname(path))]
    samples = [name for given in options.samples for name in _file_names(given, os.path.dirname(path))]
    answers = _answers(options)

    def drafted() -> str:
        return writer.goal_text(
            datetime.date.today().isoformat(),
            answers,
            fields,
            {
                "Allowed to modify": editable,
                "Samples": samples,
                "Limit": [str(one) for some in options.limit for one in some],
            },
        )

    goal = parse_goal(drafted(), "the answers do not make a goal")._replace(path=path)
    if not answers["baseline"]:
        reading = scoring.measure(goal, timeout)
        assert reading.score is not None
        # The unit in the Baseline is the one that every later score is read in.
        score = decimals.spelled(significant(reading.score, goal.target))
        is_loose = scoring.has_loose_unit(goal, reading.form)
        answers["baseline"] = f"{score} {reading.form.unit}" if is_loose else score
    text = drafted()
    _save(path, File(text.encode()))
    if options.evaluator:
        _save(script, File(writer.evaluator_text(goal).encode(), executable=True))
    print(printable(f"Wrote {path}{f' and {script}' if options.evaluator else ''}\n\n{text}"), end="")
    return 0


def _check_places(paths: list[str], force: bool) -> None:
    if len(set(paths)) < len(paths):
        raise HarnessError(f"--output names {_EVALUATOR}, which --evaluator also writes; choose another name")
    for path in paths:
        if os.path.exists(path) and not os.path.isfile(path):
            raise HarnessError(f"{path} is a folder or a device; give --output a file's name")
        if not os.path.isdir(os.path.dirname(path)):
            raise HarnessError(f"there is no folder {os.path.dirname(path)}; make it, or correct --output")
        if os.path.realpath(path) == os.path.realpath(os.path.join(os.path.dirname(sys.argv[0]), _EVALUATOR)):
            raise HarnessError(f"{path} is the harness's own; run this in your project's folder")
        if os.path.lexists(path) and not force:
            raise HarnessError(
                f"{path} exists, and was kept; give --force to replace it, or another --output"
            )


def _fields(options: SimpleNamespace) -> dict[str, str]:
    if options.extract and options.evaluator:
        raise HarnessError(f"the {_EVALUATOR} of --evaluator reads one bare number; drop it, or --extract")
    if options.compare:
        comparison.check_comparison(options.compare, options.samples)
    keys = (
        "measure",
        "extract",
        "guard",
        "holdout",
        "direction",
        "noise_runs",
        "min_delta",
        "behaviour",
        "compare",
    )
    fields = {key.replace("_", " ").capitalize(): getattr(options, key) for key in keys}
    return {**fields, "Evaluator": f"python3 {_EVALUATOR}" if options.evaluator else ""}


def _file_names(given: str, folder: str) -> list[str]:
    return [given] if given and os.path.lexists(os.path.join(folder, given)) else values.names(given)


def _answers(options: SimpleNamespace) -> dict[str, str]:
    """The baseline is empty if it is to be measured."""
    given = {key: getattr(options, key) for key in _QUESTIONS}
    # Flags that settle everything must not leave an agent waiting at a prompt.
    if options.measure and [key for key in given if given[key] is None] == ["baseline"]:
        given["baseline"] = ""
    if given["target"]:
        given["target"] = " ".join(given["target"].split())
        value_of("--target", given["target"], lambda text: _check_target(text, options.direction))
    answers: dict[str, str] = {}
    for key, default in example.ANSWERS.items():
        # The example's answers are not true of anyone's own goal.
        own = options.measure or any(answers[asked] != example.ANSWERS[asked] for asked in answers)
        if own and (key in ("baseline", "notes") or (key == "target" and options.direction)):
            default = "" if key == "baseline" and options.measure else "None"
        if given[key] is None:
            given[key] = _ask_target(default, options.direction) if key == "target" else _ask(key, default)
        answers[key] = given[key] or default
    return answers


def _check_target(text: str, direction: str) -> None:
    if not (direction and is_blank(text)):
        read_target(text, direction)


def _ask(key: str, default: str) -> str | None:
    """None at the end of input. Input that has already ended, such as /dev/null, gets no prompt."""
    if not sys.stdin or _has_ended():
        return None
    print(
        f"{key.capitalize()}: {_QUESTIONS[key]} [{default or 'measure it'}]: ",
        end="",
        file=sys.stderr,
        flush=True,
    )
    line = sys.stdin.buffer.readline(100_000)
    if not line or not sys.stdin.isatty():
        print(file=sys.stderr)
    return decode(line, "the answer").strip() if line else None


def _has_ended() -> bool:
    is_ready = not sys.stdin.isatty() and select.select([sys.stdin], [], [], 0)[0]
    return bool(is_ready) and not cast(io.BufferedReader, sys.stdin.buffer).peek(1)


def _ask_target(default: str, direction: str) -> str:
    answer = _ask("target", default) or default
    for _ in range(10):
        try:
            _check_target(answer, direction)
            return answer
        except HarnessError as error:
            tell(str(error))
        again = _ask("target", default)
        # In a pipe, the next line may be meant for the baseline: a blank or a bare number must not slip in.
        if again is None or not (sys.stdin.isatty() or re.match(r"[^\d\s.+-]", again)):
            break
        answer = again or default
    raise HarnessError("no readable target, so nothing was written; give one such as --target '<= 8.0 ms'")


def _save(path: str, file: File) -> None:
    folder, name = os.path.split(os.path.realpath(path))
    try:
        write_whole(folder, {name: file})
    except OSError as error:
        raise HarnessError(f"cannot write {path}: {error.strerror}; choose another --output") from None
