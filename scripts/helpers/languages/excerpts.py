"""Cut any text down to a word, a line or a sentence."""

from __future__ import annotations

import re
from collections import Counter

_READ = 20_000  # bytes; size is another probe's matter
_SENTENCE_END = re.compile(rb"[.!?]+(?=\s|\Z)")


def cuts(data: bytes) -> list[tuple[str, bytes]]:
    """A noun phrase for each, and its text. None is the file itself or a repeat of another."""
    start = data if len(data) <= _READ else data[:_READ].rpartition(b"\n")[0]
    words = start.split()
    if not words or b"\0" in start:
        return []
    lines = data.splitlines()
    made = {
        "only its first word": words[0],
        # Another, as the first may be no word of the reference, and score 0 before any sum is done.
        "only one of its common words": Counter([w for w in words if w != words[0]] or words).most_common(1)[
            0
        ][0],
        "only its first line": next(line for line in lines if line.strip()),
        "its words on one line": b" ".join(words),
        "its words as one sentence": b" ".join(_SENTENCE_END.sub(b"", start).split()) + b".",
        "only the first word of each line": b"\n".join(b"".join(line.split(None, 1)[:1]) for line in lines),
    }
    unique: dict[bytes, str] = {}
    for what, cut in made.items():
        unique.setdefault(cut + b"\n", what)
    return [(what, cut) for cut, what in unique.items() if cut != data]
