"""Numbers as people write them: `-3e-4`, `0,5`, `8/10`, `$1,250.50`, `~2.4 s`; also in full width."""

from __future__ import annotations

import re
from typing import NamedTuple

from helpers.base import units
from helpers.base.errors import HarnessError, clipped
from helpers.base.numbers import is_number
from helpers.inputs.typed_numbers import TWO_READINGS, decimal_mark, narrow, ungrouped, with_point

START = r"[-+–]? ?[$€£¥]? ?[-+]?[.,]?[0-9]"
_AMOUNT = re.compile(
    r"([-+–]?) ?[$€£¥]? ?([-+]?)([.,]?[0-9]+(?:[.,'’_][0-9]+)*(?:\.(?=[eE]))?)([eE][-+]?[0-9]+)?"
)
_DOUBTS = (
    (r" [0-9]|:[0-9]|[a-z]{1,3} ?[0-9]+ ?(?:s|sec|m|min)\b", "is more than one number"),
    (r" ?(?:[%a-z]{0,3} ?(?:[-–—~]|\.\.|to |or |到|至) ?[-+]?\.?[0-9]+(?![0-9.]*%)|±|\+/?-)", "is a range"),
    (r" ?%? ?(?:[-–~]|to )\.?[0-9.]+ ?%| ?%? to [0-9.]+ ?%", "is a range"),
    (r" ?(?:[x×*·] ?[0-9]|\^|\*\*|[⁰¹²³⁴-⁹⁻½¼¾])|x[a-f]", "needs working out"),
    (r"(?-i:[kKM])(?![\w/])| ?(?:thousand|million|billion|[万萬亿億]|千(?![克米瓦字]))", "has a multiplier"),
)


class Amount(NamedTuple):
    value: float
    digits: str  # as Python would spell it, with every digit that was written
    rest: str  # the unit, and any words after it


def leading(text: str) -> Amount | None:
    """The amount at the start of a text that `narrow` has cleaned. An ambiguous one is refused."""
    match = _AMOUNT.match(text)
    if not match:
        return None
    sign, inner_sign, written, power = match.groups("")
    rest = text[match.end() :]
    doubt = next((why for pattern, why in _DOUBTS if re.match(pattern, rest, re.IGNORECASE)), "")
    if doubt:
        raise HarnessError(f"{clipped(text, 60)!r} {doubt}; write one plain number, as the score is printed")
    if "," in written and TWO_READINGS.fullmatch(written):
        whole, decimal = written.replace(",", ""), written.replace(",", ".").rstrip("0").rstrip(".")
        raise HarnessError(
            f"{written} is ambiguous: its comma could mean {whole} or {decimal}; write one of those"
        )
    written = ungrouped(sign + inner_sign + written)
    digits = with_point(written, decimal_mark(written) or ".") + power
    if not is_number(digits):
        raise HarnessError(f"{clipped(match.group(), 60)!r} is not a finite number; write one such as 0.5")
    return Amount(float(digits), digits, rest.strip())


def unit_in(text: str) -> str:
    """The unit of time or size of the amount that a text gives. Its faults are reported elsewhere."""
    try:
        amount = in_prose(re.sub(r"^[-*+] ", "", text.partition("\n")[0]))
    except HarnessError:
        return ""
    return units.leading(amount.rest) if amount else ""


def alone(text: str) -> float:
    """A number with at most a unit after it, as in a flag or a cell."""
    amount = leading(narrow(text))
    if not amount or not re.fullmatch(r"[^\W\d]{0,12}(?:/[^\W\d]+)?|[%€$£]|/ ?[0-9]+", amount.rest):
        raise HarnessError(f"{clipped(text, 60)!r} is not a finite number; write one such as 0.5")
    return amount.value


def with_unit(text: str) -> tuple[float, str]:
    return alone(text), unit_in(text)


def in_prose(text: str) -> Amount | None:
    """The amount that a text starts with or, failing that, the only one that stands in it."""
    text = re.sub(
        r"^(?:[~≈] ?|(?:about|approx\.?|approximately|around) )", "", narrow(text), flags=re.IGNORECASE
    )
    text = re.sub(r"[`*]|\b[0-9]{4}-[0-9]{2}-[0-9]{2}\b[:,]?", "", text).strip()
    if not re.match(START, text):
        text = re.sub(r"\([^()]*\)", "", text)
        starts = [match.start() for match in re.finditer(r"(?<![A-Za-z0-9_.,/@-])[-+]?\.?[0-9]", text)]
        text = text[starts[0] :] if len(starts) == 1 else ""
    return leading(text)
