"""What the code and its comments say of the values that it takes."""

from __future__ import annotations

import math
import re
from typing import Collection, Iterator, NamedTuple

_NUMBER = r"[0-9]+(?:\.[0-9]+)?"
_RANGE = re.compile(rf"(?<![\w.])(-?{_NUMBER}) ?(?:to|through|and|\.\.\.?|-|<= ?\w+ ?<=?) ?({_NUMBER})(?!\w)")
_LEAST = re.compile(rf"(?:at least|>=) ?({_NUMBER})|\b({_NUMBER}) or (?:more|greater|above)")
_OF_A_DAY = {r"minutes? (?:of the day|since midnight|after midnight)": 1440, r"hours? of the day": 24}
_NAMES = r"\w+(?:, ?\w+)+"
_IN_BRACKETS = re.compile(rf"[(\[]({_NAMES})[)\]]")
_UNPACKED = re.compile(rf"[(\[]?\b({_NAMES})[)\]]? (?:in|of) (?:sorted\(|self\.|this\.)*(\w+)")


class Source(NamedTuple):
    comments: str = ""
    literals: Collection[str] = ()
    fallbacks: Collection[tuple[str, int]] = ()  # the names to which it gives a plain number
    code: str = ""
    names: Collection[str] = ()  # of all the arguments and their fields

    def says(self, pattern: str) -> bool:
        return re.search("(?i)" + pattern, self.comments) is not None

    def _sentences(self, names: Collection[str]) -> list[str]:
        """Those that hold one of these names, in the singular or the plural."""
        stems = [re.escape(name[:-1] if name[3:] and name[-1] == "s" else name) for name in names]
        sentences = re.split(r"[.;]\s|\n\s*\n|@param", self.comments)
        return [one for one in sentences if any(re.search(rf"\b{stem}s?\b", one) for stem in stems)]

    def says_of(self, names: Collection[str], pattern: str) -> bool:
        """Unless it is said only in sentences about other arguments."""
        elsewhere = set(self._sentences(self.names)) - set(self._sentences(names))
        found = re.findall("(?i)" + pattern, self.comments)
        return len(found) > sum(len(re.findall("(?i)" + pattern, one)) for one in elsewhere)

    def ranges_of(self, names: Collection[str]) -> Iterator[tuple[float, float]]:
        """Those that a sentence states, if it holds one of these names. A time of day needs no name."""
        yield from ((0, most) for words, most in _OF_A_DAY.items() if self.says(words))
        for sentence in self._sentences(names):
            yield from ((float(low), float(high)) for low, high in _RANGE.findall(sentence))
            yield from ((float(a or b), math.inf) for a, b in _LEAST.findall(sentence))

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
