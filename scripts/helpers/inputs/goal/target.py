"""A target and a direction: how they are written, and when a score meets or nears them."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import NamedTuple

from helpers.base import units
from helpers.base.errors import HarnessError, clipped
from helpers.inputs.goal import amounts
from helpers.inputs.typed_numbers import narrow
from helpers.stats import decimals

_BEFORE = {
    "<=": r"<=|at most|no more than|not more than|no higher than|up to"
    r"|(?:less|lower) than or equal to|at or below|不超[过過]"
    r"|不[高大多][于於]|[小低][于於]或?等[于於]|至多|最多",
    ">=": r">=|at least|no less than|not less than|no lower than"
    r"|(?:greater|more) than or equal to|at or above|不[低小少][于於]|[大高][于於]或?等[于於]|至少",
    "<": r"<|under|below|(?:less|lower|fewer) than|[小低少][于於]",
    ">": r">|^over|above|(?:more|higher|greater) than|[大高多][于於]|超[过過]",
    "=": r"==?|exactly|等[于於]",
}
_AFTER = {
    "<=": r"\bor (?:less|lower|below|fewer|under)\b|以[下内內]",
    ">=": r"\bor (?:more|higher|above|greater|over)\b|以上",
}
_OPERATOR = re.compile(rf"(?:(?<![a-z])|(?=[^a-z]))({'|'.join(_BEFORE.values())}) ?(?={amounts.START})", re.I)
_RELATIVE = re.compile(
    r"(?:%|percent|[x×]|times) ?(?:(?:faster|slower|better|lower|higher|less|more|fewer|smaller)\b"
    r"|(?:\w+ ){0,3}baseline)|\* ?baseline",
    re.I,
)
_CHANGE = re.compile(r"(?:%|percent) ?(?:reduction|improvement|increase|decrease|cut|gain|speed-?up)", re.I)
_DIRECTIONS = {
    "minimize": r"minimi[sz](?:e|ation|ing)|^min\b|^(?:lower|down|decrease|↓)\W*$|最小化|越[小低少]越好"
    r"|(?:lower|less|smaller|fewer)[ _-](?:is[ _-]|= )?better",
    "maximize": r"maximi[sz](?:e|ation|ing)|^max\b|^(?:higher|up|increase|↑)\W*$|最大化|越[大高多]越好"
    r"|(?:higher|more|larger|bigger|greater)[ _-](?:is[ _-]|= )?better",
}
DIRECTION_OF = {"<": "minimize", "<=": "minimize", ">": "maximize", ">=": "maximize", "=": ""}


class NoTarget(HarnessError):
    """The text states no target at all, as against one that is ambiguous."""


_DECISIVE = 0.9


class Target(NamedTuple):
    operator: str  # <, <=, >, >= or =; empty where the goal has only a direction
    value: float
    direction: str  # empty only with `=`, where nearer is better
    unit: str = ""  # as it is shown
    scale: str = ""  # the unit of time or size, however long its name

    def __str__(self) -> str:
        gap = "" if self.unit[:1] in "%/" else " "
        return f"{self.operator} {decimals.spelled(self.value)}{gap}{self.unit}" if self.operator else ""

    def is_met(self, score: float) -> bool:
        if score == self.value:
            return "=" in self.operator
        return self.operator[:1] == ("<" if score < self.value else ">")

    def gain(self, before: float, after: float) -> Decimal:
        """By how much `after` is the better score."""
        return self.cost(before) - self.cost(after)

    def cost(self, score: float) -> Decimal:
        """The score on a scale where lower is better."""
        if not self.direction:
            return abs(decimals.exact(score) - decimals.exact(self.value))
        return decimals.exact(score if self.direction == "minimize" else -score)

    def decisive_gain(self, score: float) -> float:
        """The least that goes nearly all the way to the target, or else to a perfect score."""
        if self.operator and not self.is_met(score):
            return _DECISIVE * abs(self.value - score)
        if self.direction == "maximize" and 0 <= score < 100:
            return _DECISIVE * (1 - score if score < 1 else min(100 - score, 9 * score))
        return _DECISIVE * abs(score) * (1 if (score < 0) == (self.direction == "maximize") else 10)

    def scale_doubt(self, score: float) -> str:
        """A warning, where the target counts in percent or points and the score may be a fraction."""
        if self.unit[:1] in ("%", "/") and 0 < score < 1 <= self.value:
            plain = decimals.spelled(self.value)
            return f"the target {self} is compared as {plain}; if the score is a fraction, make it one too"
        return ""


def directions_in(text: str) -> list[str]:
    plain = narrow(text).strip("`*_\"' ").lower()
    return [name for name, pattern in _DIRECTIONS.items() if re.search(pattern, plain)]


def read_direction(text: str) -> str:
    found = directions_in(text) or directions_in(re.split(r"[(（]", text)[0])
    if len(found) != 1:
        raise HarnessError(f"{clipped(text, 60)!r} is not one direction; write minimize or maximize")
    return found[0]


def plain(text: str) -> str:
    """A target's text without Markdown, HTML entities, TeX or quotation marks."""
    text = narrow(text)
    for pattern, replacement in (
        (r"&le;|\\leq?\b|< =", "<="),
        (r"&ge;|\\geq?\b|> =", ">="),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&nbsp;", " "),
        (r"(?<![0-9])\*+|\*+(?![* ]*(?:[0-9]|baseline))|[`\\\"“”]|(?<![0-9a-zA-Z])['‘’_]+|['’_]+(?!\w)", ""),
        (r"^> (?=[<>=])", ""),  # a block quote
    ):
        text = re.sub(pattern, replacement, text)
    return narrow(text)


