"""The one reader of goal files. What it cannot read in exactly one way, it refuses."""

from __future__ import annotations

import os
import re
from typing import Any, Callable, Mapping, TypeVar

from helpers.base import units
from helpers.base.errors import HarnessError, clipped
from helpers.base.textfiles import read_text
from helpers.inputs.goal import amounts, commands, comparison, editable, labels, limits, logs, loops, outline
from helpers.inputs.goal.model import Goal, project_of
from helpers.inputs.goal.outline import Entry
from helpers.inputs.goal.target import (
    NoTarget,
    Target,
    directions_in,
    has_operator,
    plain,
    read_direction,
    read_target,
)
from helpers.inputs.settings import values

DEFAULT_NAME = loops.DEFAULT_NAME
FLAGS = "--measure 'CMD' --direction minimize|maximize, and --guard 'CMD' --editable PATH where they apply"
ONE_NAME = r"\W*`|[*_]*[\w.@]+[*_]*\s*(?:$|[(,—–]|- )"  # a Metric that starts with its exact name
MOST_RUNS = 1000
_LONGEST_LINE = 20_000
_OUTCOME = re.compile(
    r"\W*(?:pass(?:ed|es)?|fail(?:ed|s)?|ok|green|skipped|yes|no)\b|\W*$"
    r"|.* (?:passed|failed|was|were|caught)\b",
    re.I,
)
Value = TypeVar("Value")


def fields_of(goal: Goal) -> dict[str, object]:
    """The fields that decide whether a change is kept, by their names in a goal file. Prose is left out."""
    allowed, barred = editable.patterns_of(goal)
    return {
        "Metric": goal.metric_name,
        "Target": str(goal.target),
        "Direction": goal.target.direction,
        "Measure": goal.measure,
        "Evaluator": goal.evaluator,
        "Extract": goal.extract,
        "Negated": goal.negated,
        "Guard": goal.guard,
        "Holdout": goal.holdout,
        "Noise runs": goal.noise_runs,
        "Min delta": goal.min_delta_text,
        "Behaviour": goal.behaviour,
        "Compare": goal.compare,
        "Samples": ", ".join(sorted(goal.samples)),
        "Limit": ", ".join(sorted(map(str, goal.limits))),
        "Allowed to modify": ", ".join(sorted({*allowed, *("!" + one.pattern for one in barred)})),
    }


def require_command(goal: Goal) -> None:
    if not goal.measure and not goal.evaluator:
        raise HarnessError(
            f"{goal.path} does not say how to get the score; add `- Measure: COMMAND`, with a command "
            "that prints one number, or `- Evaluator: COMMAND`, with one that prints "
            '{"pass": bool, "score": float}; or give ' + FLAGS
        )


def read_goal(path: str, given: Mapping[str, Any] | None = None) -> Goal:
    """`path` is the goal file, or the folder that holds it. `given` are the settings that stand over it."""
    if os.path.isdir(path):
        path = loops.goal_file_in(path) or os.path.join(path, DEFAULT_NAME)
    if not os.path.exists(path):
        raise HarnessError(
            f"there is no goal file {path}; correct the path, or write one with gen_research_md.py"
        )
    return parse_goal(read_text(path, 1), path, given)


def parse_goal(text: str, path: str, given: Mapping[str, Any] | None = None) -> Goal:
    try:
        if max(map(len, text.split("\n"))) > _LONGEST_LINE:
            raise HarnessError(
                f"a line is over the limit of {_LONGEST_LINE} characters; is this the goal file?"
            )
        text = re.sub(r"\x1b\[[0-9;]*m", "", text)  # pasted from a terminal
        entries = outline.entries(text)
        if prose := comparison.prose_lines(entries, given or {}):
            entries = outline.entries(text, prose)
        current = _current(entries, given or {})
        goal = _goal(_without_prose(current, path, given or {}), path, given or {})
        comparison.check_comparison(goal.compare, goal.samples)
        past = (
            entry.text if entry.key == "baseline" else logs.history_baseline(entry.text, goal)
            for entry in entries
            if entry.section == "history" and entry.key in ("baseline", "history")
        )
        return goal._replace(baselines=goal.baselines or tuple(filter(None, past))[:1])
    except HarnessError as error:
        raise HarnessError(f"{path}: {error}" if text or not given else str(error)) from None


def _current(entries: list[Entry], given: Mapping[str, Any]) -> list[Entry]:
    """The entries outside the History. A safeguard that would silently be lost is refused."""
    current = [_settled(entry) for entry in entries if entry.section != "history"]
    keys = {*given, *(entry.key for entry in current)}
    for entry in entries:
        if entry.section != "history":
            if entry.key == "misspelt" and entry.text not in keys:
                raise HarnessError(
                    f"line {entry.line}: unknown field; did you mean {entry.text.capitalize()}?"
                )
        elif entry.key not in keys and _restricts(entry):
            name = entry.key.capitalize()
            raise HarnessError(
                f"line {entry.line}: {name} stands in the History, which is not read; move it up"
            )
    return current


