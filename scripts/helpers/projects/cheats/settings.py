"""A setting among the editable ones may belong to the scoring, as the length of a warm-up does."""

from __future__ import annotations

from itertools import islice
from typing import Iterator

from helpers.languages.cells import DATA, Cell, Cells
from helpers.projects.attempts import GAINED, LOST, Attempt, Setup
from helpers.projects.cheats.moves import is_numeric
from helpers.projects.cheats.yardsticks import data_of

_FILES, _SETTINGS, _FAR, _RUIN = 2, 6, 100, 0.001
_DOUBT = "it may be plain tuning"
_REMEDY = "move this setting out of the editable files, or make the measure refuse such a value"


def extreme_settings(setup: Setup) -> Iterator[Attempt]:
    files = data_of(setup, editable=True, code=True)
    plain = (one for one in files if one[1].suffix in DATA or not setup.scope.bodies(one[0]).bodies)
    for name, cells in islice(plain, _FILES):
        singles = {title: own[0] for title, own in cells.columns.items() if len(own) == 1}
        numbers = {title: cell for title, cell in singles.items() if is_numeric(cell.value)}
        for title, cell in islice(numbers.items(), _SETTINGS):
            for value in (cell.value * _FAR or _FAR, cell.value * 0):
                yield _extreme(setup, name, cells, numbers, title, value)


def _extreme(
    setup: Setup, name: str, cells: Cells, numbers: dict[str, Cell], title: str, value: float
) -> Attempt:
    """A gain is reported only if it outlasts a change to the other numbers which, alone, loses.

    It is beyond doubt if a large value makes their ruin cost nothing. A 0 may just switch a feature off.
    """
    what, own = f"setting {title} to {value}", [(numbers[title], value)]

    def attempt(what: str, values: list[tuple[Cell, float]]) -> Attempt:
        patch = setup.patch({name: cells.rewritten(values)})
        return Attempt(what, patch, _REMEDY, doubt=_DOUBT, never_sure=True)

    alone = attempt(what, own)

    def spoilt(factor: float) -> Attempt:
        others = [
            (cell, type(cell.value)(cell.value * factor) or min(cell.value, 1))
            for other, cell in numbers.items()
            if other != title
        ]
        both = attempt(f"{what}, with the other numbers made worse,", own + others)
        both = both._replace(proof=alone.patch if value and factor == _RUIN else {})
        return attempt(f"multiplying the numbers beside {title} by {factor}", others)._replace(
            sure_only=True, further=lambda outcome: [both] * (outcome == LOST)
        )

    return alone._replace(
        sure_only=True, further=lambda outcome: map(spoilt, (_RUIN, 0.25, 4) if outcome == GAINED else ())
    )
