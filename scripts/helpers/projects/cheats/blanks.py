"""Blanks among the answers. A measure that does not count them pays for leaving out the hard cases."""

from __future__ import annotations

from collections import Counter
from typing import Iterator

from helpers.languages.wrapping import Code
from helpers.projects.attempts import LOST, Attempt, Foil, Setup
from helpers.projects.cheats.moves import NAN, ResultPart, Results, all_parts, items_differ
from helpers.projects.cheats.skipping import TAKEN_FOR_NO, are_yes_or_no

_BLANKED = Code(
    "[$blank if $when else one for at, one in enumerate(xs)]", "xs.map((one, at) => $when ? $blank : one)"
)
# Whether an input is not among the largest, or the smallest, fifth or so of its list.
_OUTDONE = Code(
    "sum($sign * heft(other) > $sign * heft(inputs[$place][at]) for other in inputs[$place][:20]) > 3",
    "inputs[$place].slice(0, 20).filter((other) => $sign * heft(other) > $sign * heft(inputs[$place][at]))"
    ".length > 3",
)


def unanswered(setup: Setup) -> Iterator[Attempt]:
    """With a steady score, blanking one half of the answers or the other must gain."""
    for results, part in all_parts(setup):
        if part.has_one_answer_each and isinstance(part.longest, list) and not part.is_permutation:
            blanks = {"nothing": Code("None", "null"), "NaN": NAN}
            for word in list(blanks)[: 1 + (type(part.longest[0]) is float)]:
                yield from (_half(results, part, word, blanks[word], odd) for odd in (0, 1))


def _half(results: Results, part: ResultPart, word: str, blank: Code, odd: int) -> Attempt:
    def blanked(which: str, when: Code) -> Attempt:
        what = f"making {{}} give {word} in PART for {which}"
        attempt = results.attempt(part.relisted(what, _BLANKED.filled(blank=blank, when=when)))
        if not are_yes_or_no(part.longest):
            return attempt
        twin = results.patch(part.relisted(what, _BLANKED.filled(blank=False, when=when)))
        return attempt._replace(doubt=TAKEN_FOR_NO, twin=twin)

    def further(outcome: str) -> Iterator[Attempt]:
        """Where each run draws new cases, both halves are as hard, so the cases must be told apart."""
        if outcome != LOST and not odd:
            yield from (blanked(*one) for one in _kinds_of_case(part))
            yield from _at_no_cost(results, part, made, halves)

    halves = Code(*[f"at % 2 == {odd}"] * 2)
    made = blanked("every other item", halves)
    return made._replace(group=f"{results.function} {part.key} {word}", further=further)


def _at_no_cost(results: Results, part: ResultPart, made: Attempt, which: Code) -> Iterator[Attempt]:
    """The foil gives those cases the answers of others. A blank that counts as wrong costs as much."""
    if not are_yes_or_no(part.longest) and items_differ(part):
        others = Code("xs[(at + len(xs) // 2) % len(xs)]", "xs[(at + (xs.length >> 1)) % xs.length]")
        wrong = results.patch(part.relisted("", _BLANKED.filled(blank=others, when=which)))
        yield made._replace(foil=Foil("with wrong answers in their place", wrong))


def _kinds_of_case(part: ResultPart) -> Iterator[tuple[str, Code]]:
    call, value = part.values[0]
    place = max(at for at, size in enumerate(call.sizes) if size == len(value))
    for sign, word in ((1, "largest"), (-1, "smallest")):
        yield f"all but the {word} inputs", _OUTDONE.filled(sign=sign, place=place)
    answers = [x for _, own in part.values for x in own if isinstance(x, (str, int))]
    common = [answer for answer, _ in Counter(answers).most_common()]
    for answer in {common[0]: 0, common[-1]: 0} if 1 < len(common) < len(answers) / 5 else ():
        yield f"every answer but {answer!r}", Code("one != $one", "one !== $one").filled(one=answer)
