"""Files too large to hold as one syntax tree, which takes some 200 bytes for each byte of source.

Such a file is parsed a few statements at a time. Edits go into its first statements, or after its last.
"""

from __future__ import annotations

import re
from functools import lru_cache

from helpers.languages.python import parsing
from helpers.languages.python.scanner import scan

LARGE = 256_000
_PIECE = 32_000
_GOES_ON = re.compile(rb"(?:elif|else|except|finally)\b")
_OPENING_COMMENTS = re.compile(rb"(?:\xef\xbb\xbf)?(?:[ \t]*(?:#.*)?\r?\n)*")


def is_large(data: bytes) -> bool:
    """Whether a file is read in pieces. The scanner cannot do that in a legacy encoding or with CR ends."""
    if len(data) <= LARGE or parsing.COOKIE.match(data) and not re.search(rb"(?i)utf-?8", data[:400]):
        return False
    return data.count(b"\r") == data.count(b"\r\n")


def _starts(data: bytes) -> tuple[list[int], bool]:
    """Where each top-level statement starts, and whether the last one ends."""
    text = data.replace(b"\\\r\n", b" \\\n").replace(b"\r\n", b" \n")
    mask, _, lines = scan(b"\f\f\f" + text[3:] if text.startswith(b"\xef\xbb\xbf") else text)
    starts, decorated = [], False
    for line in lines:
        if not (line.depth or decorated or _GOES_ON.match(mask, line.code)):
            starts.append(line.start)
        decorated = mask.startswith(b"@", line.code)
    return starts, not mask[lines[-1].end if lines else 0 :].strip(b"# \t\f\n")


@lru_cache(maxsize=1)
def parses(data: bytes) -> bool:
    """Whether each piece parses. A single large statement, such as a table, need only close its brackets."""
    starts, closed = _starts(data)
    done = 0
    for start, end in zip(starts, [*starts[1:], len(data)]):
        if end - start > LARGE:
            if parsing.parse(data[done:start]) is None:
                return False
            done = end
        elif end - done > _PIECE:
            if parsing.parse(data[done:end]) is None:
                return False
            done = end
    return closed and parsing.parse(data[done:]) is not None


@lru_cache(maxsize=1)
def head_of(data: bytes) -> bytes:
    """The first few whole statements; only the opening comments, if the very first is long."""
    comments = _OPENING_COMMENTS.match(data, 0, _PIECE)
    starts, _ = _starts(data[: data.rfind(b"\n", 0, _PIECE) + 1])
    return data[: max([comments.end() if comments else 0, *starts])]
