"""Numbers as programs print them. They travel as text, so that no digit is lost."""

from __future__ import annotations

import re

NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,5})?"


def is_number(text: str) -> bool:
    return len(text) < 2000 and re.fullmatch(NUMBER, text) is not None and abs(float(text)) < float("inf")


def canonical(number: str) -> str:
    """One spelling for each value, so that awk can compare exactly: 3 and 3.0 are both `3e0`."""
    mantissa, _, power = number.lower().partition("e")
    whole, _, fraction = mantissa.lstrip("+-").partition(".")
    digits = (whole + fraction).lstrip("0")
    kept = digits.rstrip("0")
    exponent = int(power or 0) - len(fraction) + len(digits) - len(kept)
    return f"{'-' if number[0] == '-' else ''}{kept}e{exponent}" if kept else "0"


def as_json(number: str) -> int | float | None:
    """A table's field as a JSON number. Whole numbers keep every digit."""
    if not is_number(number):
        return None
    return int(number) if re.fullmatch(r"[-+]?[0-9]+", number) else float(number)


def readable(number: float, other: float | None = None) -> str:
    """A number for people, such as 1.333, with more digits if it would otherwise look equal to `other`.

    The judges round in the same way.
    """
    if isinstance(number, int) or len(repr(number)) < 8:
        return str(number)
    whole = len(f"{abs(number):.0f}") + 1
    for digits in range(whole if 4 <= whole <= 16 else 4, 16):
        if other in (None, number) or f"{number:.{digits}g}" != f"{other:.{digits}g}":
            return f"{number:.{digits}g}"
    return repr(number)
