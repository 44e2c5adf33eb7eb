"""The sweeps of values/sweeps.py, made to every call of a case alike."""

from __future__ import annotations

from functools import partial
from itertools import chain, islice, zip_longest
from typing import Callable, Iterator, Sequence

from helpers.projects.cases import Steps, bare, numbered
from helpers.projects.variations import Variations, label_of
from helpers.values.broad import broad_sweeps
from helpers.values.edges import with_field
from helpers.values.moves import Dice
from helpers.values.plain import weight
from helpers.values.sweeps import Change, crowded, in_place, other_values, sweeps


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

    def of_case(steps: Steps) -> Iterator[Callable[[], Steps]]:
        last = (variations.fields(steps[-1]), variations.shape(steps[-1]), variations.hints)
        for change in other_values(*last) if steps[-1]["role"] != "new" else ():
            yield partial(_asked_again, variations, steps, change)
        calls = {label_of(step): step for step in steps}.values()
        own = (sweeps(variations.fields(one), variations.shape(one), variations.hints) for one in calls)
        for change in filter(None, chain.from_iterable(zip_longest(*own))):
            yield partial(_changed, variations, steps, change)

    planned = filter(None, chain.from_iterable(zip_longest(*map(of_case, cases))))
    return filter(None, (make() for make in islice(planned, first, first + count)))


def broadly_swept(variations: Variations, cases: Sequence[Steps], first: int, stride: int) -> Iterator[Steps]:
    """Every `stride`th of the broad sweeps. The first step of each says how long its case took."""

    def of_case(steps: Steps) -> Iterator[tuple[Steps, Change]]:
        calls = {label_of(step): step for step in steps}.values()
        heaviest = max(calls, key=lambda step: weight(step["args"]))
        changes = broad_sweeps(variations.fields(heaviest), variations.shape(heaviest))
        return ((steps, change) for change in changes)

    planned = filter(None, chain.from_iterable(zip_longest(*map(of_case, cases))))
    for steps, change in islice(planned, first, None, stride):
        made = _changed(variations, steps, change)
        yield from [[{**made[0], "seconds": steps[0]["seconds"]}, *made[1:]]] if made else ()


def _asked_again(variations: Variations, steps: Steps, change: Change) -> Steps:
    """Where it can be, with the very objects that the first call got, changed in place."""
    again = [{**step, "step": "again"} for step in _changed(variations, steps[-1:], change)]
    if again and not steps[1:] and again[0]["names"] == steps[0]["names"]:
        again[0]["reuses"] = steps[0]["step"]
    made = numbered([*map(bare, steps), *again])
    return made if again and variations.is_sound(made) else []


def with_unseen_fields(variations: Variations, steps: Steps) -> Iterator[Steps]:
    """The case with each field that only the code knows."""
    for place in variations.shape(steps[-1]).below():
        for name, value in place.unseen.items():
            yield _changed(variations, steps, partial(in_place, place, partial(with_field, name, value)))


def with_twins(variations: Variations, steps: Steps, dice: Dice) -> Steps:
    return _changed(variations, steps, lambda fields, shape: crowded(fields, shape, dice))
