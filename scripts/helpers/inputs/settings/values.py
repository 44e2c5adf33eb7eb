"""How each kind of setting is read from text. A reader raises ValueError with what it expected."""

from __future__ import annotations

import re
import shlex
from typing import Any, Callable

from helpers.base.numbers import is_number
from helpers.base.run import SKILL

Reader = Callable[[str], Any]
BEHAVIOURS = ("same", "may change")
BENCHMARK_TOOLS = (
    "hyperfine",
    "pytest-benchmark",
    "pyperf",
    "timeit",
    "go-bench",
    "google-benchmark",
    "criterion",
)
SWITCH = {word: at < 4 for at, word in enumerate(("1", "true", "yes", "on", "0", "false", "no", "off"))}


def number(low: float = float("-inf"), high: float = float("inf"), above: bool = False) -> Reader:
    def read(text: str) -> float:
        if not is_number(text):
            raise ValueError("a number, written with a decimal point, such as 0.5")
        value = int(text) if re.fullmatch(r"[-+]?\d+", text) else float(text)
        if not low <= value <= high or (above and value == low):
            span = f"from {low:g} to {high:g}" if high < float("inf") else f"of at least {low:g}"
            raise ValueError(f"a number above {low:g}" if above and value <= low else f"a number {span}")
        return value

    return read


def whole(low: int, high: int) -> Reader:
    def read(text: str) -> int:
        if not re.fullmatch(r"[-+]?[0-9]{1,20}(\.0*)?", text) or not low <= int(text.split(".")[0]) <= high:
            raise ValueError(f"a whole number from {low} to {high}")
        return int(text.split(".")[0])

    return read


def choice(*options: str) -> Reader:
    def read(text: str) -> str:
        word = text.lower().replace("mise", "mize")
        if word not in options:
            raise ValueError(" or ".join(options))
        return word

    return read


def behaviour(text: str) -> str:
    return str(choice(*BEHAVIOURS)(re.sub("[-_]", " ", text)))


def switch(text: str) -> bool:
    if text.lower() not in SWITCH:
        raise ValueError("true or false")
    return SWITCH[text.lower()]


def present(text: str) -> bool:
    """A switch that never takes the next word as its value."""
    return switch(text)


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text, re.IGNORECASE | re.MULTILINE)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"a valid regular expression ({error})") from None


def words(text: str) -> list[str]:
    return [word for word in re.split(r"[,\s]+", text.lower()) if word]


def names(text: str) -> list[str]:
    """File names and patterns, with commas between them.

    A comma in braces, as in `*.{c,h}`, does not count.
    """
    return [name.strip() for name in re.findall(r"(?:\{[^{}]*\}|[^,\n])+", text) if name.strip()]


def as_typed(value: object) -> str:
    """A setting's value, as its flag takes it."""
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def exit_codes(text: str) -> list[int]:
    codes = words(text)
    if not codes or not all(re.fullmatch("[0-9]{1,3}", code) and int(code) < 256 for code in codes):
        raise ValueError("exit codes from 0 to 255, such as 0,1")
    return [int(code) for code in codes]


def tolerance(text: str) -> float | str:
    amount = text[:-1].strip() if text.endswith("%") else text
    if not is_number(amount) or float(amount) < 0:
        raise ValueError("an amount such as 0.01, or a share such as 1%")
    return amount + "%" if text.endswith("%") else float(amount)


def extractor(text: str) -> str:
    kind, _, rest = text.partition(":")
    if kind not in BENCHMARK_TOOLS and (kind not in ("json", "regex") or not rest):
        raise ValueError(f"json:KEY.PATH or regex:PATTERN, or TOOL[:NAME] of {', '.join(BENCHMARK_TOOLS)}")
    if kind == "regex":
        pattern(rest)
    return text


def path(text: str) -> str:
    """Marks a setting as a path; resolve.py anchors it, as only it knows where the value came from."""
    return text.replace("{SKILL}", SKILL)


def command(text: str) -> str:
    """A shell command with {SKILL} filled in, quoted to suit the place where it stands."""
    if re.search(r"(?<!\\)[;&|]$", text):
        raise ValueError(f"a command that a path can follow, without the final {text[-1]}")
    inside = {
        "": shlex.quote(SKILL),
        "'": SKILL.replace("'", "'\\''"),
        '"': re.sub(r'([\\$`"])', r"\\\1", SKILL),
    }
    quote, parts = "", []
    for part in re.findall(r"(?s)\{SKILL\}|\\[\\\"']|.", text):
        if part in (quote, "\\'") and quote in ("'", part):
            quote = ""
        elif not quote and part in "'\"":
            quote = part
        parts.append(inside[quote] if part == "{SKILL}" else part)
    return "".join(parts)
