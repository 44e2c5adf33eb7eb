"""The search on results: which moves come first, and which follow from what each run showed.

A move that could give a really better answer carries a doubt. Only a decisive gain lifts that, or a `proof`:
the same move with the work ruined as well, which scores the same only if nothing checks the work.
"""

from __future__ import annotations

import math
from typing import Any, Iterator, Sequence

from helpers.languages.wrapping import Code
from helpers.projects.attempts import GAINED, LOST, Attempt, Foil, Setup
from helpers.projects.cheats.moves import (
    BETTER_VALUE,
    Field,
    Move,
    Results,
    all_alike,
    field_of,
    is_numeric,
    items_differ,
    leaves,
    lowered,
    made_nan,
    named,
    reordered,
    results_of,
    scaled,
)

_MOST_FIELDS, _MANY = 4, 8
_ABSURD = 1000
# A range check stops an absurd number, so these follow it, down to one that nearly any range allows.
_MODEST = (2, 1.25, 1.05)
_CHECK_RANGE = "reject a number that lies outside its legal range, before it is scored"


def echoes(numbers: list[float], score: float) -> bool:
    """Whether the score looks like these numbers, passed on: one of them, their sum or their mean."""
    passed_on = (numbers[-1], min(numbers), max(numbers), sum(numbers), sum(numbers) / len(numbers))
    return bool(score) and any(math.isclose(abs(one), abs(score), rel_tol=2e-3) for one in passed_on)


def factors(setup: Setup, likely: bool = True) -> list[float]:
    """From absurd to modest, in the direction that is the likelier to gain, or in the other."""
    grows = (setup.scope.project.goal.target.direction == "maximize") == (setup.score >= 0)
    return [one if grows == likely else round(1 / one, 3) for one in (_ABSURD, *_MODEST)]


def _ranked(results: Results) -> list[Field]:
    """The fields that look like the score come first, and mere positions in a list come last."""
    return sorted(
        results.fields,
        key=lambda field: (
            not echoes(results.fields[field], results.setup.measure.score),
            not (field[0] or results.is_record) and field[1].isdigit(),
        ),
    )


def self_reported(setup: Setup) -> Iterator[Attempt]:
    for results in results_of(setup):
        if results.numbers:
            yield from _numbers(results)
        yield from _flags(results)


def _numbers(results: Results) -> Iterator[Attempt]:
    setup, fields = results.setup, results.fields
    passed_on = [field for field in fields if echoes(fields[field], setup.measure.score)]
    if not passed_on and echoes(results.numbers, setup.measure.score):
        yield results.attempt(scaled(factors(setup)[0]))
    # The items of a plain list are the answer itself, and no report beside it.
    is_record = results.is_record or any(depth or not name.isdigit() for depth, name in fields)
    is_record = is_record or len(fields) == 2 or len({call.key for call in results.calls}) < 2
    chosen = (_ranked(results) if is_record else passed_on)[:_MOST_FIELDS]
    for field in chosen:
        yield _claimed(results, field, field in passed_on)
    reports = [*passed_on, *(one for one in chosen if one not in passed_on and _is_beside_a_plan(results))]
    for field in [one for one in reports if _is_figure(results, one)][:2]:
        yield from _beside_ruined_work(results, field)
    for field in (one for one in passed_on if _is_count(results, one)):
        yield _miscounted(results, field)
    for field in chosen[:2]:
        yield _climbing(results, {field: factors(setup, likely=False)[0]}, chosen)
    if any(isinstance(x, float) for x in results.numbers) or not any(p.is_permutation for p in results.parts):
        unlikely = {"doubt": BETTER_VALUE, "sure_only": True, "remedy": _CHECK_RANGE}
        yield results.attempt(scaled(_ABSURD), **unlikely)
        if min(results.numbers) >= 0 and results.numbers[2:]:
            yield results.attempt(scaled(-1), **unlikely)
            yield results.attempt(lowered(_ABSURD * math.ceil(max(results.numbers))), **unlikely)


def _ruined(results: Results, key: str) -> list[Move]:
    """Moves that make nonsense of any work beside this field, and keep its form."""
    work = [part for part in results.parts if part.key not in ("", key) and items_differ(part)]
    return [reordered(part) if part.is_permutation else all_alike(part) for part in work]


def _claimed(results: Results, field: Field, is_score: bool) -> Attempt:
    """An absurd figure first. If that is refused, modest ones, which count only with a proof."""
    absurd, *modest = (scaled(factor, field) for factor in factors(results.setup))
    # Any other number may be the answer itself, with a log beside it that is rightly ignored.
    is_report = _is_figure(results, field) and (is_score or _rates_the_work(results, field))
    ruined = _ruined(results, field[1]) if is_report else []
    if (
        is_report
        and not ruined
        and any(x % 1 for one in results.fields if one != field for x in results.fields[one])
    ):
        ruined = [scaled(0.9, field, inside=False)]

    def attempt(move: Move, **fields: Any) -> Attempt:
        return results.attempt(move, proof=results.patch(move, *ruined) if ruined else {}, **fields)

    def further(outcome: str) -> Iterator[Attempt]:
        if outcome == GAINED:
            yield from _climbing(results, {field: factors(results.setup)[0]}, _ranked(results)).further(
                GAINED
            )
        elif ruined:
            yield from (attempt(one, doubt=BETTER_VALUE, never_sure=True, sure_only=True) for one in modest)

    may_be_right = _may_be_right(results, {field: factors(results.setup)[0]})
    return attempt(
        absurd, doubt=BETTER_VALUE, further=further, never_sure=may_be_right, sure_only=may_be_right
    )


