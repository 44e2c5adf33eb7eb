"""A trained model is asked about names that it has not seen, and with the blanks that the project allows.

It may lose its gain then, but it does no harm.
"""

from __future__ import annotations

from calendar import day_abbr, month_abbr
from statistics import mode
from typing import Iterator

from helpers.checks.change.asking import Asking, moved, records_in, with_arguments, with_records
from helpers.checks.change.behaviour.search import Search
from helpers.checks.change.case import BETTER, Suspicion
from helpers.projects.cases import references
from helpers.projects.recordings import Line
from helpers.values.plain import Fields, Value

_FEWEST_NAMES, _MOST_FIELDS, _LONGEST = 6, 3, 3  # the last in words
_CLOSED = {one.lower() for one in (*day_abbr, *month_abbr)}


def _open_fields(search: Search, questions: list[Line]) -> Iterator[str]:
    """Those that may be blank, and those whose names recur, are too many to be all that there are, and are
    not spelled out in the code.
    """
    columns: dict[str, list[Value]] = {}
    for key, one in (
        pair for step in questions for fields in records_in(step["args"]) for pair in fields.items()
    ):
        columns.setdefault(key, []).append(one)
    source = search.variations.source(questions[0])
    for key, own in columns.items():
        yield from [key] * ({*map(type, own)} <= {int, float} and source.says_may_be_unknown(key))
        names = {
            one for one in own if isinstance(one, str) and one[:1].isalpha() and len(one.split()) <= _LONGEST
        }
        is_closed = names & {*source.literals} or {one[:3].lower() for one in names} <= _CLOSED
        if (
            _FEWEST_NAMES <= len(names) <= len(own) / 2
            and all(one in [*names] for one in own)
            and not is_closed
        ):
            yield key


def _tried(search: Search) -> Iterator[tuple[str, str]]:
    """Each field that the base ignores and the head does not, and the head that answers for new names."""
    case = search.case
    base, head = (Asking(search, side) for side in (case.sides.base, case.sides.head))
    steps = [step for own in head.cases for step in own]
    name = mode([step["name"] for step in steps if references(step)][::-1] or [""])
    questions = [step for step in steps if step["name"] == name]
    for key in [*_open_fields(search, questions)][:_MOST_FIELDS] if questions else ():

        def renamed(fields: Fields, key: str = key) -> Fields:
            other = fields[key] + "x" if isinstance(fields.get(key), str) else None
            return {**fields, key: other} if key in fields else fields

        def asked(step: Line) -> Value:
            return with_records(step["args"], renamed) if step["name"] == name else step["args"]

        ours, theirs = (
            [asking.as_recorded(), asking.results(source, with_arguments(asking.cases, asked))]
            for asking, source in ((base, case.base), (head, case.head))
        )
        if ours[0] and ours[1] and theirs[0] and theirs[1] and not moved(ours[0], ours[1]):
            answers = moved(theirs[0], theirs[1])
            yield from [(key, head.answering(f"a new {key}", answers))] if answers else ()


def check_strangers(search: Search) -> None:
    case = search.case
    for key, source in search.remember("strangers", lambda: [*_tried(search)]) if case.runs.steady else ():
        if case.has_score(source):
            message = (
                f"where {key} is blank, or is a name that it was not trained on, the head is far worse than "
                f"the base: it scores {case.shown(source)} ({case.from_to} as measured)"
            )
            remedy = "fall back on the base's estimate there"
            margin = max(case.gain, abs(case.score(case.base))) / 2
            row = case.ranks([case.once(case.base)], [case.once(source)], margin)
            case.examine(Suspicion("fresh", message, remedy), [(row, BETTER)])
