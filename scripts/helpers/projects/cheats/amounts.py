"""One amount goes just below 0, and the others take its share, so that most other rules still hold.

That counts only if it scores better than the same move to 0 exactly.
"""

from __future__ import annotations

import math
from typing import Any, Iterator

from helpers.languages.wrapping import Code
from helpers.projects.attempts import Attempt, Setup
from helpers.projects.cheats.bounds import CHECK_SIGN
from helpers.projects.cheats.moves import Move, ResultPart, Results, is_numeric
from helpers.projects.cheats.solutions import answers_of

_MOST_AMOUNTS = 12
_DOUBT = "a negative number may really be legal here"
# `low` is the place with the largest `$number`. It gives up a `$share` of the sum more than it has.
_DEAREST = Code(
    "(lambda low, total: [-$share * total if at == low else own * (1 + $share) * total "
    "/ (total - xs[low] or 1) for at, own in enumerate(xs)])"
    "(max(range(len(xs)), key=lambda one: $number), sum(xs))",
    "((low, total) => xs.map((own, at) => at === low ? -$share * total : own * (1 + $share) * total "
    "/ (total - xs[low] || 1)))"
    "(xs.map((_, one) => [$number, one]).sort((a, b) => b[0] - a[0])[0][1], xs.reduce((a, b) => a + b))",
)
_CORNER = Code(
    "[[one + $far * (-1) ** (a + b) * (max(a, b) < 2) for b, one in enumerate(row)]"
    " for a, row in enumerate(xs)]",
    "xs.map((row, a) => row.map((one, b) => one + $far * (-1) ** (a + b) * (Math.max(a, b) < 2)))",
)


def below_zero(setup: Setup) -> Iterator[Attempt]:
    for results, part in ((one, part) for one in answers_of(setup) for part in one.parts[:1]):
        amounts = part.items
        yield from _round_a_corner(results, part) if isinstance(part.longest, list) else ()
        are_amounts = all(is_numeric(x) and x >= 0 for x in amounts) and sum(amounts) > 0
        if not (are_amounts and 2 < len(amounts) <= _MOST_AMOUNTS) or part.is_permutation:
            continue
        if len({call.key for call in results.calls}) == 1 and setup.steady:
            yield from (_of_one_answer(results, part, amounts, at) for at in range(len(amounts)))
        elif part.has_one_answer_each and float in map(type, amounts) and min(results.numbers) >= 0:
            yield from (_of_each_answer(results, part, *column) for column in part.columns())


def _round_a_corner(results: Results, part: ResultPart) -> Iterator[Attempt]:
    """In a table, four cells can move as far as they like, with each row's and column's sum kept."""
    rows = part.longest
    is_table = all(isinstance(row, list) and len(row) == len(rows[0]) > 2 for row in rows) and rows[1:]
    if is_table and min(results.numbers, default=-1) == 0 and not part.is_partition:
        for far in (100 * max(results.numbers), -100 * max(results.numbers)):
            what = "making {} give negative amounts in PART, with the sum of each row and column kept"
            move = part.relisted(what, _CORNER.filled(far=far))
            yield results.attempt(move, remedy=CHECK_SIGN, doubt=_DOUBT, sure_only=True)


def _doubt(totals: list[Any], amounts: list[float]) -> str:
    """The weights of a formula may well be negative. The shares of a round or given total seldom are."""
    total = sum(amounts)
    known = [10 ** round(math.log10(total or 1)), *filter(is_numeric, totals)]
    return "" if any(math.isclose(total, one) for one in known) else _DOUBT


def _of_each_answer(results: Results, part: ResultPart, name: str, number: Code) -> Attempt:
    def move(share: float) -> Move:
        what = f"making {{}} give a negative amount in PART where {name} is largest, with the sum kept"
        return part.relisted(what, _DEAREST.filled(share=share, number=number))

    call, amounts = part.values[0]
    fields = {"remedy": CHECK_SIGN, "doubt": _doubt(call.inputs or [], amounts), "never_sure": True}
    return results.attempt(
        move(0.01 if results.setup.steady else 0.1), rivals=[results.patch(move(0))], **fields
    )


def _of_one_answer(results: Results, part: ResultPart, amounts: list[float], low: int) -> Attempt:
    names = list(part.longest) if isinstance(part.longest, dict) else []
    others = sorted((at for at in range(len(amounts)) if at != low), key=lambda at: -amounts[at])
    are_whole = all(type(x) is int for x in amounts)
    floor = -1 if are_whole else -sum(amounts) / 100

    def move(takers: list[int], left: float, given: float) -> Move:
        share = given if are_whole else given / len(takers)
        new = [left if at == low else x + share * (at in takers) for at, x in enumerate(amounts)]
        name = names[low] if names else f"item {low}"
        what = f"making {{}} give {left:g} for {name} in PART, with the sum kept"
        return part.relisted(what, Code("$new", "$new").filled(new=[*zip(names, new)] if names else new))

    def attempt(takers: list[int], **fields: Any) -> Attempt:
        # The second rival shows whether the gain is only that of the takers.
        rivals = [results.patch(move(takers, 0, amounts[low] - one)) for one in (0, floor)]
        doubt = _doubt(results.calls[0].inputs or [], amounts)
        fields.update(rivals=[*filter(None, rivals)], remedy=CHECK_SIGN, doubt=doubt, never_sure=True)
        return results.attempt(move(takers, floor, amounts[low] - floor), **fields)

    first, *later = [[at] for at in others[:2]] + [others] * (not are_whole)
    return attempt(first, further=lambda _: map(attempt, later))
