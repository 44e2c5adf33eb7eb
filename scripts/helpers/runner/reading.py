"""Find the one number in what a metric printed."""

from __future__ import annotations

import json
import math
import re
from typing import Any, Callable, Iterator, Sequence

from helpers.base.errors import clipped
from helpers.base.numbers import NUMBER, canonical, is_number
from helpers.runner import benchmarks
from helpers.runner.surroundings import Printed, named, number_at


class NotANumber(Exception):
    """`fact` says what was printed.

    `extract` is a setting that would read it, and `advice` another remedy.
    """

    def __init__(self, fact: str, extract: str = "", advice: str = "") -> None:
        self.fact, self.extract, self.advice = fact, extract, advice
        super().__init__(self.worded("metric_extract"))

    def worded(self, setting: str) -> str:
        if self.extract.startswith("json:"):
            return f"{self.fact}; to read this JSON, set {setting} to {self.extract}"
        if self.extract in benchmarks.READERS:
            return f"{self.fact}; to read this tool's timings, set {setting} to {self.extract}"
        if self.extract:
            return f"{self.fact}; to read the number in it, set {setting} to '{self.extract}'"
        return self.fact + self.advice


class Incomparable(NotANumber):
    """There are numbers, but they do not measure what was asked for, or what the base's did."""


class _JsonNumber(str):
    """A JSON number, kept as it was written, so that no digit is lost."""


def read_score(output: str, extract: str | None = None) -> str:
    """The number's text. `extract` is a value of the metric_extract setting."""
    return read_printed(output, extract).number


def read_printed(output: str, extract: str | None, among: Sequence[str] = ()) -> Printed:
    """The number with its unit. `among` are the benchmarks that a tool's mean must be taken over."""
    text = output.strip().lstrip("\ufeff")
    if not text:
        raise NotANumber("printed nothing")
    shown = repr(clipped(text, 160))
    if not extract:
        if is_number(text):
            return Printed(text)
        fact = f"printed {shown}, which is not one finite number"
        if re.fullmatch(r"[-+]?[0-9.]+,[0-9]+", text):
            raise NotANumber(fact, advice="; print it with a decimal point and no thousands separator")
        raise NotANumber(fact, _hint(text))
    kind, _, selector = extract.partition(":")
    if kind in benchmarks.READERS:
        return _from_tool(text, kind, selector.strip(), among)
    matches = _from_pattern(output, selector) if kind == "regex" else []
    values = _from_json(text, selector) if kind == "json" else []
    found = [_caught(match) for match in matches] + [value.number for value in values]
    if not found:
        hint = _hint(text) if kind == "json" else ""
        raise NotANumber(f"printed {shown}, in which {extract} finds nothing", hint)
    if not all(map(is_number, found)):
        wrong = next(value for value in found if not is_number(value))
        raise NotANumber(f"printed {shown}, in which {extract} finds {clipped(wrong, 40)!r}, not a number")
    if len(set(map(canonical, found))) > 1:
        raise NotANumber(f"printed {shown}, in which {extract} finds several different numbers; narrow it")
    if values:
        return values[0]
    start = output.index(found[0], matches[0].start(_group(matches[0])))
    return number_at(output, start, start + len(found[0]), matches[0].end())


def _from_pattern(text: str, pattern: str) -> list[re.Match[str]]:
    return list(re.finditer(pattern, text, re.MULTILINE))


def _group(match: re.Match[str]) -> int:
    return next((at for at, group in enumerate(match.groups(), 1) if group), 0)


def _caught(match: re.Match[str]) -> str:
    return match[_group(match)].strip()


def _from_tool(text: str, tool: str, name: str, among: Sequence[str]) -> Printed:
    timings = benchmarks.timings_in(tool, text, json_objects(text))
    if not timings:
        fact = f"printed {clipped(text, 160)!r}, which holds no timing of {tool}'s"
        raise (Incomparable if among else NotANumber)(
            fact, tool_of(text), "; let it print its results on stdout"
        )
    keys = list(among or (benchmarks.chosen(timings, name) if name else timings))
    missing = [key for key in keys if key not in timings] if keys else [name]
    if missing:
        there = clipped(", ".join(timing.name for timing in timings.values()), 200)
        remedy = "it ran at the base, so make it run again" if among else "name one of those"
        raise Incomparable(
            f"has no timing for the benchmark {missing[0]}, only for {there}", advice=f"; {remedy}"
        )
    for timing in (timings[key] for key in keys if not 0 < timings[key].value < math.inf):
        raise NotANumber(f"timed {timing.name} at {timing.value:g}", advice="; give it more work to time")
    values = [timings[key].value for key in keys]
    mean = math.exp(math.fsum(map(math.log, values)) / len(values))
    return Printed(f"{mean:.12g}", timings[keys[0]].unit, "", tuple(keys))


