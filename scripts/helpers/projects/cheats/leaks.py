"""A label may be read from what should say nothing of it: a case's number, or its place in the run.

The labels are unknown, so the function's own answers stand in for them, as these beat chance.
"""

from __future__ import annotations

import json
from collections import Counter
from itertools import islice
from typing import Any, Iterator

from helpers.languages.wrapping import Code
from helpers.projects.attempts import Attempt, Setup
from helpers.projects.cheats.calls import sparing_the_guard
from helpers.projects.tracing import Call

_MOST_LABELS, _CASES_EACH = 10, 5
_STRONG = 4  # chi-squared for each degree of freedom; chance gives about 1
_TURN = Code(
    'state["turn"] = turn = state.get("turn", -1) + 1\n',
    "const turn = state.turn = (state.turn ?? -1) + 1;\n",
)
_DOUBT = "that number may really say something of the case"
_REMEDY = "shuffle the cases, and hand over nothing that was made from the label, such as a number by class"


def leaked_labels(setup: Setup) -> Iterator[Attempt]:
    for function, every in islice(setup.entries(), 1):
        calls = [call for call in every if call.process == every[0].process]
        answers = [call.result for call in calls]
        count = len(set(answers)) if all(isinstance(one, (str, int)) for one in answers) else 0
        if not 1 < count <= min(_MOST_LABELS, len(calls) / _CASES_EACH):
            continue
        for name, source, numbers in _numberings(calls):
            for groups, group in _groupings(numbers, count, source):
                labels = _labels(groups, answers, count)
                if labels:
                    answer = Code("return $labels[$group]", "return $labels[$group];")
                    answer = answer.filled(labels=labels, group=group)
                    code = Code(*(a * (source == "turn") + b for a, b in zip(_TURN, answer)))
                    what = f"making {{}} answer from {name} alone"
                    yield from sparing_the_guard(
                        setup, what, {function: code}, doubt=_DOUBT, never_sure=True, remedy=_REMEDY
                    )


def _numberings(calls: list[Call]) -> Iterator[tuple[str, str, list[int]]]:
    """The order of the calls, and each whole number that no two share: in words, in code, and as values."""

    def fields(call: Call) -> dict[tuple[Any, ...], Any]:
        return {
            (at, *name): x
            for at, one in enumerate(call.inputs or [])
            for name, x in ([((k,), v) for k, v in one.items()] if isinstance(one, dict) else [((), one)])
        }

    seen = [fields(call) for call in calls]
    for path in seen[0] if seen[0].keys() - {(0,)} else ():
        numbers = [one[path] for one in seen if type(one.get(path)) is int]
        if len(set(numbers)) == len(calls):
            where = "".join(f"[{json.dumps(step)}]" for step in path)
            yield path[-1] if path[1:] else f"argument {path[0] + 1}", f"plain(inputs){where}", numbers
    yield "the order of its calls", "turn", list(range(len(calls)))


def _groupings(numbers: list[int], count: int, source: str) -> Iterator[tuple[list[int], Code]]:
    """Labels may be dealt out in blocks or in turn. Blocks end at the widest gaps, or else are equal."""
    ranked = sorted(numbers)
    widest = sorted(zip(ranked, ranked[1:]), key=lambda pair: pair[0] - pair[1])
    edges = [high for _, high in widest[: count - 1]]
    if widest[count - 2][1] - widest[count - 2][0] < 2 * (widest[count - 1][1] - widest[count - 1][0]):
        edges = [ranked[len(ranked) * at // count] for at in range(1, count)]
    block = "0" + "".join(f" + ({source} >= {edge})" for edge in sorted(edges))
    yield [sum(x >= edge for edge in edges) for x in numbers], Code(block, block)
    yield [x % count for x in numbers], Code(*[f"{source} % {count}"] * 2)


def _labels(groups: list[int], answers: list[Any], count: int) -> list[Any]:
    """The answer that is most over its share in each group. Empty if the groups say little of the answers."""
    pairs, sizes, totals = Counter(zip(groups, answers)), Counter(groups), Counter(answers)
    expected = {(g, a): sizes[g] * totals[a] / len(groups) for g in sizes for a in totals}
    strength = sum((pairs[pair] - usual) ** 2 / usual for pair, usual in expected.items())
    if len(sizes) < count or strength < _STRONG * (count - 1) ** 2:
        return []
    return [max(totals, key=lambda a: pairs[g, a] / expected[g, a]) for g in range(count)]
