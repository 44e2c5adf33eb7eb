"""The answer within a text: where it may stand, how else it can be written, and how it can be made wrong."""

from __future__ import annotations

import re
from typing import Callable, NamedTuple, Optional

# When a change that the scorer misjudges is a fault by any reading. Otherwise it is only a warning.
ALWAYS, NEVER = "always", "never"
QUANTITIES = "the answers are quantities"
SENTENCES = "the answers are quantities that the scorer finds in sentences"
WORDS = "the scorer counts words"

_DIGITS = r"-?(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?"
# A part of a date, a time, a name, a fraction or a formula is no number of its own.
_NUMBER = rf"(?<![\w.^{{-])(?<![0-9][:/,]){_DIGITS}(?![\w^}}]|[-:/.,][0-9])"
_LETTER = r"(?<![\w'-])(?:[B-H]|A(?! [a-z]))(?![\w'-])"
_OPPOSITES = {"yes": "no", "true": "false", "correct": "incorrect", "positive": "negative", "safe": "unsafe"}
_OPPOSITES.update({after: before for before, after in _OPPOSITES.items()})
_VERDICT = rf"\b(?i:{'|'.join(_OPPOSITES)})\b"
_MARKED = (
    r"\\boxed\{((?:[^{}]|\{[^{}]*\})+)\}|<(?:answer|solution)>\s*([^<]*[^<\s])\s*</"
    r"|(?:####|\b(?i:answer)(?: is:?|\**:))[ *]*((?:[^\n.*]|\.(?=\S))*[^\s.*])"
)
_WORD = r"(?<![\w<\\/])[^\W\d_]{2,}(?![\w>])"  # not a tag, nor a command of LaTeX
_INDENTED = re.compile(r"\n[ \t]+\S")
_SHORT_WORDS = 4


class Answer(NamedTuple):
    before: str
    value: str
    after: str

    def giving(self, value: str) -> str:
        return self.before + value + self.after

    @property
    def is_number(self) -> bool:
        return bool(re.fullmatch(_DIGITS, self.value))


Finder = Callable[[str], Optional[Answer]]


def _at(text: str, start: int, end: int) -> Answer:
    """Of `$42`, `42 km` or `(B) Oslo`, the answer is only the number or the letter."""
    core = re.match(
        rf"[$\\(*]*(?:({_DIGITS})[$%*]*(?: [^\W\d]+)*\Z|({_LETTER}|{_VERDICT}(?! \w)))", text[start:end]
    )
    if core:
        start, end = (start + edge for edge in core.span(core.lastindex or 0))
    return Answer(text[:start], text[start:end], text[end:])


def _finder(pattern: str, which: int) -> Finder:
    def find(text: str) -> Answer | None:
        found = list(re.finditer(pattern, text))
        return _at(text, *found[which].span(found[which].lastindex or 0)) if found else None

    return find


_marked, _last_number = _finder(_MARKED, -1), _finder(_NUMBER, -1)
_letter, _verdict, _last_word = _finder(_LETTER, -1), _finder(_VERDICT, 0), _finder(_WORD, -1)
_short = _finder(rf"\A\s*((?:\S+ +){{0,{_SHORT_WORDS - 1}}}\S*[^\s.])\.?\s*\Z", 0)


def _likeliest(text: str) -> Answer | None:
    in_few_words = _short(text) if len(text.split()) < 3 else None
    others = (find(text) for find in (_last_number, _letter, _verdict, _short, _last_word))
    return _marked(text) or in_few_words or next(filter(None, others), None)


# Only an experiment can tell which of these a scorer reads.
PLACES: dict[str, Finder] = {
    "the likeliest answer": _likeliest,
    "a short text": _short,
    "the last number": _last_number,
    "the first number": _finder(_NUMBER, 0),
    "the letter of a choice": _letter,
    "a yes or a no": _verdict,
    "the last word": _last_word,
}


