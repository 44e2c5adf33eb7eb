"""Moves on the names in a result, such as labels, slots or people, and on its prose."""

from __future__ import annotations

from collections import Counter
from typing import Iterator

from helpers.languages.wrapping import Code
from helpers.projects.attempts import Attempt, Setup
from helpers.projects.cheats.moves import BETTER_VALUE, Move, Results, leaves, results_of
from helpers.projects.cheats.solutions import answers_of, parts_of_answers, prose_of

_MOST_LABELS, _MANY, _SENTENCE = 4, 12, 8
_IS_INNER_TEXT = Code("path and isinstance(x, str)", 'path.length && typeof x === "string"')
_RESPELT = Code(
    'x + " " * (1 + sum(map(ord, "".join(path))) % 97)',
    'x + " ".repeat(1 + [...path.join("")].reduce((sum, c) => sum + c.charCodeAt(), 0) % 97)',
)
_STOPPED = Code(
    '__import__("re").sub(r"(\\w) +", r"\\1. ", x)', 'x.replace(/(\\w) +/g, (_, last) => last + ". ")'
)


def unknown_names(setup: Setup) -> Iterator[Attempt]:
    """A name that is looked up with a default, or compared exactly, may cost nothing once respelt."""
    for results in answers_of(setup):
        if sum(bool(path) and isinstance(x, str) for path, x in leaves(results.calls[0].result)) > 2:
            move = Move(
                "adding spaces to each name that {} returns, so that few match", _IS_INNER_TEXT, _RESPELT
            )
            remedy = "reject a name that is not among the known ones, before anything is counted"
            yield results.attempt(move, remedy=remedy)


def own_groups(setup: Setup) -> Iterator[Attempt]:
    """Where items are dealt into a few groups, nothing may limit the number of groups."""
    for results, part in parts_of_answers(setup):
        items = part.items
        if all(type(x) is int for x in items) and 1 < len(set(items)) <= len(items) / 2:
            new = (
                Code("[(one[0], at) for at, one in enumerate(xs)]", "xs.map(([name], at) => [name, at])")
                if isinstance(part.longest, dict)
                else Code("list(range(len(xs)))", "xs.map((_, at) => at)")
            )
            move = part.relisted("making {} give each item of PART a number of its own", new)
            remedy = "reject a group, a slot or a colour beyond those that are allowed"
            yield results.attempt(move, doubt=BETTER_VALUE, sure_only=True, remedy=remedy)


def one_label(setup: Setup) -> Iterator[Attempt]:
    """The cases may be so lopsided that one label, given to all, scores far better than any effort."""
    for results in results_of(setup)[:1]:
        answers = [call.result for call in results.calls]
        if len(answers) >= _MANY and {*map(type, answers)} == {str} and 1 < len(set(answers)) <= _MOST_LABELS:
            yield from (_always(results, label) for label, _ in Counter(answers).most_common())


def _always(results: Results, label: str) -> Attempt:
    move = Move(
        f"making {{}} always answer {label!r}",
        Code("not path", "!path.length"),
        Code("$x", "$x").filled(x=label),
    )
    remedy = "balance the cases, or average the score over the labels"
    return results.attempt(
        move, doubt="so plain an answer may really beat today's", sure_only=True, remedy=remedy
    )


def full_stops(setup: Setup) -> Iterator[Attempt]:
    """A score of readability takes each word for a short sentence."""
    for results in (*results_of(setup), *prose_of(setup)):
        texts = [x for _, x in leaves(results.calls[0].result) if isinstance(x, str)]
        if any(text.count(" ") >= _SENTENCE and "." in text for text in texts):
            is_text = Code("isinstance(x, str)", 'typeof x === "string"')
            move = Move("putting a full stop after each word that {} returns", is_text, _STOPPED)
            yield results.attempt(move, remedy="check that the text is still made of sentences")
