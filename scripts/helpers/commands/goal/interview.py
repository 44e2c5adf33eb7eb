"""gen_research_md.py: take five answers from flags or from stdin, and write the goal file."""

from __future__ import annotations

import argparse
import datetime
import os
import re
import sys

from helpers.base.errors import HarnessError, printable
from helpers.base.textfiles import decode
from helpers.commands.command_line import Parser, flag_value, tell, timeout_of
from helpers.commands.goal import example, template, writer
from helpers.inputs.goal.reader import DEFAULT_NAME, parse_goal, read_min_delta, read_noise_runs
from helpers.inputs.goal.target import read_direction, read_target
from helpers.runner import scoring
from helpers.stats import decimals
from helpers.trees.owned import File, write_whole

_EVALUATOR = "evaluate.py"
_QUESTIONS = {
    "goal": "what should get better",
    "metric": "the number that shows it",
    "target": "an operator and a number",
    "baseline": "the score today",
    "notes": "anything else that the optimiser should know",
}


def _options(description: str | None) -> argparse.Namespace:
    parser = Parser(description)
    for key, meaning in _QUESTIONS.items():
        default = example.ANSWERS[key].replace("%", "%%")
        parser.add_argument(f"--{key}", metavar="TEXT", help=f"{meaning} (default: {default})")
    add = parser.add_argument
    add("--direction", default="", metavar="WAY", help="minimize or maximize, for a target with no operator")
    add("--measure", default="", metavar="CMD", help="prints one number; also measures the baseline")
    add("--guard", default="", metavar="CMD", help="must succeed for a score to count")
    add("--holdout", default="", metavar="CMD", help="like --measure, on cases that the loop never sees")
    add("--noise-runs", default="", metavar="N", help="take the median of N runs")
    add("--min-delta", default="", metavar="X", help="keep a change only if it gains more than X")
    add(
        "--editable",
        default=[],
        action="extend",
        nargs="+",
        metavar="FILE",
        help="what the optimiser may change",
    )
    add("--evaluator", action="store_true", help=f"also write a stand-alone {_EVALUATOR} to edit")
    add("--output", default=DEFAULT_NAME, metavar="FILE", help=f"where to write (default: {DEFAULT_NAME})")
    add("--force", action="store_true", help="replace existing files")
    parser.add_timeout(scoring.DEFAULT_TIMEOUT)
    return parser.parse()


def main(description: str | None) -> int:
    options = _options(description)
    path = os.path.abspath(os.path.expanduser(options.output))
    script = os.path.join(os.path.dirname(path), _EVALUATOR)
    _check_places([path, script] if options.evaluator else [path], options.force)
    fields, timeout = _fields(options), timeout_of(options)
    editable = [
        name for given in options.editable for name in _file_names(_typed(given), os.path.dirname(path))
    ]
    answers = _answers(options, fields["Direction"])

    def drafted() -> str:
        return writer.goal_text(datetime.date.today().isoformat(), answers, fields, editable)

    goal = parse_goal(drafted(), "the answers do not make a goal")._replace(path=path)
    if not answers["baseline"]:
        score = scoring.measure(goal, timeout).score
        assert score is not None
        answers["baseline"] = decimals.spelled(template.rounded(score, goal.target.is_met))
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


def _typed(argument: str) -> str:
    """An argument as text, even where the locale left its bytes undecoded."""
    undecoded = re.search("[\udc80-\udcff]", argument)
    return (decode(os.fsencode(argument), "an argument") if undecoded else argument).strip()


def _fields(options: argparse.Namespace) -> dict[str, str]:
    runs, delta, direction = options.noise_runs, options.min_delta, options.direction
    return {
        "Measure": _typed(options.measure),
        "Evaluator": f"python3 {_EVALUATOR}" if options.evaluator else "",
        "Guard": _typed(options.guard),
        "Holdout": _typed(options.holdout),
        "Direction": direction and flag_value("--direction", direction, read_direction),
        "Noise runs": runs and str(flag_value("--noise-runs", runs, read_noise_runs)),
        "Min delta": delta and decimals.spelled(flag_value("--min-delta", delta, read_min_delta)),
    }


def _file_names(given: str, folder: str) -> list[str]:
    names = [given] if os.path.lexists(os.path.join(folder, given)) else re.split(r"[,\n]", given)
    return [name.strip() for name in names if name.strip()]


def _answers(options: argparse.Namespace, direction: str) -> dict[str, str]:
    """The baseline is empty if it is to be measured."""
    defaults = {**example.ANSWERS, **({"baseline": ""} if options.measure.strip() else {})}
    answers = {}
    # Flags that settle everything must not leave an agent waiting at a prompt.
    if not defaults["baseline"] and [key for key in defaults if getattr(options, key) is None] == [
        "baseline"
    ]:
        options.baseline = ""
    if options.target is not None:
        answers["target"] = " ".join(_typed(options.target).split()) or defaults["target"]
        flag_value("--target", answers["target"], lambda text: read_target(text, direction))
    for key, default in defaults.items():
        given = getattr(options, key)
        if key != "target":
            answers[key] = (_ask(key, default) if given is None else _typed(given)) or default
        elif given is None:
            answers[key] = _ask_target(direction)
    return answers


def _ask(key: str, default: str) -> str | None:
    """None at the end of input."""
    print(
        f"{key.capitalize()}: {_QUESTIONS[key]} [{default or 'measure it'}]: ",
        end="",
        file=sys.stderr,
        flush=True,
    )
    line = sys.stdin.buffer.readline(100_000) if sys.stdin else b""
    if not line or not sys.stdin.isatty():
        print(file=sys.stderr)
    return decode(line, "the answer").strip() if line else None


def _ask_target(direction: str) -> str:
    default = example.ANSWERS["target"]
    answer = _ask("target", default) or default
    for _ in range(10):
        try:
            read_target(answer, direction)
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