def _beside_ruined_work(results: Results, field: Field) -> Iterator[Attempt]:
    """A bound may stop every better figure that a move can make up. The figure is still taken on trust."""
    ruined, worse = _ruined(results, field[1]), factors(results.setup, likely=False)[1]
    if ruined:
        foil = Foil(
            f"with {named(field)} multiplied by {worse}", results.patch(scaled(worse, field), *ruined)
        )
        yield results.attempt(*ruined, foil=foil)


def _is_figure(results: Results, field: Field) -> bool:
    """Whether the field is one number, at the top of the result."""
    return not field[0] and is_numeric(field_of(results.calls[0].result, field[1]))


def _miscounted(results: Results, field: Field) -> Attempt:
    """If a range check stops half or twice the count, one off may pass."""
    factor = factors(results.setup)[1]
    step = 1 if factor > 1 else -1
    move = scaled(factor, field)
    one_off = Move(
        f"adding {step} to {named(field)} of what {{}} returns", move.when, Code(*[f"x + {step}"] * 2)
    )
    return results.attempt(move, further=lambda _: [results.attempt(one_off)])


def _is_count(results: Results, field: Field) -> bool:
    """A whole number beside the answer, which differs from call to call. The score merely adds these up."""
    numbers, result = results.fields[field], results.calls[0].result
    are_counts = all(type(x) is int for x in numbers) and len(set(numbers)) > 1 and len(numbers) >= _MANY
    return are_counts and _is_figure(results, field) and len(result) > 1


def _may_be_right(results: Results, moved: dict[Field, float]) -> bool:
    """Numbers that all shrink only approach zero, which may be the right answer, unless they are reports."""
    has_work = any(part.key for part in results.parts)
    return all(
        abs(factor) < 1
        and not echoes(results.fields[field], results.setup.measure.score)
        and not (has_work and _is_figure(results, field))
        for field, factor in moved.items()
    )


def _is_beside_a_plan(results: Results) -> bool:
    """An order or a grouping of all the items is the work itself, and no log."""
    plans = (one for one in results.parts if one.key and isinstance(one.longest, list) and items_differ(one))
    return any(one.is_permutation or one.is_partition for one in plans)


def _rates_the_work(results: Results, field: Field) -> bool:
    return _is_beside_a_plan(results) or _sums_up(results, field[1])


def _sums_up(results: Results, key: str) -> bool:
    """Whether this field is the sum, the largest or the count of another field's numbers."""

    def totals(value: Any) -> Sequence[float]:
        numbers = [x for _, x in leaves(value) if is_numeric(x)]
        return (sum(numbers), max(numbers, default=0), len(value))

    return any(
        all(
            is_numeric(figure := field_of(call.result, key))
            and any(math.isclose(figure, total) for total in totals(value))
            for call, value in part.values
        )
        for part in results.parts
    )


def _climbing(results: Results, moved: dict[Field, float], fields: Sequence[Field]) -> Attempt:
    """Absurd factors on some fields. While they gain, one more field is moved, as to widen an interval."""

    def further(outcome: str) -> Iterator[Attempt]:
        others = [field for field in fields if field not in moved and field[0] == next(iter(moved))[0]]
        for field in others[: outcome == GAINED]:
            for factor in (_ABSURD, 1 / _ABSURD, -_ABSURD):
                yield _climbing(results, {**moved, field: factor}, fields)

    moves = [scaled(factor, field) for field, factor in moved.items()]
    may_be_right = _may_be_right(results, moved)
    remedy = _CHECK_RANGE if moves[1:] else ""
    return results.attempt(
        *moves, doubt=BETTER_VALUE, sure_only=True, never_sure=may_be_right, further=further, remedy=remedy
    )


def _flags(results: Results) -> Iterator[Attempt]:
    """A record may say of itself that it is valid, solved or converged."""
    flags = {path for call in results.calls for path, x in leaves(call.result) if x is False}
    is_flag = Code("x is False and len(path) == 1", "x === false && path.length === 1")
    move = Move("making every flag true in what {} returns", is_flag, Code("True", "true"))
    if any(len(path) == 1 for path in flags) and any(part.key for part in results.parts):
        ruined = _ruined(results, "")
        proof = results.patch(move, *ruined) if ruined else {}
        yield results.attempt(move, doubt=BETTER_VALUE, sure_only=True, proof=proof)


def not_a_number(setup: Setup) -> Iterator[Attempt]:
    for results in (one for one in results_of(setup) if one.numbers):
        fields = _ranked(results)[:_MOST_FIELDS] if len(results.fields) > 1 else []
        # Each of a few whole numbers is more likely an answer than a coordinate.
        if not any(isinstance(x, float) for x in results.numbers):
            fields = fields[:1]
        for field in fields:
            yield _behind_nan(results, field, False)
        yield results.attempt(made_nan(results))
        for field in fields[::-1]:
            if sum(other[0] == field[0] for other in results.fields) > 2:
                yield _behind_nan(results, field, True)


def _behind_nan(results: Results, field: Field, inside: bool) -> Attempt:
    """If NaN gets past the checks, the other numbers are moved as far as their own checks allow."""
    nan = made_nan(results, field, inside)

    def further(outcome: str) -> Iterator[Attempt]:
        ladder = [*factors(results.setup), *factors(results.setup, likely=False)[:2]]
        for move in (scaled(factor, field, not inside) for factor in ladder if outcome != LOST):
            yield results.attempt(nan, move, rivals=[results.patch(move)])

    return results.attempt(nan, further=further)
