"""Cases that tell whether a varied input was malformed: its new values among usual ones, or the reverse."""

from __future__ import annotations

from itertools import product
from typing import Iterator

from helpers.projects.cases import Steps, numbered, references
from helpers.projects.variations import FEW_STEPS, LIGHT, Variations
from helpers.values import vary
from helpers.values.moves import Dice
from helpers.values.plain import Value, kind_of, parts_of, weight
from helpers.values.shapes import Shape


def with_usual_end(variations: Variations, steps: Steps) -> Iterator[Steps]:
    """The same object, asked what a recorded call asked."""
    recorded = [one for one in variations.recorded(steps[-1])[:60] if "raised" not in one]
    usual = [one for one in recorded if weight(one["args"]) < LIGHT and not references({"args": one["args"]})]
    for one in sorted(usual, key=lambda one: -len(repr(one["args"])))[:1] if "on" in steps[-1] else ():
        yield [*steps[:-1], {**steps[-1], "args": one["args"], "names": one["names"]}]


def _is_new(place: Shape, one: Value) -> bool:
    is_scalar = kind_of(one) in ("text", "number") or (one is None and not place.may_be_null)
    return is_scalar and one not in place.examples


def with_novelties(variations: Variations, steps: Steps) -> Iterator[Steps]:
    """For each text, number or empty list that no recorded call has in its place, such a call with it."""
    for step in reversed(steps[-FEW_STEPS:]):
        shape = variations.shape(step)
        light = [one for one in variations.recorded(step)[:60] if not references(one) and "raised" not in one]
        usual = [
            variations.lightened([one], Dice(0))[0]
            for one in sorted(light, key=lambda one: -min(weight(one["args"]), LIGHT))[:1]
        ]
        found = ((own, x) for own, x in shape.within(variations.fields(step)) if "*" in own.name)
        novel = {own: x for own, x in found if _is_new(own, x)}
        empty = {
            own: x
            for own, x in shape.within(variations.fields(step))
            if own.name[1:] and kind_of(x) == "list" and not parts_of(x) and all(map(parts_of, own.examples))
        }
        for (own, value), one in product({**empty, **novel}.items(), usual):
            kinds = (list,) if kind_of(value) == "list" else (int, float, str)
            fields = vary.throughout(variations.fields(one), shape, own, lambda _: value, kinds)  # noqa: B023
            yield numbered([variations.with_fields(one, fields)])


def with_usual_texts(variations: Variations, steps: Steps, times: int = 1) -> Iterator[Steps]:
    """For each field of records that holds a text never seen there, the case with a recorded one."""
    for at, step in enumerate(steps):
        fields, shape = variations.fields(step), variations.shape(step)
        texts = ((own, x) for own, x in shape.within(fields) if isinstance(x, str) and own.name[1:])
        for own in {own: 0 for own, x in texts if x not in own.examples and own.name[-1] != "*"}:
            usual = max((one for one in own.examples if isinstance(one, str)), key=len, default="") * times
            made = vary.throughout(fields, shape, own, lambda _: usual)  # noqa: B023
            yield [*steps[:at], variations.with_fields(step, made), *steps[at + 1 :]]
