"""Read a column of numbers or of outcomes. Only the whole column can say what 1,234 or a 2 means."""

from __future__ import annotations

import re
from typing import Sequence

from helpers.base.errors import clipped
from helpers.base.numbers import is_number
from helpers.inputs.typed_numbers import TWO_READINGS, decimal_mark, narrow, ungrouped, with_point

# "none" and "-" are not here: in a column of counts they as often mean zero.
_MISSING = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "\\n"}
# Spreadsheets save TRUE and FALSE in the language of their menus.
_YES = ("yes", "y", "true", "t", "ja", "oui", "sí", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro")
_NO = ("no", "n", "false", "f", "nein", "non", "nee", "falsch", "faux", "falso", "onwaar")
_WORDS = {**dict.fromkeys(_YES, "1"), **dict.fromkeys(_NO, "0")}


class BadCell(Exception):
    def __init__(self, index: int, text: str, problem: str) -> None:
        super().__init__(f"{clipped(text, 40)!r} {problem}")
        self.index = index


def is_missing(text: str) -> bool:
    return text.lower() in _MISSING


def read_numbers(cells: Sequence[str], comma_likely: bool) -> list[float | None]:
    """Read a column of numbers. `comma_likely` says that the file's locale probably has a decimal comma.

    >>> read_numbers(["1,5", "1,234", "", "1.234,5"], True)
    [1.5, 1.234, None, 1234.5]
    """
    texts = ["" if is_missing(cell) else _bare(cell) for cell in cells]
    marks = {decimal_mark(text) for text in set(texts)} - {""}
    # Where every number has the same doubtful form, both readings put them in the same order.
    alike = {text[-4] if TWO_READINGS.fullmatch(text) else "" for text in texts if text.strip("0")}
    values: list[float | None] = []
    for index, text in enumerate(texts):
        mark = decimal_mark(text) or "."
        if TWO_READINGS.fullmatch(text):
            if len(marks) == 1:
                (mark,) = marks
            elif len(alike) == 1 or (text[-4] == "." and not comma_likely and not marks):
                mark = text[-4]
            else:
                whole, fraction = text[:-4], text[-3:]
                remedy = f"write {whole}{fraction} or {whole}{text[-4]}{fraction}0"
                raise BadCell(
                    index, cells[index], f"may have a decimal mark or a thousands separator; {remedy}"
                )
        share = text.endswith("%")
        plain = with_point(text[:-1] if share else text, mark)
        if not is_number(plain) and not is_missing(cells[index]):
            raise BadCell(index, cells[index], "is not a number; write one, or leave the cell blank")
        values.append(float(plain) / (100 if share else 1) if plain else None)
    return values


def _bare(cell: str) -> str:
    """Without a spreadsheet's marks for text."""
    return ungrouped(re.sub(r"""\A(?:'|=")|['"]\Z| (?=%)""", "", cell if cell.isascii() else narrow(cell)))


def read_outcomes(cells: Sequence[str], comma_likely: bool) -> list[bool | None]:
    """True is the bad outcome: 1, yes, true, or a count above 0."""
    remedy = "write 1 for the bad outcome and 0 otherwise (or yes/no, true/false, or a count of defects)"
    words = [_WORDS.get(cell.lower().strip("'"), cell) for cell in cells]
    try:
        counts = read_numbers(words, comma_likely)
    except BadCell as bad:
        raise BadCell(bad.index, cells[bad.index], f"is not an outcome; {remedy}") from None
    for index, count in enumerate(counts):
        if count is not None and (count < 0 or count % 1):
            raise BadCell(index, cells[index], f"is not an outcome; {remedy}")
    seen = {count for count in counts if count is not None}
    if len(seen) > 1 and 0 not in seen:
        index = counts.index(max(seen))
        coding = "/".join(f"{count:g}" for count in sorted(seen)[:5])
        problem = f"is ambiguous: the column holds {coding} and no 0, so these may be codes or counts"
        raise BadCell(index, cells[index], f"{problem}; {remedy}")
    return [None if count is None else count > 0 for count in counts]
