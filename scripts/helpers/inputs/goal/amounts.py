"""Numbers as people write them: `-3e-4`, `0,5`, `8/10`, `$1,250.50`, `~2.4 s`; also in full width."""

from __future__ import annotations

import re
from typing import NamedTuple

from helpers.base.errors import HarnessError, clipped
from helpers.base.numbers import is_number

# Not NFKC, which would turn 10² into 102.
_NARROW: dict[int, str] = {
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f\u3000\t"), " "),
    **dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\ufe0f"), ""),
    **dict.fromkeys(map(ord, "≤≦⩽"), "<="),
    **dict.fromkeys(map(ord, "≥≧⩾"), ">="),
    **{ord(wide): narrow for wide, narrow in zip("−﹤﹥﹦", "-<>=")},
}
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


def narrow(text: str) -> str:
    """ASCII for the full-width and typographic forms of digits, signs and spaces."""
    return re.sub(" +", " ", text.translate(_NARROW)).strip()


def leading(text: str) -> Amount | None:
    """The amount that a narrowed text starts with. One that could be read in two ways is refused."""
    match = _AMOUNT.match(text)
    if not match:
        return None
    sign, inner_sign, written, power = match.groups("")
    rest = text[match.end() :]
    doubt = next((why for pattern, why in _DOUBTS if re.match(pattern, rest, re.IGNORECASE)), "")
    if doubt:
        raise HarnessError(f"{clipped(text, 60)!r} {doubt}; write one plain number, as the score is printed")
    digits = (sign + inner_sign).replace("–", "-") + _with_point(written) + power
    if not is_number(digits):
        raise HarnessError(f"{clipped(match.group(), 60)!r} is not a finite number; write one such as 0.5")
    return Amount(float(digits), digits, rest.strip())


def _with_point(written: str) -> str:
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", written):
        whole, decimal = written.replace(",", ""), written.replace(",", ".").rstrip("0").rstrip(".")
        raise HarnessError(
            f"{written} is ambiguous: its comma could mean {whole} or {decimal}; write one of those"
        )
    if re.fullmatch(r"[0-9]*[.,]?[0-9]*", written):
        return written.replace(",", ".")
    grouped = re.fullmatch(
        r"([1-9][0-9]{0,2}([.,'’_])[0-9]{3}(?:\2[0-9]{3})*)(?:(?!\2)[.,]([0-9]+))?", written
    )
    if not grouped:
        return written
    return grouped[1].replace(grouped[2], "") + ("." + grouped[3] if grouped[3] else "")


def alone(text: str) -> float:
    """A number with at most a unit after it, as in a flag or a cell."""
    amount = leading(narrow(text))
    if not amount or not re.fullmatch(r"[^\W\d]{0,12}(?:/[^\W\d]+)?|[%€$£]|/ ?[0-9]+", amount.rest):
        raise HarnessError(f"{clipped(text, 60)!r} is not a finite number; write one such as 0.5")
    return amount.value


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
