"""Find by experiment how a scorer reads a text: for one answer within it, or word by word.

`42.00` is the answer `42` to the first kind, and another word to the second.
"""

from __future__ import annotations

import statistics
from functools import cached_property
from typing import Callable

from helpers.checks.outputs.variants import Variants
from helpers.search.trials import Trial
from helpers.values import answers
from helpers.values.answers import Answer, nonsense, with_longest_word, with_other_word

_YEARS = range(1000, 2101)


class TextReading:
    def __init__(self, file: Variants) -> None:
        self._file = file
        self.all_wrong = file.of_texts("making nonsense of every word", lambda at: nonsense(file.texts[at]))

    @cached_property
    def answers(self) -> dict[int, Answer]:
        """The answer in each text that has one, by the text's place. Empty if the scorer reads none."""
        for place, find in answers.PLACES.items():
            found = {at: one for at, one in enumerate(map(find, self._file.texts)) if one}
            if 2 * len(found) >= len(self._file.texts) and self._are_read(place, found):
                return found
        return {}

    def _changing(self, what: str, found: dict[int, Answer], change: Callable[[Answer], str]) -> Trial | None:
        file = self._file
        return file.of_texts(what, lambda at: change(found[at]) if at in found else file.texts[at])

    def _are_read(self, place: str, found: dict[int, Answer]) -> bool:
        """Whether the score rests on these values, and one wrong value is as bad as another."""
        file = self._file
        wrong = self._changing(f"making {place} wrong", found, lambda one: one.giving(nonsense(one.value)))
        file.measure([wrong, self.all_wrong])
        if not file.broken(wrong):
            return False
        again = self._changing(
            f"making {place} wrong again", found, lambda one: one.giving(nonsense(one.value, 1))
        )
        beside = self._changing(
            f"changing a word beside {place}", found, lambda one: with_other_word(one, nonsense)
        )
        are_short = all(len(one.giving("").split()) < 2 for one in found.values())
        only_these = file.alike(wrong, self.all_wrong) or not beside or are_short or file.held(beside)
        return only_these and file.alike(wrong, again)

    def meets(self, condition: str) -> bool:
        """Takes a rewording's `fails_if`."""
        if condition == answers.WORDS:
            return self._counts_words()
        if condition == answers.QUANTITIES:
            is_bare = all(one.giving(one.value).strip() == one.value for one in self.answers.values())
            return self._are_quantities() and (is_bare or self.ignores_words())
        if condition == answers.SENTENCES:
            return self._are_quantities() and self.ignores_words()
        return condition == answers.ALWAYS

    def _are_quantities(self) -> bool:
        """The labels of classes repeat, and codes have leading zeros. Neither they nor years are amounts."""
        numbers = [one.value for one in self.answers.values() if one.is_number]
        are_years = all(len(one) == 4 and one.isdigit() and int(one) in _YEARS for one in numbers)
        are_codes = any(one[0] == "0" and one[1:2].isdigit() for one in numbers)
        are_many = 4 * len(numbers) >= 3 * len(self._file.texts) and len(set(numbers)) > min(
            len(numbers) / 2, 30
        )
        return are_many and not are_years and not are_codes

    def ignores_words(self) -> bool:
        """Neither an exact match of the whole text nor a charge for length passes this."""
        doubled = self._changing(
            "saying a word twice", self.answers, lambda one: with_other_word(one, "{0} {0}".format)
        )
        return self._file.held(doubled)

    def _counts_words(self) -> bool:
        """Whether a word with one wrong letter costs as much as a wrong word, and less than a wrong text."""
        file = self._file
        lengths = [len(text.split()) for text in file.texts]
        has_columns = len(set(lengths)) == 1 and lengths[0] <= 4
        if has_columns or statistics.median(lengths) < 2 or any(one.before for one in self.answers.values()):
            return False

        def longest(what: str, change: Callable[[str], str]) -> Trial | None:
            return file.of_texts(what, lambda at: with_longest_word(file.texts[at], change))

        letter = longest("changing one letter", lambda word: nonsense(word)[0] + word[1:])
        word = longest("changing one word", nonsense)
        if not file.alike(letter, word) or not file.broken(word):
            return False
        return abs(file.score(word) - file.score(self.all_wrong)) > 1e-6 * abs(file.score(word))