def has_operator(text: str) -> bool:
    """Whether a text starts as only a target would: with a comparison, perhaps after the metric's name."""
    match = _OPERATOR.search(plain(text))
    return match is not None and len(match.string[: match.start()].split()) <= (match[1][0] in "<>=")


def read_target(text: str, direction: str = "") -> Target:
    shown = repr(clipped(text.strip(), 60))
    operator, amount = _comparison(plain(text), shown)
    if _RELATIVE.match(amount.rest) or (not operator and _CHANGE.match(amount.rest)):
        raise HarnessError(f"{shown} is relative to another score; write the score to reach, such as `<= 8`")
    operator = operator or next((sign for sign, words in _AFTER.items() if re.search(words, amount.rest)), "")
    direction = direction or "".join(directions_in(amount.rest)[:1])
    if not operator and not direction:
        number = decimals.spelled(amount.value)
        raise HarnessError(
            f"the target {shown} is a bare number, which needs a Direction (minimize or maximize); "
            f"add one, or write `<= {number}` or `>= {number}`"
        )
    operator = operator or ("<=" if direction == "minimize" else ">=")
    if direction and DIRECTION_OF[operator] not in ("", direction):
        raise HarnessError(f"the target {shown} goes against the Direction, {direction}; correct one of them")
    unit = re.match(r"%|/ ?[0-9]+|[^\W\d]{1,3}\b(?:/\w+)?(?= ?(?:\(|$))|", amount.rest)
    direction = direction or DIRECTION_OF[operator]
    return Target(operator, amount.value, direction, unit.group() if unit else "", units.leading(amount.rest))


def _comparison(text: str, shown: str) -> tuple[str, amounts.Amount]:
    """The operator, which is empty for a bare number, and the amount."""
    found = list(_OPERATOR.finditer(text))
    bare = re.match(amounts.START, text)
    # In "0.1 < x" and "3 runs under 5 ms", the first number is not the target.
    if bare and re.search(
        r"[<>]|\b(?:under|below|above|than|least|most)\b", re.sub(r"\(.*\)| or \w+", "", text)
    ):
        raise _not_plain(shown)
    # After the target itself, `n=100` and "over 5 runs" describe the measurement.
    asides = [match for match in found if _is_aside(match)]
    found = [match for match in found if match not in asides] or ([] if bare else found[:1])
    if len(found) > 1:
        raise HarnessError(f"{shown} holds two different targets; keep one, and put the other in a Guard")
    before = text[: found[0].start()] if found else ""
    if re.search(
        r"[-!<>=~]$|\b(?:not|never|by)\b|n't\b|不|(?:^|[ (])[-+]?[0-9.,]+ ?\S{0,2} ?$", before, re.I
    ):
        raise _not_plain(shown)
    amount = amounts.leading(text[found[0].end() :] if found else text)
    if not amount:
        raise NoTarget(
            f"cannot read a target in {shown}; write an operator and a number, such as `<= 8.0 ms`"
        )
    if re.match(r"\S{0,3} ?(?:→|⇒)", amount.rest):
        raise HarnessError(f"{shown} holds two different targets; keep the score to reach, such as `<= 8`")
    if not found:
        return "", amount
    return next(sign for sign, words in _BEFORE.items() if re.fullmatch(words, found[0][1], re.I)), amount


def _not_plain(shown: str) -> HarnessError:
    return HarnessError(f"{shown} is not one plain comparison; write an operator, then a number: `<= 8`")


def _is_aside(match: re.Match[str]) -> bool:
    before = match.string[: match.start()]
    if match[1] == "=":
        return re.search(r"\w$", before) is not None and match.group() == "="
    after_number = re.search(r"(?<![\w@-])[0-9]", before)
    return (
        match[1][0] not in "<>=" and after_number is not None and not re.search(r"\b(?:and|but|or) $", before)
    )
