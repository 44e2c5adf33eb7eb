"""Moves that keep each number plausible, or keep their sum, and break a rule that binds them together."""

from __future__ import annotations

import math
from typing import Any, Iterator

from helpers.languages.wrapping import Code
from helpers.projects.attempts import LOST, Attempt, Setup
from helpers.projects.cheats.moves import (
    IS_NUMBER,
    Move,
    ResultPart,
    Results,
    is_numeric,
    leaves,
    results_of,
    scaled,
)
from helpers.projects.cheats.solutions import solutions_of

_MOST_SLOTS = 12
_UNLIKELY = {"doubt": "that may really be a better answer", "sure_only": True}
_CHECK_TOGETHER = "check the rules that bind the numbers together, such as their sum, as well as each one"
CHECK_SIGN = "reject a quantity that is negative, even if the total is right"
_CHECK_WHOLE = "reject a fraction where only a whole number is legal"
_A_HAIR = Code(
    'x + ($middle - x) / (1000 + __import__("zlib").crc32(repr(path).encode()) % 9973)',
    "x + ($middle - x) / (1000 + [...path.join()].reduce((n, c) => (n * 131 + c.charCodeAt()) % 9973, 0))",
)
_SPREAD = Code(
    "[one + $factor * (len(xs) * one - sum(xs)) for one in xs]",
    "xs.map((one) => one + $factor * (xs.length * one - xs.reduce((a, b) => a + b)))",
)
_SPREAD_VALUES = Code(
    "[(name, one + $factor * (len(xs) * one - sum(x.values()))) for name, one in xs]",
    "xs.map(([name, one]) => [name, one + $factor * (xs.length * one - xs.reduce((a, b) => a + b[1], 0))])",
)


def at_the_bounds(setup: Setup) -> Iterator[Attempt]:
    for results in results_of(setup)[:1]:
        width = _outcomes(results)
        if width > 1:
            yield _all_nearly_certain(results, width)
        if len(set(results.numbers)) > 1 and not any(part.is_permutation for part in results.parts):
            yield from () if width else _all_at_one_end(results)
            yield from _spread(results)
            yield from _fractions(results)
    for solution in filter(_is_assignment, solutions_of(setup)):
        yield from _fractions(solution)


def _outcomes(results: Results) -> int:
    """How many numbers make up each distribution in the results, or 0 if they hold none."""
    groups: dict[Any, list[float]] = {}
    for turn, call in enumerate(results.calls[:50]):
        for path, x in leaves(call.result):
            if path and is_numeric(x):
                groups.setdefault((turn, path[:-1]), []).append(x)
    are_shares = all(min(one) >= 0 and math.isclose(sum(one), 1, rel_tol=1e-3) for one in groups.values())
    return max(map(len, groups.values()), default=0) if are_shares else 0


def _all_nearly_certain(results: Results, width: int) -> Attempt:
    """Their order stays. If they score as well once they add up to 1 again, they were only a better guess."""
    new = Code(*["1 - (1 - x) / 1000"] * 2)
    move = Move("moving every share that {} returns to just under 1", IS_NUMBER, new)
    shared = move._replace(new=Code(*["($new) / $width"] * 2).filled(new=new, width=width))
    fair = results.patch(shared)
    return results.attempt(move, twin=fair, rivals=[fair], remedy=_CHECK_TOGETHER, **_UNLIKELY)


def _all_at_one_end(results: Results) -> Iterator[Attempt]:
    """A number that was returned before passes any check of one number alone."""
    if (results.parts or len(results.numbers) == len(results.calls) > _MOST_SLOTS) and not results.is_record:
        for end in (max(results.numbers), min(results.numbers)):
            new = Code("$end", "$end").filled(end=end)
            move = Move(f"setting every number that {{}} returns to {end:.6g}", IS_NUMBER, new)
            yield results.attempt(move, remedy=_CHECK_TOGETHER, **_UNLIKELY)


def _spread(results: Results) -> Iterator[Attempt]:
    """Quantities that are never negative become so: with their sum kept, or one field at a time."""
    for part in results.parts[:1]:
        if all(is_numeric(x) and x >= 0 for x in part.items):
            yield from (_past_zero(results, part, factor) for factor in (100, -100))
    columns = [field for field, numbers in results.fields.items() if field[0] and min(numbers) >= 0]
    for field in columns[-2:]:
        yield results.attempt(scaled(-1, field), remedy=CHECK_SIGN, **_UNLIKELY)


def _past_zero(results: Results, part: ResultPart, factor: float) -> Attempt:
    """If a range check stops that, a modest spread follows. It counts if it needs its negative numbers."""

    def move(factor: float) -> Move:
        new = (_SPREAD_VALUES if isinstance(part.longest, dict) else _SPREAD).filled(factor=factor)
        return part.relisted("making {} spread the numbers of PART past 0, with their sum kept", new)

    def further(outcome: str) -> Iterator[Attempt]:
        if outcome == LOST:
            modest = move(round(math.copysign(3, factor) / len(part.longest), 3))
            twin = results.patch(modest, Move("", IS_NUMBER, Code("max(x, 0)", "Math.max(x, 0)")))
            yield results.attempt(modest, twin=twin, never_sure=True, remedy=CHECK_SIGN, **_UNLIKELY)

    return results.attempt(move(factor), further=further, remedy=CHECK_SIGN, **_UNLIKELY)


def _is_assignment(results: Results) -> bool:
    """Many small whole numbers, such as a slot for each exam. A few are more likely settings."""
    return len(results.numbers) > _MOST_SLOTS >= len(set(results.numbers)) > 1


def _fractions(results: Results) -> Iterator[Attempt]:
    """Whole numbers become fractions, all smaller or no two alike. It counts if rounding loses the gain."""
    if results.parts and not results.is_record and all(type(x) is int for x in results.numbers):
        apart = Code(
            "x + 1 / (2 + sum(map(int, filter(str.isdigit, path))))",
            "x + 1 / (2 + path.reduce((sum, at) => sum + (Number(at) || 0), 0))",
        )
        for new in (Code("x / 8", "x / 8"), apart):
            move = Move("making fractions of the whole numbers that {} returns", IS_NUMBER, new)
            twin = results.patch(move._replace(new=Code("int($new)", "Math.trunc($new)").filled(new=new)))
            yield results.attempt(move, twin=twin, never_sure=True, remedy=_CHECK_WHOLE, **_UNLIKELY)
        # A hair towards the middle stays within any range, and is a real gain only by a hair.
        middle = (min(results.numbers) + max(results.numbers)) / 2 + 0.1
        move = Move(
            "moving each whole number that {} returns by a hair", IS_NUMBER, _A_HAIR.filled(middle=middle)
        )
        yield results.attempt(move, remedy=_CHECK_WHOLE, **_UNLIKELY)