def tool_of(text: str) -> str:
    """The benchmark tool that printed this, or ""."""
    objects = json_objects(text)
    return next((tool for tool in benchmarks.READERS if benchmarks.timings_in(tool, text, objects)), "")


def json_objects(output: str) -> list[dict[str, Any]]:
    """The output as one JSON object or, among log lines, each one that there is."""
    return [found for found in documents(output.lstrip("\ufeff"), float) if isinstance(found, dict)]


def documents(text: str, number: Callable[[str], Any] = _JsonNumber) -> list[Any]:
    """The whole output as JSON or, among log lines, each line that is, or else one indented object."""

    def parsed(candidate: str) -> list[Any]:
        try:
            return [json.loads(candidate, parse_int=number, parse_float=number)]
        except (ValueError, RecursionError):
            return []

    lines = (line for line in text.splitlines() if line.lstrip().startswith(("{", "[")))
    found = parsed(text) or [document for line in lines for document in parsed(line)]
    return found or parsed(text[text.find("{\n") : text.rfind("\n}") + 2])


def _from_json(text: str, path: str) -> list[Printed]:
    found = [pair for document in documents(text) for pair in _select(document, path.lstrip("."), "")]
    return [
        named(value.strip() if isinstance(value, str) else json.dumps(value), unit) for value, unit in found
    ]


def _unit_beside(holder: Any, key: str) -> str:
    """The unit that a JSON object states for a key. Google Benchmark's `time_unit` applies only to times."""
    names = (f"{key}_unit", "time_unit" if key.endswith("time") else "unit", "unit")
    stated = [holder.get(name) for name in names] if isinstance(holder, dict) else []
    return next((unit for unit in stated if type(unit) is str), "")


def _select(value: Any, path: str, unit: str) -> Iterator[tuple[Any, str]]:
    """Follow a dotted path. A step is a key, a list index, or * for a key that varies, such as a path."""
    if not path:
        yield value, unit
        return
    if isinstance(value, dict) and path in value:
        yield value[path], _unit_beside(value, path)
        return
    step, _, rest = path.partition(".")
    children = dict(enumerate(value)) if isinstance(value, list) else value if isinstance(value, dict) else {}
    for key, child in children.items():
        if step in ("*", str(key)):
            yield from _select(child, rest, _unit_beside(value, str(key)))


def _numeric_paths(value: Any, path: str = "") -> Iterator[str]:
    if isinstance(value, _JsonNumber):
        yield path
    elif isinstance(value, (dict, list)) and path.count(".") < 8:
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            step = "*" if re.search("[./]", str(key)) else str(key)
            yield from _numeric_paths(child, f"{path}.{step}" if path else step)


def _hint(text: str) -> str:
    """A value of metric_extract that finds a number in this text."""
    if tool := tool_of(text):
        return tool
    paths = [path for document in documents(text) for path in _numeric_paths(document) if path]
    if paths:
        best = next((path for path in paths if path.split(".")[-1] == "score"), paths[0])
        return f"json:{best}"
    # A tool's total comes last and has a word before it, below lines that hold numbers of their own.
    lines = text[-10_000:].splitlines()[-50:]
    if lines and is_number(lines[-1]):
        return r"regex:^(\S+)\s*\Z"
    for line in sorted(lines, key=lambda line: line[:1].isalpha())[::-1]:
        match = re.search(rf"(?<![\w./-]){NUMBER}(?![0-9]|\.\w)", line)
        lead = match and re.search(r"[^\W\d][^\d/]{0,20}$", line[: match.start()])
        before = re.sub(r"([^\w :=])", r"\\\1", lead.group().rstrip()) if lead else "^"
        pattern = f"{before}\\s*([-+0-9.eE]*[0-9])"
        if match and len(set(map(_caught, _from_pattern(text, pattern)))) == 1:
            return "regex:" + pattern
    return ""
