"""Write research.md, and the stand-alone evaluator that may go with it."""

from __future__ import annotations

import re
from typing import Mapping, Sequence

from helpers.base.textfiles import read_text
from helpers.commands.goal import example, template
from helpers.inputs.goal import outline
from helpers.inputs.goal.model import Goal
from helpers.runner import scoring

_COMMANDS = ("Measure", "Extract", "Evaluator", "Guard", "Holdout", "Compare")
_RUN_MEASURE = '''def measure() -> float:
    """Raise an exception if the measurement fails."""
    folder = os.path.dirname(os.path.abspath(__file__))
    command = {command!r}
    done = subprocess.run(["bash", "-c", command], cwd=folder, stdout=subprocess.PIPE, check=True)
    return float(done.stdout)
'''
_NO_MEASURE = '''def measure() -> float:
    """Return the project's real score, and raise an exception if the measurement fails."""
    raise NotImplementedError("write measure() in " + __file__)
'''


def as_text(answer: str) -> str:
    """An answer with backslashes wherever it could be read as a heading, a field, a fence or a comment."""
    return "\n".join(map(_escaped, re.split(r"\r\n?|\n", answer.strip())))


def _escaped(line: str) -> str:
    if not outline.is_markup(line):
        return line
    line = re.sub(r"\\.|<(?=!--)", lambda match: match.group().rjust(2, "\\"), line.strip())
    # Markdown hides a backslash before punctuation. Before anything else it shows, so that comes last.
    for candidate in (line, re.sub(r"^(?=[!-/:-@\[-`{-~])", r"\\", line), line.replace(":", "\\:", 1)):
        if not outline.is_markup(candidate):
            return candidate
    return "\\" + line


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _span(text: str) -> str:
    gap = " " if "`" in text else ""
    return _ticks(text, 1) + gap + text + gap + _ticks(text, 1)


def goal_text(
    date: str, answers: Mapping[str, str], fields: Mapping[str, str], lists: Mapping[str, Sequence[str]]
) -> str:
    """`answers` has the keys of the example; `fields` and `lists` hold the optional ones, by their labels."""
    parts = ["# Research Goal", f"**Date**: {date}"]
    for key in example.ANSWERS:
        # Markdown would show `> 95%` as a quotation of "95%".
        quoted = key == "target" and answers[key].startswith(">")
        parts.append(f"## {key.capitalize()}\n{_span(answers[key]) if quoted else as_text(answers[key])}")
    bullets = [f"- {label}: {value}" for label, value in fields.items() if value and label not in _COMMANDS]
    bullets += [f"- {label}: " + ", ".join(map(_span, names)) for label, names in lists.items() if names]
    for label in _COMMANDS:
        if fields.get(label):
            fence = _ticks(fields[label], 3)
            parts.append(f"## {label}\n{fence}sh\n{fields[label]}\n{fence}")
    if bullets:
        parts.append("## Loop\n" + "\n".join(bullets))
    return "\n\n".join(parts) + "\n"


def evaluator_text(goal: Goal) -> str:
    """The template, with this goal's target. Only the example goal keeps the simulated score."""
    text = read_text(template.__file__, 1)
    target = goal.target
    for name, value in (
        ("TARGET_SCORE", target.value),
        ("HIGHER_IS_BETTER", target.direction == "maximize"),
        ("STRICT", "=" not in target.operator),
        ("EXACT", target.operator in ("=", "")),
    ):
        text = re.sub(rf"(?m)^{name} = \S+", f"{name} = {value!r}", text)
    if example.is_example(goal) and not goal.measure:
        return text
    body = _RUN_MEASURE.format(command=scoring.expanded(goal.measure)) if goal.measure else _NO_MEASURE
    text = text.replace("import random\n", "import os\nimport subprocess\n" if goal.measure else "")
    return text[: text.index("def measure(")] + body + text[text.index("\n\ndef meets_target(") :]
