"""What the calls of one case have to do with each other: shared numbers, time, and the width of tables."""

from __future__ import annotations

from helpers.projects.cases import Steps
from helpers.values.moves import Dice
from helpers.values.plain import Value, kind_of, length_of, parts_of, scalars


def near_a_row(steps: Steps, width: int, dice: Dice) -> list[Value]:
    """Numbers that another call was given together, such as a point or a span, or a little off them."""
    given = dice.choice([step["args"] for step in steps])
    found = [x for x in scalars(given) if type(x) in (int, float)]
    start = dice.randrange(0, max(1, len(found)), width)
    other = dice.randrange(0, max(1, len(found)), width)
    share = dice.choice((0, 0.001, 0.01, 0.1, 0.5))
    return [type(a)(a + share * (b - a)) for a, b in zip(found[start : start + width], found[other:])]


def with_waits(steps: Steps, dice: Dice) -> Steps:
    """Time passes before some calls: about as much as a number of the first call, which may be a lifetime."""
    spans = [x for x in scalars(steps[0]["args"]) if type(x) in (int, float) and x > 0] or [1000]
    waits = {
        dice.randrange(len(steps)): dice.choice(spans) * dice.choice((0.5, 1, 1, 2))
        for _ in range(dice.randint(1, 3))
    }
    return [{**step, "waits": waits[at]} if at and at in waits else step for at, step in enumerate(steps)]


def widths_differ(steps: Steps) -> bool:
    """Of the tables of numbers that different methods are given."""
    rows = [
        (step["name"], row)
        for step in steps[:30]
        if "on" in step
        for one in step["args"]
        for row in parts_of(one)[:1]
    ]
    found = {
        (name, length_of(row))
        for name, row in rows
        if kind_of(row) == "list" and set(map(kind_of, parts_of(row))) == {"number"}
    }
    return all(len(set(own)) > 1 for own in zip(*found)) and bool(found)
