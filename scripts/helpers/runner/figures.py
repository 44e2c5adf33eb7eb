"""The other figures of a run: those that the measure prints beside its score, and what the run cost."""

from __future__ import annotations

import re
from typing import Any, Collection, Iterator

from helpers.base.numbers import NUMBER, is_number
from helpers.inputs.goal.limits import LEAST_MEMORY, MEASURED, figure_name
from helpers.runner.process import Finished, own_memory
from helpers.runner.reading import documents
from helpers.runner.surroundings import Printed, number_at

_MOST_FIGURES = 100
_MOST_TEXT = 200_000  # a summary comes at the end of a log
_NAME = r"[^\W\d][\w.@/-]{0,60}"
_FIGURE = re.compile(
    rf"(?m)(?:^[ \t]*((?!METRIC ){_NAME}(?: {_NAME}){{1,3}})(?: \(\w+\))?:[ \t]+"
    rf"|(?<![^\s,;(])({_NAME})(?: \(\w+\))?(?: ?= ?|:[ \t]+))({NUMBER})(?![0-9]|[.-][0-9])"
)


def figures_of(
    done: Finished, output: str, limited: Collection[str], only_limited: bool
) -> dict[str, Printed]:
    """The figures of a run, by name.

    A name that is printed several times is left out, unless a Limit names it. Then its last value counts.
    """
    text, most = output[-_MOST_TEXT:], 0 if only_limited else _MOST_FIGURES
    in_text: dict[str, list[tuple[int, int]]] = {}
    for match in _FIGURE.finditer(text):
        name = figure_name(match[1] or match[2])
        last_word = figure_name(match[1].split()[-1]) if match[1] else name
        in_text.setdefault(last_word if name not in limited and last_word in limited else name, []).append(
            match.span(3)
        )
    single = [name for name, spans in in_text.items() if len(spans) == 1][::-1][:most]
    found = {name: number_at(text, *in_text[name][-1]) for name in (*single, *limited) if name in in_text}
    for document in documents(output, float)[-_MOST_FIGURES:]:
        for name, value in _numbers_in(document):
            if name in limited or len(found) < most:
                found[name] = Printed(repr(value))
    costs = {"wall": done.wall, "cpu": done.cpu, "memory": done.memory}
    found.update({name: Printed(f"{value:.4f}", MEASURED[name]) for name, value in costs.items()})
    found[LEAST_MEMORY] = Printed(f"{own_memory():.4f}", MEASURED["memory"])
    return {name: figure for name, figure in found.items() if is_number(figure.number)}


def _numbers_in(value: Any, path: str = "") -> Iterator[tuple[str, float]]:
    if isinstance(value, float) and path:
        yield figure_name(path), value
    elif isinstance(value, dict) and path.count(".") < 3:
        for key, child in value.items():
            yield from _numbers_in(child, f"{path}.{key}" if path else key)