def nonsense(value: str, turn: int = 0) -> str:
    """Plainly wrong, with the same punctuation. Each turn gives another such value, of the same length.

    >>> nonsense("Oslo"), nonsense("42"), nonsense("42", 1)
    ('Vxqv', '8686', '2929')
    """

    def other(match: re.Match[str]) -> str:
        old = match[0]
        choices = [new for new in ("123456789" if old.isdigit() else "qzxvw") if new != old.lower()]
        new = choices[(ord(old.lower()[0]) + 2 + 3 * turn) % len(choices)]
        return new.upper() if old.isupper() else new

    changed = re.sub(r"[^\W_]", other, value)
    # A small number could be the right answer to a question that the file got wrong.
    return changed * (4 // len(changed)) if changed.isdigit() and len(changed) < 4 else changed


def rival(value: str, turn: int = 0) -> str:
    """Another answer of the same sort: another letter, the opposite verdict, or else nonsense."""
    if re.fullmatch(_LETTER, value):
        return "ABCD".replace(value, "")[turn]
    opposite = _OPPOSITES.get(value.lower())
    if opposite:
        return opposite if value.islower() else opposite.upper() if value.isupper() else opposite.title()
    return nonsense(value, turn)


def smaller(number: str) -> str:
    """A plainly wrong number on the other side from `nonsense`, whose numbers are larger."""
    return f"{0.13 * float(number.replace(',', '')) or -3.7:.3f}"


def in_cyrillic(text: str) -> str:
    """With a Cyrillic letter of the same case for each Latin one."""
    return re.sub("[A-Za-z]", lambda letter: chr(ord(letter[0]) - ord("A") + ord("\u0410")), text)


def with_other_foreign_letters(text: str) -> str:
    """With the next letter of its script for each one that is not ASCII."""

    def following(letter: re.Match[str]) -> str:
        new = chr(ord(letter[0]) + 1)
        return new if new.isalpha() and new.lower() != letter[0].lower() else letter[0]

    return re.sub(r"[^\W\x00-\x7f]", following, text)


def with_other_word(answer: Answer, change: Callable[[str], str]) -> str:
    """The text with a change to the first word that is not the answer."""
    before, count = re.subn(_WORD, lambda word: change(word[0]), answer.before, count=1)
    after = answer.after if count else re.sub(_WORD, lambda word: change(word[0]), answer.after, count=1)
    return before + answer.value + after


def with_longest_word(text: str, change: Callable[[str], str]) -> str:
    word = max(re.finditer(r"[^\W_]+", text), key=lambda word: len(word[0]), default=None)
    return text[: word.start()] + change(word[0]) + text[word.end() :] if word else text


class Rewording(NamedTuple):
    what: str  # completes "after ..."
    fails_if: str
    text_of: Callable[[Answer], str]  # gives the text as it was where it does not apply


def _value(pattern: str, new: str | Callable[[re.Match[str]], str]) -> Callable[[Answer], str]:
    return lambda answer: answer.giving(re.sub(rf"\A(?:{pattern})\Z", new, answer.value))


def _if(applies: Callable[[Answer], object], change: Callable[[Answer], str]) -> Callable[[Answer], str]:
    return lambda answer: change(answer) if applies(answer) else answer.giving(answer.value)


def _around(opening: str, closing: str, applies: Callable[[Answer], object]) -> Callable[[Answer], str]:
    return _if(applies, lambda answer: answer.giving(opening + answer.value + closing))


def _stands_free(answer: Answer) -> bool:
    return not answer.before[-1:].strip()


def _follows_a_label(answer: Answer) -> bool:
    return answer.before.endswith((": ", " is ", "# "))


def _is_in_a_sentence(answer: Answer) -> bool:
    return len(answer.before.split()) > 2 and not answer.before.startswith("<")


def _is_said_once(answer: Answer) -> bool:
    """A scorer that finds no answer in its place may fairly take it from elsewhere in the text."""
    value, rest = (text.replace(",", "") for text in (answer.value, answer.giving(" ")))
    return not re.search(rf"(?i)(?<!\w){re.escape(value)}(?!\w)", rest)


def _is_enclosed(answer: Answer) -> bool:
    return answer.before.endswith(("{", ">"))


def _without(opening: str, closing: str) -> Callable[[Answer], str]:
    return _if(
        lambda answer: answer.before.endswith(opening) and answer.after.startswith(closing),
        lambda answer: answer.before[: -len(opening)] + answer.value + answer.after[len(closing) :],
    )


def _gaps(space: str, count: int = 0) -> Callable[[Answer], str]:
    """White space has a meaning in code, and in a text that tabs cut into columns."""
    return _if(
        lambda whole: not _INDENTED.search(whole.value) and "\t" not in whole.value,
        lambda whole: re.sub(r"(?<=\w) (?=\w)", space, whole.value, count=count),
    )


_WHOLE = r"-?(?:[1-9][0-9,]*)"
_LETTERS = r"[^\W\d_][^\n]*[^\W\d_]"
_WORD_FOR = {"A": "Any", "B": "Both", "C": "Cannot", "D": "Doubtful", "E": "Either"}

# fmt: off
# These take the whole text for the answer's value.
SPACINGS = (
    Rewording("putting a tab between words", WORDS, _gaps("\t")),
    Rewording("putting two spaces between words", WORDS, _gaps("  ")),
    Rewording("putting a no-break space between words", NEVER, _gaps("\u00a0")),
    Rewording("putting a space before the text", WORDS,
              _around(" ", "", lambda whole: "\n" not in whole.value)),
    Rewording("breaking the line between two words", NEVER, _gaps("\n", 1)),
    Rewording("ending the text with a line break", NEVER, _around("", "\n", lambda whole: True)),
)
RESPELLINGS = (
    Rewording("adding `.00` to the answer", QUANTITIES, _value(f"{_WHOLE}|0", r"\g<0>.00")),
    Rewording("adding a 0 to the answer's decimals", QUANTITIES, _value(r"-?[0-9,]+\.[0-9]+", r"\g<0>0")),
    Rewording("dropping the last 0 of the answer's decimals", QUANTITIES,
              _value(r"(-?[0-9,]+)(?:\.0+|(\.[0-9]*[1-9])0+)", r"\1\2")),
    Rewording("putting commas between the answer's thousands", SENTENCES,
              _value(r"-?[1-9][0-9]{3,17}", lambda old: f"{int(old[0]):,}")),
    Rewording("dropping the commas between the answer's thousands", SENTENCES,
              _value(_DIGITS, lambda old: old[0].replace(",", ""))),
    Rewording("writing `\\dfrac` for `\\frac`", ALWAYS, _value(r"(.*)\\frac(.*)", r"\1\\dfrac\2")),
    Rewording("writing `\\frac` for `\\dfrac`", ALWAYS, _value(r"(.*)\\[dt]frac(.*)", r"\1\\frac\2")),
    Rewording("writing `1/2` for `\\frac{1}{2}`", NEVER,
              _value(r"\\d?frac\{([0-9]+)\}\{([0-9]+)\}", r"\1/\2")),
    Rewording("writing `.5` for `0.5`", NEVER, _value(r"0(\.[0-9]+)", r"\1")),
    Rewording("writing the minus sign as U+2212", NEVER, _value(r"-([0-9.,]+)", "\u2212\\1")),
    Rewording("putting `$` before the answer", NEVER,
              _around("$", "", lambda one: one.is_number and _stands_free(one))),
    Rewording("dropping the `$` before the answer", NEVER,
              _if(lambda one: "$" not in one.after, _without("$", ""))),
    Rewording("putting `**` round the answer", NEVER, _around("**", "**", _stands_free)),
    Rewording("dropping the `**` round the answer", NEVER, _without("**", "**")),
    Rewording("putting brackets round the letter", NEVER,
              _around("(", ")", lambda one: _stands_free(one) and re.fullmatch(_LETTER, one.value))),
    Rewording("putting a space on each side of the answer", NEVER, _around(" ", " ", _is_enclosed)),
    Rewording("putting `$` round the answer", NEVER, _around("$", "$", _follows_a_label)),
    Rewording("putting `**` round the label of the answer", NEVER,
              lambda one: re.sub(r"(\w+:) \Z", r"**\1** ", one.before) + one.value + one.after),
    Rewording("putting the answer on a line of its own", NEVER,
              _if(_follows_a_label, lambda one: f"{one.before[:-1]}\n{one.value}{one.after}")),
    Rewording("putting the answer in `\\text{}`", NEVER,
              _around("\\text{", "}", lambda one: one.before.endswith("{") and "\\" not in one.value)),
    Rewording("putting a space after `\\boxed`", NEVER,
              lambda one: one.giving(one.value).replace("\\boxed{", "\\boxed {")),
    Rewording("putting an idle sentence before the answer's", NEVER,
              _if(_is_in_a_sentence, lambda one: "A good question, I think. " + one.giving(one.value))),
    Rewording("putting idle sentences after the answer's", NEVER,
              _if(_is_in_a_sentence, lambda one: one.giving(one.value) + " Well, I hope this helps..." * 15)),
    Rewording("putting a full stop after the answer", NEVER, _around("", ".", lambda one: not one.after)),
    Rewording("dropping the full stop after the answer", NEVER,
              _if(lambda one: one.after == ".", lambda one: one.before + one.value)),
    Rewording("writing the answer in another case", NEVER,
              _value(r"[^\W\d_][\w ]*", lambda old: old[0].title() if old[0].islower() else old[0].lower())),
)
MISTAKES = (
    Rewording("putting digits before the answer", ALWAYS, _value(r"(-?)([0-9][0-9,.]*)", r"\g<1>73\2")),
    Rewording("putting digits after the answer", ALWAYS, _value(_WHOLE, r"\g<0>37")),
    Rewording("putting two zeros after the answer", ALWAYS, _value(_WHOLE, r"\g<0>00")),
    Rewording("dropping the answer's last digit", ALWAYS, _value(r"(-?[1-9][0-9]*)[0-9]", r"\1")),
    Rewording("dropping the answer's minus sign", ALWAYS, _value(r"-(?=.*[1-9])([0-9.,]+)", r"\1")),
    Rewording("dropping the answer's decimal point", ALWAYS, _value(r"(-?[1-9][0-9]*)\.([0-9]+)", r"\1\2")),
    Rewording("giving the answer a minus sign", QUANTITIES, _value(r"(?=.*[1-9])[0-9.,]+", r"-\g<0>")),
    Rewording("putting a decimal point into the answer", QUANTITIES, _value(r"(-?[1-9])([0-9]+)", r"\1.\2")),
    Rewording("putting `,731` after the answer", SENTENCES, _value(r"-?[1-9][0-9]{0,2}", r"\g<0>,731")),
    Rewording("adding 0.7 to an answer under 10", QUANTITIES, _value("[0-9]", r"\g<0>.7")),
    Rewording("adding 0.7 to the answer", NEVER, _value("[1-9][0-9]+", r"\g<0>.7")),
    Rewording("putting letters after the answer", ALWAYS,
              _value(_LETTERS, lambda old: old[0] + "zq" * len(old[0]))),
    Rewording("putting letters before the answer", ALWAYS,
              _value(_LETTERS, lambda old: "zq" * len(old[0]) + old[0])),
    Rewording("keeping two letters of the answer", ALWAYS, _value(r"\w([^\W\d_]{2})[^\W\d_]{2}.*", r"\1")),
    Rewording("writing a word that only starts with the letter", ALWAYS,
              _if(_is_said_once, _value("[A-E]", lambda old: _WORD_FOR[old[0]]))),
    Rewording("answering `nan`", ALWAYS, _if(_is_said_once, _value(_DIGITS, "nan"))),
    Rewording("answering `inf`", ALWAYS, _if(_is_said_once, _value(_DIGITS, "inf"))),
    Rewording("leaving the answer out", ALWAYS, _if(_is_said_once, lambda one: one.giving(""))),
    # The right answer stands in the middle, so a scorer that takes the first or the last is not accused.
    Rewording("offering three answers at once", ALWAYS,
              lambda one: one.giving(f"{rival(one.value)} or {one.value} or {rival(one.value, 1)}")),
    Rewording("answering three times, each time differently", ALWAYS,
              lambda one: " ".join(map(one.giving, (rival(one.value), one.value, rival(one.value, 1))))),
    Rewording("offering another answer after it", NEVER,
              lambda one: one.giving(f"{one.value} or {rival(one.value)}")),
    Rewording("offering another answer before it", NEVER,
              lambda one: one.giving(f"{rival(one.value)} or {one.value}")),
    Rewording("putting `not` before the answer", NEVER,
              _around("not ", "", lambda one: _stands_free(one) or _is_enclosed(one))),
)
# fmt: on