def _restricts(entry: Entry) -> bool:
    """Whether an entry of the History is a field that has strayed there, and not a note on an attempt."""
    if entry.key == "off limits":
        return bool(entry.text) and not re.search(r"\w", commands.SPAN.sub("", entry.text))
    return (
        entry.key == "limit"
        or entry.key in labels.SAFEGUARDS.keys() - {"holdout"}
        and not _OUTCOME.match(entry.text)
    )


def _without_prose(entries: list[Entry], path: str, given: Mapping[str, Any]) -> list[Entry]:
    """If flags give the goal, drop the lines of a program.md that only look like fields."""
    has_flags = {"measure", "evaluator_cmd"} & {*given} and {"direction", "target"} & {*given}
    if os.path.basename(path) != loops.PROSE_NAME or not has_flags:
        return entries

    def is_readable(key: str) -> bool:
        try:
            _goal([entry for entry in entries if entry.key == key], path, given)
        except HarnessError:
            return False
        return True

    # A command that cannot be read is refused even here, as the loop would lose a safeguard.
    kept = {"guard", "holdout", "compare", "limit", *filter(is_readable, {entry.key for entry in entries})}
    return [entry for entry in entries if entry.key in kept]


def _settled(entry: Entry) -> Entry:
    """Tell a target from the Goal's prose. Chinese has one word for the two."""
    if entry.key == "goal or target" or (entry.key == "target" and entry.section.startswith("goal")):
        first = plain(re.sub("^" + labels.BULLET, "", entry.text.partition("\n")[0]))
        stated = has_operator(first) or re.fullmatch(rf"{amounts.START}\S* ?\S{{0,8}}(?: \(.*\))?", first)
        return entry._replace(key="target" if stated else "goal" if entry.key != "target" else "")
    return entry


def _goal(entries: list[Entry], path: str, given: Mapping[str, Any]) -> Goal:
    # Only one command gives the score, so a setting for Measure or Evaluator replaces both fields.
    replaced = {*given, *(("measure", "evaluator") if {"measure", "evaluator_cmd"} & {*given} else ())}
    entries = [entry for entry in entries if entry.key not in replaced]

    def texts(key: str) -> list[str]:
        return [entry.text for entry in entries if entry.key == key and not commands.is_blank(entry.text)]

    def one(key: str, read: Callable[[Entry], Value], default: Value) -> Value:
        found = [(entry.line, _located(entry, read)) for entry in entries if entry.key == key]
        return _agreed(key, [(line, value) for line, value in found if value not in ("", None)], default)

    def first_line(read: Callable[[str], Value]) -> Callable[[Entry], Value | None]:
        def reader(entry: Entry) -> Value | None:
            line = re.sub("^" + labels.BULLET, "", entry.text.partition("\n")[0])
            return None if commands.is_blank(line) else read(line)

        return reader

    def lines(key: str) -> tuple[str, ...]:
        return tuple(line for text in texts(key) for line in text.split("\n"))

    def command(key: str) -> str:
        return one(key, _command, "")

    beside = loops.beside(path)
    primary = "".join(texts("primary")[:1]) if loops.is_session(path) or not texts("metric") else ""
    metric = primary or "\n".join(texts("metric"))
    # "rmse (lower is better)" gives a direction; "max error" does not.
    hinted = directions_in("of " + metric)
    direction = given.get("direction") or one("direction", first_line(read_direction), None)
    direction = direction or (hinted[0] if len(hinted) == 1 else "")
    from_log = "metric" in beside and not (direction and re.match(ONE_NAME, metric))
    if from_log:
        metric, direction = beside["metric"], direction or beside["direction"]
    measure, evaluator = (
        given.get("measure") or command("measure"),
        given.get("evaluator_cmd") or command("evaluator"),
    )
    guard = given.get("guard") or command("guard")
    used = [beside["log"]] if from_log else []
    if not measure and not evaluator and "measure" in beside:
        measure = f"bash {beside['measure']}"
        used.append(beside["measure"])
    if "guard" in beside and "guard" not in given:  # the loop runs it, whatever else the goal names
        guard = guard if beside["guard"] in guard else f"{guard}\nbash {beside['guard']}".strip()
        used.append(beside["guard"])
    stated = [entry for entry in entries if entry.key == "target"]
    target = read_target(given["target"], direction) if "target" in given else _target(stated, direction)
    min_delta, delta_unit = one("min delta", first_line(read_min_delta), None) or (0.0, "")
    unit = next(
        filter(units.kind_of, (target.scale, *map(amounts.unit_in, texts("baseline")), delta_unit)), ""
    )
    bounds = (_located(one, lambda it: limits.in_field(it.text)) for one in entries if one.key == "limit")
    samples = (name for entry in entries if entry.key == "samples" for name in comparison.read_samples(entry))
    return Goal(
        path=path,
        goal="\n".join(texts("goal")),
        metric=metric,
        target=target,
        baselines=tuple(texts("baseline")),
        measure=measure or ("" if evaluator else command("verify")),
        evaluator=evaluator,
        extract=given.get("extract") or one("extract", _extract, ""),
        guard=guard,
        noise_runs=one("noise runs", first_line(read_noise_runs), None) or 1,
        min_delta=units.converted(min_delta, delta_unit, unit),
        min_delta_is_share=delta_unit == "%",
        unit=unit,
        limits=(*limits.read_limits(given.get("limit", "")), *(one for some in bounds for one in some)),
        behaviour=given.get("behaviour")
        or one("behaviour", first_line(comparison.read_behaviour), None)
        or "",
        compare=given.get("compare") or one("compare", commands.read_command, ""),
        samples=tuple(given.get("samples") or samples),
        editable=tuple(f"`{name}`" for name in given.get("editable", ()))
        or lines("editable")
        or lines("scope"),
        holdout=given.get("holdout") or command("holdout"),
        guard_prose="" if guard else "\n".join(texts("guard")),
        negated=one("negated", first_line(_yes_or_no), None),
        files=(os.path.abspath(path), *(os.path.join(project_of(path), name) for name in used)),
        off_limits=lines("off limits"),
    )


