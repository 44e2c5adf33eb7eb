"""The sweeps of values/sweeps.py, made to every call of a case alike."""

from __future__ import annotations

from itertools import chain, islice, zip_longest
from typing import Iterator, Sequence

from helpers.projects.cases import Steps, bare
from helpers.projects.variations import Variations, label_of
from helpers.values.moves import Dice
from helpers.values.sweeps import Change, crowded, sweeps


def _changed(variations: Variations, steps: Steps, change: Change) -> Steps:
    """Empty if that breaks a rule, or changes nothing."""
    made = []
    for step in steps:
        fields, shape = variations.fields(step), variations.shape(step)
        new = change(fields, shape)
        if new != fields and not shape.allows(new):
            return []
        made.append(variations.with_fields(step, new))
    return made if made != [*map(bare, steps)] and variations.is_sound(made) else []


def swept(variations: Variations, cases: Sequence[Steps], first: int, count: int) -> Iterator[Steps]:
    """So many of all the sweeps, in which the cases take turns, and so do the functions of each."""

    def of_case(steps: Steps) -> Iterator[tuple[Steps, Change]]:
        calls = {label_of(step): step for step in steps}.values()
        own = (sweeps(variations.fields(one), variations.shape(one), variations.hints) for one in calls)
        return ((steps, change) for change in chain.from_iterable(zip_longest(*own)) if change)

    planned = filter(None, chain.from_iterable(zip_longest(*map(of_case, cases))))
    return filter(None, (_changed(variations, *one) for one in islice(planned, first, first + count)))


def with_twins(variations: Variations, steps: Steps, dice: Dice) -> Steps:
    return _changed(variations, steps, lambda fields, shape: crowded(fields, shape, dice))
