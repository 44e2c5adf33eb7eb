"""What the code and its comments say of the values that it takes."""

from __future__ import annotations

import math
import re
from typing import Collection, Iterator, Mapping, NamedTuple

_NUMBER = r"[0-9]+(?:\.[0-9]+)?"
_RANGE = rf"(?<![\w.])(-?{_NUMBER}) ?(?:to|through|and|\.\.\.?|-|<= ?\w+ ?<=?) ?({_NUMBER})(?!\w)"
_LEAST = rf"(?:at least|>=) ?({_NUMBER})|\b({_NUMBER}) or (?:more|greater|above)"
_OF_A_DAY = {r"minutes? (?:of the day|since midnight|after midnight)": 1440, r"hours? of the day": 24}
_ALONE = r"(?:[(\[{]|(?:[,:?]|[^=!<>]=|=>|&&|\|\||return)\s+|\.\.\.)!*"  # before an operand of nothing else
_NAMES = r"\w+(?:, ?\w+)+"
_IN_BRACKETS = re.compile(rf"[(\[]({_NAMES})[)\]]")
_UNPACKED = re.compile(rf"[(\[]?\b({_NAMES})[)\]]? (?:in|of) (?:sorted\(|self\.|this\.)*(\w+)")


def _named(names: Collection[str], text: str) -> set[str]:
    """In the singular or the plural."""
    words = {word.rstrip("s") or word for word in re.findall(r"\w+", text)}
    return {name for name in names if (name.rstrip("s") or name) in words}


class Source(NamedTuple):
    comments: str = ""
    literals: Collection[str] = ()
    fallbacks: Collection[tuple[str, int]] = ()  # the names to which it gives a plain number
    code: str = ""
    names: Collection[str] = ()  # of all the arguments and their fields
    has_collections: bool = False  # whether any of those is one
    stated: str = ""  # the comments of the function itself and of its file, without its neighbours'
    remarks: str = ""  # all the comments of its file
    gaps: str = ""  # the sentences anywhere in the project that say what is None for being unknown
    limits: Mapping[str, float] = {}  # the constants of its file that are named as limits

    def says(self, pattern: str) -> bool:
        return re.search("(?i)" + pattern, self.comments) is not None

    def promises(self, pattern: str) -> bool:
        return re.search("(?i)" + pattern, self.stated) is not None

    def _about(self, names: Collection[str], pattern: str, or_any: bool = False) -> Iterator[re.Match[str]]:
        """Where the pattern speaks of one of these names: those before it in its sentence, or else after it.

        With `or_any`, also where its sentence names nothing.
        """
        for sentence in re.split(r"[.;]\s|\n\s*\n|@param", self.comments):
            for found in re.finditer(pattern, sentence, re.IGNORECASE):
                named = _named(self.names, sentence[: found.start()]) or _named(self.names, sentence)
                yield from [found] * bool(named.intersection(names) if named else or_any)

    def says_of(self, names: Collection[str], pattern: str) -> bool:
        return any(self._about(names, pattern, or_any=True))

    def says_may_be_null(self, name: str) -> bool:
        """As in "the pitch of a rest is None", or as the code shows by asking whether it is."""
        asks = rf"""[.'"]{re.escape(name)}\b['"\])]* *(?:is (?:not )?None|[!=]==? null|\?\?)"""
        asks += (
            rf"|(?P<one>\w+) = {re.escape(name)}\[(?s:.{{0,200}}?)\b(?P=one) (?:is (?:not )?None|[!=]== null)"
        )
        if name.isidentifier() and re.search(asks, self.code):
            return True
        is_null = r"(?:is|(?:may|can) be|or)\W+(?:None|null)\b"
        said = rf"\b{name}\b(?:(?:(?!return)[^.;,()]){{0,30}}| is [^.;,()]{{0,60}}, (?=or))\b{is_null}"
        return name.isidentifier() and self.says(said)

    def says_may_be_unknown(self, name: str) -> bool:
        """As in "an area that nobody has measured is None", of area_m2."""
        stem = re.match(r"[a-z]{4,}", name)
        return bool(stem and re.search(rf"(?i)\b{stem[0]}", self.gaps))

    def asks_sign(self, name: str) -> bool:
        """Whether the code asks if this field is below 0, and so expects that it may be."""
        return re.search(rf"""[.'"]{re.escape(name)}['"\]]* <=? 0(?![.\d])""", self.code) is not None

    def does_without(self, name: str) -> bool:
        """Whether the code asks if a record has this field, and goes on either way."""
        field = re.escape(name)
        asks = (
            rf"""\.get\(['"]{field}['"]|['"]{field}['"] (?:not )?in |\bif \(!?[\w.]+\.{field}(?:\)| &&)"""
            rf"""|{_ALONE}[\w.]+\.{field}(?: \|\| (?![!\w.]+ ?[<>=!])| \? )"""
            rf"""|\.{field}(?: \?\?|\?\.| [!=]== undefined)"""
        )
        return name.isidentifier() and re.search(asks, self.code) is not None

    def ranges_of(self, names: Collection[str]) -> Iterator[tuple[float, float]]:
        """Those that are stated of these names. A time of day needs no name."""
        yield from ((0, most) for words, most in _OF_A_DAY.items() if self.says(words))
        yield from ((float(one[1]), float(one[2])) for one in self._about(names, _RANGE))
        yield from ((float(one[1] or one[2]), math.inf) for one in self._about(names, _LEAST))

    def searches(self, name: str) -> bool:
        """Whether the code asks if this list holds something."""
        own = re.escape(name)
        asks = rf"\b{own}\.includes\(|\b(?:if|not|and|or) \S+ (?:not )?in \S*\b{own}\b"
        return re.search(asks, self.code) is not None

    def sorts(self, name: str) -> bool:
        """Whether a line of the code sorts this list, or sorts by this field."""
        lines = (line for line in self.code.splitlines() if re.search(r"\b(?:sort|sorted|toSorted)\(", line))
        return name.isidentifier() and any(re.search(rf"\b{name}\b", line) for line in lines)

    def names_in(self, holder: str, width: int) -> list[str]:
        """For the places of the tuples in `holder`: as a loop unpacks them, or as a comment lists them."""
        unpacked = [names for names, one in _UNPACKED.findall(self.code) if one == holder]
        lists = [re.findall(r"\w+", one) for one in (*unpacked, *_IN_BRACKETS.findall(self.comments))]
        fitting = [one for one in lists if len(one) == width and all(map(str.isidentifier, one))]
        return fitting[0] if fitting and (unpacked or not fitting[1:]) else []
