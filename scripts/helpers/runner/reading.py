"""Find the one number in what a metric printed."""

from __future__ import annotations

import json
import re
from typing import Any, Callable, Iterator

from helpers.base.errors import clipped
from helpers.base.numbers import NUMBER, canonical, is_number


class NotANumber(Exception):
    """`fact` shows what was printed. `extract` would read it, and `advice` another way out."""

    def __init__(self, fact: str, extract: str = "", advice: str = "") -> None:
        self.fact, self.extract, self.advice = fact, extract, advice
        super().__init__(self.worded("metric_extract"))

    def worded(self, setting: str) -> str:
        if self.extract.startswith("json:"):
            return f"{self.fact}; to read this JSON, set {setting} to {self.extract}"
        if self.extract:
            return f"{self.fact}; to read the number in it, set {setting} to '{self.extract}'"
        return self.fact + self.advice


class _JsonNumber(str):
    """A JSON number, kept as it was written, so that no digit is lost."""


def read_score(output: str, extract: str | None = None) -> str:
    """The number's text. `extract` is a value of the metric_extract setting."""
    text = output.strip().lstrip("\ufeff")
    if not text:
        raise NotANumber("printed nothing")
    shown = repr(clipped(text, 160))
    if not extract:
        if is_number(text):
            return text
        fact = f"printed {shown}, which is not one finite number"
        if re.fullmatch(r"[-+]?[0-9.]+,[0-9]+", text):
            raise NotANumber(fact, advice="; print it with a decimal point and no thousands separator")
        raise NotANumber(fact, _hint(text))
    kind, _, selector = extract.partition(":")
    found = _from_json(text, selector) if kind == "json" else _from_pattern(output, selector)
    if not found:
        hint = _hint(text) if kind == "json" else ""
        raise NotANumber(f"printed {shown}, in which {extract} finds nothing", hint)
    if not all(map(is_number, found)):
        wrong = next(value for value in found if not is_number(value))
        raise NotANumber(f"printed {shown}, in which {extract} finds {clipped(wrong, 40)!r}, not a number")
    if len(set(map(canonical, found))) > 1:
        raise NotANumber(f"printed {shown}, in which {extract} finds several different numbers; narrow it")
    return found[0]


def _from_pattern(text: str, pattern: str) -> list[str]:
    matches = re.finditer(pattern, text, re.MULTILINE)
    return [next((group for group in match.groups() if group), match.group()).strip() for match in matches]


def documents(text: str, number: Callable[[str], Any] = _JsonNumber) -> list[Any]:
    """The whole output as JSON or, among log lines, each line that is."""

    def parsed(candidate: str) -> list[Any]:
        try:
            return [json.loads(candidate, parse_int=number, parse_float=number)]
        except (ValueError, RecursionError):
            return []

    lines = (line for line in text.splitlines() if line.lstrip().startswith(("{", "[")))
    return parsed(text) or [document for line in lines for document in parsed(line)]


def _from_json(text: str, path: str) -> list[str]:
    found = [value for document in documents(text) for value in _select(document, path.lstrip("."))]
    return [value.strip() if isinstance(value, str) else json.dumps(value) for value in found]


def _select(value: Any, path: str) -> Iterator[Any]:
    """Follow a dotted path. A step is a key, a list index, or * for a key that varies, such as a path."""
    if not path:
        yield value
        return
    if isinstance(value, dict) and path in value:
        yield value[path]
        return
    step, _, rest = path.partition(".")
    children = dict(enumerate(value)) if isinstance(value, list) else value if isinstance(value, dict) else {}
    for key, child in children.items():
        if step in ("*", str(key)):
            yield from _select(child, rest)


def _numeric_paths(value: Any, path: str = "") -> Iterator[str]:
    if isinstance(value, _JsonNumber):
        yield path
    elif isinstance(value, (dict, list)) and path.count(".") < 8:
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            step = "*" if re.search("[./]", str(key)) else str(key)
            yield from _numeric_paths(child, f"{path}.{step}" if path else step)


def _hint(text: str) -> str:
    """A value of metric_extract that finds a number in this text."""
    paths = [path for document in documents(text) for path in _numeric_paths(document) if path]
    if paths:
        best = next((path for path in paths if path.split(".")[-1] == "score"), paths[0])
        return f"json:{best}"
    # A tool's total comes last and has a word before it, below lines that hold numbers of their own.
    lines = text[-10_000:].splitlines()[-50:]
    for line in sorted(lines, key=lambda line: line[:1].isalpha())[::-1]:
        match = re.search(rf"(?<![\w./-]){NUMBER}(?![0-9]|\.\w)", line)
        lead = match and re.search(r"[^\W\d][^\d/]{0,20}$", line[: match.start()])
        before = re.sub(r"([^\w :=])", r"\\\1", lead.group().rstrip()) if lead else "^"
        pattern = f"{before}\\s*([-+0-9.eE]*[0-9])"
        if match and len(set(_from_pattern(text, pattern))) == 1:
            return "regex:" + pattern
    return ""
