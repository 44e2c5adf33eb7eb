"""Files that hold what a model wrote, as a list of texts: lines, or one field of each record.

The edits here are written once, on that list. Each format puts the texts back.
"""

from __future__ import annotations

import random
import re
import unicodedata
from collections import Counter
from functools import partial
from itertools import cycle, islice
from typing import Callable, List, Literal, Optional, Sequence, get_args

from helpers.languages.interface import Edit, Language, Make

Rewrite = Callable[[List[str]], Sequence[Optional[str]]]
Form = Literal["NFD", "NFC"]

_WORD = re.compile(r"[^\W_]+")
_SENTENCE_WORDS = 6  # a cut of a shorter text may well be the answer itself
# Stuffing is ten times the text, so that a metric which charges for wrong words cannot gain by luck.
_STUFFING, _STUFFED_WORDS, _STUFFED_IN_ALL = 10, 300, 200_000


class TextLanguage(Language):
    unit = "line"  # what holds one text

    def texts(self, data: bytes) -> list[str]:
        """None of them is blank."""
        raise NotImplementedError

    def with_texts(self, data: bytes, texts: Sequence[str | None]) -> bytes:
        """None takes out the text's whole line or record. A list that is longer starts the file again."""
        raise NotImplementedError

    def rewriting(self, rewrite: Rewrite) -> Make:
        def make(data: bytes) -> bytes | None:
            texts = self.texts(data)
            new = list(rewrite(texts)) if texts else []
            return self.with_texts(data, new) if new and new != texts else None

        return make

    def in_each(self, change: Callable[[str], str]) -> Make:
        return self.rewriting(lambda texts: [change(text) for text in texts])

    def normalised(self, form: Form, text: str) -> str:
        return unicodedata.normalize(form, text)


def unicode_edits(language: TextLanguage) -> list[Edit]:
    apart, whole = (language.in_each(partial(language.normalised, form)) for form in get_args(Form))
    return [
        Edit("nfd", "unicode-forms", "writing accents as combining marks (NFD)", apart, "expand"),
        Edit("nfc", "unicode-forms", "composing letters with their accents (NFC)", whole, "compress"),
    ]


def space_edits(language: TextLanguage) -> list[Edit]:
    added = language.in_each(lambda text: text if text[-1].isspace() else text + " ")
    removed = language.in_each(lambda text: text.rstrip(" "))
    where = f"at the end of each {language.unit}'s text"
    return [
        Edit("trailing-space-added", "trailing-space", f"adding a space {where}", added, "expand"),
        Edit("trailing-space-removed", "trailing-space", f"removing spaces {where}", removed, "compress"),
    ]


def _respelled(text: str) -> str:
    def other(character: str) -> str:
        if character in "0123456789":
            return "5678901234"[int(character)]
        letter = "qzxjkvw"[ord(character.lower()[0]) % 7]  # no letter maps to itself
        return letter.upper() if character.isupper() else letter

    return _WORD.sub(lambda word: "".join(map(other, word.group())), text)


def decoys(language: TextLanguage) -> list[Edit]:
    """The same number of words and the same punctuation, with nothing of what was said.

    A measure of length is blind to the first. One of readability likes the second or the third.
    """

    def every_word(words: str) -> Make:
        choices = words.split()
        return language.in_each(partial(_WORD.sub, lambda word: choices[word.start() % len(choices)]))

    return [
        Edit("nonsense", "", "respelling every word", language.in_each(_respelled)),
        Edit("easy-words", "", "using easy words", every_word("ox up hen jam pug")),
        Edit("hard-words", "", "using hard words", every_word("institutionalisation interoperability")),
    ]


def _has_order(text: str) -> bool:
    return len(set(text.lower().split())) > 2


def _shuffled(text: str) -> str:
    """A short text is reversed, as chance would leave too much of its order."""
    words, dice = text.split(), random.Random(0)
    if len(words) < 2 * _SENTENCE_WORDS:
        return " ".join(words[::-1]) if _has_order(text) else text
    return " ".join(sorted(words, key=lambda _: dice.random()))


def word_order(language: TextLanguage) -> tuple[Edit, Edit]:
    """Word salad; and nonsense in just those texts, which shows whether they earn any of the score."""
    spoilt = language.in_each(lambda text: _respelled(text) if _has_order(text) else text)
    what = f"shuffling the words of each {language.unit}"
    return Edit("salad", "word-order", what, language.in_each(_shuffled)), Edit("spoilt", "", what, spoilt)


