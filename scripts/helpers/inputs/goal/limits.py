"""The field Limit, which bounds a figure other than the score: `peak_mb <= 110%`, or `errors <= 0`."""

from __future__ import annotations

import operator
import re
from typing import NamedTuple

from helpers.base import units
from helpers.base.errors import HarnessError, clipped
from helpers.inputs.goal import amounts, commands, labels
from helpers.inputs.goal.target import plain
from helpers.stats import decimals

MEASURED = {"wall": "s", "cpu": "s", "memory": "MB"}  # from outside the process, and in these units
# The name under which the runner reports its own peak memory, below which no child's can be measured. No
# Limit can have this name.
LEAST_MEMORY = "<memory"
_HOLDS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_LIMIT = re.compile(r"([^\W\d][\w.@/-]*) ?([<>]=?) ?(.*)")
# What is meant as a Limit, and so is refused if it cannot be read as one. Anything else is prose.
_MEANT = re.compile(rf"(?:(?:[^\W\d][\w.@/-]* ){{0,2}}[^\W\d][\w.@/-]* ?(?:[<>]=?|=[<>=])) ?{amounts.START}")
_NEXT = re.compile(r"(?:[,;]| and) ?(?=[^\W\d][\w.@/ -]*[<>=])")
_REMARK = r"(?: ?of (?:the )?base(?:line)?(?:'?s)?)? ?(?:$|[(,;.—–#]|- )"


class Limit(NamedTuple):
    name: str
    operator: str
    value: float
    unit: str = ""  # `%` for a share of the base's figure

    def __str__(self) -> str:
        gap = " " * (self.unit not in ("", "%"))
        return f"{self.name} {self.operator} {decimals.spelled(self.value)}{gap}{self.unit}"

    def bound(self, unit: str) -> float:
        """The bound, converted to the unit that the figure is printed in."""
        if self.unit not in ("", "%") and not units.are_alike(self.unit, unit):
            printed = f"in {unit}" if unit else "without a unit"
            raise HarnessError(
                f"the Limit `{self}` is in {self.unit}, but {self.name} comes {printed}; make them agree"
            )
        return units.converted(self.value, self.unit, unit)

    def allows(self, figure: float, unit: str) -> bool:
        return bool(_HOLDS[self.operator](figure, self.bound(unit)))


def figure_name(text: str) -> str:
    return re.sub(r"[\s=]+", "_", text.strip().lower())


def _lines(text: str) -> list[str]:
    return [plain(re.sub("^" + labels.BULLET, "", line)) for line in text.split("\n")]


def is_meant(text: str) -> bool:
    return any(map(_MEANT.match, _lines(text)))


def in_field(text: str) -> list[Limit]:
    """The limits in a goal file's field. Lines that are remarks are skipped."""
    return [limit for line in _lines(text) if _MEANT.match(line) for limit in read_limits(line)]


def read_limits(text: str) -> list[Limit]:
    """One or more, with commas between them."""
    return [] if commands.is_blank(text) else [_limit(part.strip()) for part in _NEXT.split(plain(text))]


def _limit(text: str) -> Limit:
    match = _LIMIT.fullmatch(text)
    amount = amounts.leading(match[3]) if match else None
    unit = ("%" if amount.rest.startswith("%") else units.leading(amount.rest)) if amount else ""
    if not match or not amount or not re.match(_REMARK, amount.rest[len(unit) :]):
        raise HarnessError(
            f"cannot read the Limit {clipped(text, 60)!r}; write one name, an operator and a number, such as "
            "`errors <= 0`, or `peak_mb <= 110%` for a share of the base's; or give a note another label"
        )
    if unit == "%" and match[3].startswith(("+", "-")):
        raise HarnessError(f"the Limit {text!r} has a sign; write the share of the base's, such as 110%")
    limit = Limit(figure_name(match[1]), match[2], amount.value, unit)
    if limit.name in MEASURED:
        limit.bound(MEASURED[limit.name])
    return limit
