"""The error that ends a script with exit code 2, and the wording that such errors share."""

from __future__ import annotations

import os
import re
from typing import Iterable

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class HarnessError(Exception):
    """The harness cannot do its job. The message names the cause and the remedy."""


def printable(text: str) -> str:
    """Spell out control characters and undecodable bytes, so that users' text cannot steer a terminal."""

    def spelled(match: re.Match[str]) -> str:
        code = ord(match.group())
        if 0xDC80 <= code <= 0xDCFF:
            code -= 0xDC00
        return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"

    return _UNPRINTABLE.sub(spelled, text)


def complain(message: str) -> None:
    """Print an error on stderr. A closed stderr is ignored, so that the report still reaches stdout."""
    try:  # noqa: SIM105 (contextlib would cost every helper its import)
        os.write(2, f"error: {printable(message)}\n".encode())
    except OSError:
        pass


def clipped(text: str, limit: int) -> str:
    """The text, cut to `limit` characters: between two words, if one ends near the limit."""
    if len(text) <= limit:
        return text
    space = text.rfind(" ", (limit - 3) * 4 // 5, limit - 2)
    return text[: space if space > 0 else limit - 3] + "..."


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of an error message about a misspelt word: the nearest known one, if any is near."""
    import difflib

    nearest = difflib.get_close_matches(word.lower(), list(known), n=1, cutoff=0.5)
    return f"; did you mean {nearest[0]}?" if nearest else ""