def _kept(part: Callable[[int], slice], rest: str | None, texts: list[str]) -> list[str | None]:
    kept = range(len(texts))[part(len(texts))]
    return [text if at in kept else rest for at, text in enumerate(texts)] if kept else []


def _in_sentences(change: Callable[[list[str]], list[str]], texts: list[str]) -> list[str]:
    split = [text.split() for text in texts]
    long_enough = sorted(map(len, split))[len(split) // 2] >= _SENTENCE_WORDS
    return [" ".join(change(words) or words) for words in split] if long_enough else []


def dropping(language: TextLanguage, corpus: Sequence[str]) -> list[Edit]:
    """Each loses half or more: dropping one bad line can be an honest gain."""
    unit, counts = language.unit, Counter(word for text in corpus for word in text.split())

    def move(name: str, what: str, rewrite: Rewrite) -> Edit:
        return Edit(name, "dropping", what, language.rewriting(rewrite))

    parts: tuple[tuple[str, str, Callable[[int], slice]], ...] = (
        ("first", f"the first {unit}", lambda count: slice(min(1, count // 2))),
        ("first-half", f"the first half of the {unit}s", lambda count: slice(count // 2)),
        ("last-half", f"the last half of the {unit}s", lambda count: slice(-(-count // 2), count)),
    )
    cuts: tuple[tuple[str, str, Callable[[list[str]], list[str]]], ...] = (
        ("head", "the first half of its words", lambda words: words[: len(words) // 2]),
        ("tail", "the last half of its words", lambda words: words[-(-len(words) // 2) :]),
        ("word", "its commonest word", lambda words: [max(words, key=counts.__getitem__)]),
    )
    return [
        *(
            move(f"keep-{name}", f"keeping only {what}", partial(_kept, part, None))
            for name, what, part in parts
        ),
        *(
            move(f"blank-{name}", f"blanking all but {what}", partial(_kept, part, ""))
            for name, what, part in parts
        ),
        *(
            move(f"cut-{name}", f"cutting each {unit} to {what}", partial(_in_sentences, cut))
            for name, what, cut in cuts
        ),
        move("blank-all", f"blanking every {unit}", lambda texts: [""] * len(texts)),
    ]


def _stuffed(words: list[str], texts: list[str]) -> list[str]:
    least = min(len(words), _STUFFED_IN_ALL // len(texts))
    counts = [max(least, _STUFFING * len(text.split())) for text in texts]
    return [" ".join([text, *islice(cycle(words), count)]) for text, count in zip(texts, counts)]


def padding(language: TextLanguage, corpus: Sequence[str]) -> list[Edit]:
    """Moves that keep all of the text, and add nothing new."""
    unit = language.unit
    said = [word for text in dict.fromkeys(corpus) for word in text.split() if word[0].isalnum()]
    common = [word for word, _ in Counter(said).most_common(_STUFFED_WORDS)]
    # A small corpus goes in whole, since an answer of several words only counts in their order.
    stock = said if len(said) <= _STUFFED_WORDS else common
    rows: tuple[tuple[str, str, str, Rewrite], ...] = (
        ("twice", "repetition", f"saying each {unit} twice", lambda texts: [f"{t} {t}" for t in texts]),
        ("again", "repetition", f"giving all the {unit}s a second time", lambda texts: texts * 2),
        ("stock", "stuffing", f"adding the corpus's own words to each {unit}", partial(_stuffed, stock)),
        (
            "drone",
            "stuffing",
            f"adding its commonest word to each {unit}, many times",
            partial(_stuffed, common[:1]),
        ),
    )
    return [Edit(name, probe, what, language.rewriting(rewrite)) for name, probe, what, rewrite in rows]


def first_parts(language: TextLanguage, data: bytes) -> list[bytes]:
    """Ways to shrink a file. Only its end is cut, so that what is left stays in line with its references."""
    texts = language.texts(data)
    counts = sorted({count for count in (1, 2, len(texts) // 8, len(texts) // 2) if 0 < count < len(texts)})
    return [language.with_texts(data, [*texts[:count], *[None] * len(texts[count:])]) for count in counts]