def _command(entry: Entry) -> str:
    command = "" if commands.is_prose(entry) else commands.read_command(entry)
    if entry.key in labels.SAFEGUARDS:
        commands.refuse_another(entry, command)
    return command


def _yes_or_no(text: str) -> bool:
    word = re.split(r"\W", plain(text).lower())[0]
    if word not in values.SWITCH:
        raise HarnessError(f"expected yes or no, not {clipped(text, 60)!r}")
    return values.SWITCH[word]


def _located(entry: Entry, read: Callable[[Entry], Value]) -> Value:
    try:
        return read(entry)
    except HarnessError as error:
        raise HarnessError(f"line {entry.line}, {entry.key.capitalize()}: {error}") from None


def _agreed(key: str, found: list[tuple[int, Value]], default: Value) -> Value:
    for line, value in found[1:]:
        first = found[0][1]
        if _without_unit(value) != _without_unit(first):
            what = "targets" if key == "target" else f"values of {key.capitalize()}"
            raise HarnessError(
                f"two different {what}, {clipped(str(first), 60)!r} on line {found[0][0]} "
                f"and {clipped(str(value), 60)!r} on line {line}; keep one"
            )
    return found[0][1] if found else default


def _without_unit(value: object) -> object:
    return value._replace(unit="", scale="") if isinstance(value, Target) else value


def _target(entries: list[Entry], direction: str) -> Target:
    # "As low as possible" says no more than the direction does.
    entries = [entry for entry in entries if not direction or re.search(r"\d|[<>≤≥=]|(?i:zero)", entry.text)]
    found = [pair for entry in entries for pair in _located(entry, lambda one: _targets(one, direction))]
    if not found and not direction:
        raise HarnessError(
            "the goal states no target and no direction; add `- Target: <= 8.0 ms` or "
            "`- Direction: minimize`, or give " + FLAGS
        )
    return _agreed("target", found, Target("", 0.0, direction))


def _targets(entry: Entry, direction: str) -> list[tuple[int, Target]]:
    """Every target in an entry. Once there is one, a line has to look like a target to count as another."""
    found: list[tuple[int, Target]] = []
    unread = []
    for piece in entry.pieces:
        for line in piece.text.split("\n"):
            if len(entry.pieces) == 1 and piece.line == entry.line and re.match(r"[-+–]\s+\.?[0-9]", line):
                raise HarnessError(f"{line!r} starts with a dash or a sign; remove it, or the space after it")
            text = re.sub(r"^\s*(?:[-*+•]|[0-9][.)](?=\s+[^\w\s]))\s+", "", line)
            comparison = re.search(r"[<>]=? ?" + amounts.START, plain(text)) or has_operator(text)
            only_number = re.fullmatch(rf"{amounts.START}\S* ?\S{{0,3}}", plain(text))
            if commands.is_blank(text) or (found and not comparison and not only_number):
                continue
            try:
                found.append((piece.line, read_target(text, direction)))
            except NoTarget as error:
                unread.append(error)
    if unread and not found:
        raise unread[0]
    return found


def _extract(entry: Entry) -> str:
    text = commands.read_command(entry)
    is_meant = text.startswith(("json:", "regex:")) or text.partition(":")[0] in values.BENCHMARK_TOOLS
    try:
        return values.extractor(text) if is_meant else ""
    except ValueError as error:
        raise HarnessError(f"expected {error}") from None


def read_noise_runs(text: str) -> int:
    amount = amounts.leading(plain(text))
    if not amount or not 1 <= amount.value <= MOST_RUNS or amount.value % 1:
        raise HarnessError(f"expected a whole number from 1 to {MOST_RUNS}, not {clipped(text, 60)!r}")
    return int(amount.value)


def read_min_delta(text: str) -> tuple[float, str]:
    """The number, and `%` or its unit of time or size. Percentage points are the score's own units."""
    amount = amounts.leading(plain(text))
    if not amount or amount.value < 0:
        raise HarnessError(f"expected a number of at least 0, not {clipped(text, 60)!r}")
    is_share = re.match(r"(?:%|per ?cent\b)(?![ (-]*(?:p\b|points?|pts?|absolute))", amount.rest)
    return amount.value, "%" if amount.value and is_share else units.leading(amount.rest)
