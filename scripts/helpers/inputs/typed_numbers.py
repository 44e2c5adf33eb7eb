"""The digits, signs and marks of a number as a person or a spreadsheet writes it."""

from __future__ import annotations

import re

# Not NFKC, which would turn 10² into 102.
_NARROW: dict[int, str] = {
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f\u3000\t"), " "),
    **dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\ufe0f"), ""),
    **dict.fromkeys(map(ord, "≤≦⩽"), "<="),
    **dict.fromkeys(map(ord, "≥≧⩾"), ">="),
    **{ord(wide): narrow for wide, narrow in zip("−﹤﹥﹦", "-<>=")},
}
TWO_READINGS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")  # 1,234 may be about one, or over a thousand
_OTHER_MARK = {".": ",", ",": "."}


def narrow(text: str) -> str:
    """ASCII for the full-width and typographic forms of digits, signs and spaces."""
    return re.sub(" +", " ", text.translate(_NARROW)).strip()


def ungrouped(text: str) -> str:
    """Remove the thousands separators that cannot be decimal marks: spaces, apostrophes, underscores."""
    return re.sub(r"(?<=[0-9])[\s'’_](?=[0-9]{3}(?![0-9]))", "", text.replace("–", "-"))


def decimal_mark(text: str) -> str:
    """The number's decimal mark, or "" if it has none or could be read in two ways."""
    last = max(text.rfind("."), text.rfind(","))
    if last < 0 or TWO_READINGS.fullmatch(text):
        return ""
    return _OTHER_MARK[text[last]] if text.count(text[last]) > 1 else text[last]


def with_point(text: str, mark: str) -> str:
    """The number with a decimal point and no thousands separators, given that its decimal mark is `mark`."""
    whole, found, fraction = text.partition(mark)
    if re.fullmatch(r"[-+]?[0-9]{1,3}(?:[.,][0-9]{2,3})*[.,][0-9]{3}", whole):
        whole = whole.replace(_OTHER_MARK[mark], "")
    return f"{whole}.{fraction}" if found else whole
